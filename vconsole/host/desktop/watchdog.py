"""Stop a cartridge that no longer yields, with a thread that sends a signal to the main one."""

import os
import signal
import sys
import threading
import traceback
from types import FrameType
from typing import Self

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.loader import Interrupted
from vconsole.cartridge.locate import Cartridge
from vconsole.hardware.plain_data import plain_data

STEP_LIMIT_S = 5.0
START_LIMIT_S = 60.0
_POLLS_PER_STEP_LIMIT = 20
_GRACE_POLLS = 6  # A cartridge that ignores this many signals is ended with the whole process.
# On Windows only the signal of Ctrl+C ends a sleep, so the watchdog shares it.
_SIGNAL = getattr(signal, "SIGALRM", signal.SIGINT)


@plain_data
class _TimedCall:
    """One call into a cartridge's code, from `arm` to `disarm`."""

    cartridge: Cartridge
    limit_s: float
    polls: int = 0
    overdue: bool = False


def _debugger_attached(frame: FrameType) -> bool:
    monitoring = getattr(sys, "monitoring", None)
    if "pydevd" in sys.modules or (monitoring and monitoring.get_tool(monitoring.DEBUGGER_ID)):
        return True
    return any(
        caller.f_globals.get("__name__") in ("bdb", "pdb")
        or type(getattr(caller.f_trace, "__self__", None)).__module__ in ("bdb", "pdb")
        for caller, _ in traceback.walk_stack(frame)
    )


def _inside_cartridge(frame: FrameType, cartridge: Cartridge) -> bool:
    root = os.path.join(cartridge.root, "")
    return any(caller.f_code.co_filename.startswith(root) for caller, _ in traceback.walk_stack(frame))


class SignalWatchdog:
    """A `Watchdog` for cartridges that run on the main thread. It acts only inside its `with` block."""

    def __init__(self, step_limit_s: float = STEP_LIMIT_S, start_limit_s: float = START_LIMIT_S) -> None:
        self._step_limit_s = step_limit_s
        self._start_limit_s = start_limit_s
        self._stopping = threading.Event()
        self._call: _TimedCall | None = None
        self._signalled = False

    def __enter__(self) -> Self:
        self._earlier_handler = signal.signal(_SIGNAL, self._interrupt)
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        signal.signal(_SIGNAL, self._earlier_handler)

    def arm(self, cartridge: Cartridge, starting: bool) -> None:
        self._call = _TimedCall(cartridge, self._start_limit_s if starting else self._step_limit_s)

    def disarm(self) -> None:
        self._call = None

    def _watch(self) -> None:
        # Counting polls instead of reading the clock means that a suspended process is not taken as stuck.
        poll_s = self._step_limit_s / _POLLS_PER_STEP_LIMIT
        main_thread = threading.main_thread().ident or 0
        while not self._stopping.wait(poll_s):
            call = self._call
            if call is None:
                continue
            elapsed_s = call.polls * poll_s
            call.polls += 1
            if elapsed_s < call.limit_s:
                continue
            frame = sys._current_frames()[main_thread]
            if _debugger_attached(frame):
                call.polls = 0
            elif call.overdue and not _inside_cartridge(frame, call.cartridge):
                continue  # It has been stopped, and another signal would lose the line that it had reached.
            elif elapsed_s >= call.limit_s + _GRACE_POLLS * poll_s:
                _end_process(frame, call)
            else:
                call.overdue = True
                self._signalled = True
                if sys.platform == "win32":
                    signal.raise_signal(_SIGNAL)
                else:
                    signal.pthread_kill(main_thread, _SIGNAL)  # A real signal also ends a sleep or a read.

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if number == signal.SIGINT and not self._signalled:
            raise KeyboardInterrupt
        self._signalled = False
        if self._call is not None and self._call.overdue:
            raise Interrupted(_timeout_error(self._call.limit_s))


def _end_process(frame: FrameType, call: _TimedCall) -> None:
    """The last resort, for a cartridge that swallows the interruption with a bare `except`."""
    from vconsole.cartridge.faults import places_in

    stack = list(traceback.walk_stack(frame))[::-1]
    files = {
        caller.f_code.co_filename for caller, _ in stack if caller.f_globals.get("__name__") != "__main__"
    }
    own_files = {file for file in files if os.path.dirname(file) == str(call.cartridge.root)}
    timeout = _timeout_error(call.limit_s)
    report = CartridgeError(timeout.cause, timeout.remedy, places_in(stack, own_files))
    print(report, file=sys.stderr, flush=True)
    os._exit(1)


def _timeout_error(limit_s: float) -> CartridgeError:
    return CartridgeError(
        f"The cartridge ran for {limit_s:g} s without finishing a frame, and was stopped here.",
        'Put a bare "yield" in any loop that waits or takes long: the pad changes only between frames.',
    )
