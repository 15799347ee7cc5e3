"""What a session is doing. It is always in exactly one of these states."""

from dataclasses import dataclass, replace

from vconsole.cartridge.errors import CartridgeError
from vconsole.hardware import StepInput
from vconsole.host.session.rerun import Rerun


@dataclass(frozen=True)
class Playing:
    """The host steps the console in real time."""


@dataclass(frozen=True)
class Paused:
    """The newest step is shown, and the console steps only on request."""


@dataclass(frozen=True)
class Rewound:
    """An earlier step is shown from the history. The console is still at the newest one."""

    step: int


Mode = Playing | Paused | Rewound
"""The states that the user chooses between. A fault or a re-run remembers which one it interrupted."""


@dataclass(frozen=True)
class MidStep:
    """The beam is paused inside a step, which must finish with the input that it began with."""

    given: StepInput


@dataclass(frozen=True)
class Faulted:
    """The cartridge has failed. Its history can still be looked through."""

    fault: CartridgeError
    mode: Mode


@dataclass(frozen=True)
class Rerunning:
    """A new console is catching up. `mode` decides what is shown meanwhile, and `next_mode` what follows."""

    rerun: Rerun
    mode: Mode
    next_mode: Mode


State = Mode | MidStep | Faulted | Rerunning


def mode_of(state: State) -> Mode:
    match state:
        case Faulted() | Rerunning():
            return state.mode
        case MidStep():
            return Paused()
    return state


def with_mode_changed(state: State, old: Mode, new: Mode) -> State:
    """Put `new` wherever the state is, or remembers, the mode `old`."""

    def changed(mode: Mode) -> Mode:
        return new if mode == old else mode

    match state:
        case Faulted():
            return replace(state, mode=changed(state.mode))
        case Rerunning():
            return replace(state, mode=changed(state.mode), next_mode=changed(state.next_mode))
        case MidStep():
            return state
    return changed(state)
