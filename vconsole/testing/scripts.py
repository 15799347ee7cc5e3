"""Scripts of button presses, and playing, recording and replaying a cartridge with them."""

import os
import random
from collections.abc import Callable, Iterable

from vconsole.cartridge.loader import load, power_on
from vconsole.cartridge.locate import CartridgeLike
from vconsole.cartridge.recording import InputLog, RecordingWriter, read_recording
from vconsole.cartridge.replay import checksum, desync_error, power_on_as_recorded, start_of
from vconsole.hardware import Button, Console, Profile

Buttons = Button | tuple[Button, Button]
Script = list[Buttons]
"""What is held at each step. Scripts join with + and repeat with *."""

_NOTHING = Button(0)


def hold(buttons: Buttons, frames: int) -> Script:
    """Hold the buttons, or a pair of them for two pads, for so many frames."""
    if not isinstance(buttons, Button | tuple) or isinstance(frames, Button):
        raise TypeError("hold() takes the buttons and then the frames, as in hold(Button.RIGHT, 30)")
    if frames < 0:
        raise ValueError(f"a script cannot last {frames} frames: give 0 or more")
    return [buttons] * frames


def wait(frames: int) -> Script:
    """Hold nothing for so many frames."""
    return hold(_NOTHING, frames)


def tap(buttons: Buttons) -> Script:
    """Press for one frame and release for one, so that two taps are two presses."""
    return hold(buttons, 1) + wait(1)


def random_play(frames: int, seed: int = 0) -> Script:
    """Random presses on both pads. The same seed gives the same script."""
    rng = random.Random(seed)
    across = (Button.LEFT, Button.RIGHT, _NOTHING)
    down = (Button.UP, Button.DOWN, _NOTHING)
    others = [button for button in Button if button not in across + down]

    def pad() -> Button:
        buttons = rng.choice(across) | rng.choice(down)
        for button in others:
            if rng.random() < 0.2:
                buttons |= button
        return buttons

    script: Script = []
    while len(script) < frames:
        script += hold((pad(), pad()), rng.randint(1, 12))
    return script[:frames]


def play(
    cartridge: CartridgeLike | Console,
    *scripts: Script,
    profile: Profile | str | None = None,
    expanded: bool | None = None,
    seed: int = 0,
    sram: bytes | None = None,
) -> Console:
    """Load a cartridge, or go on with a console, and run the scripts one after another."""
    for script in scripts:
        if isinstance(script, int):
            raise TypeError(
                f"{script!r} is not a script: use wait(frames), tap(buttons) or hold(buttons, frames)"
            )
    if not isinstance(cartridge, Console):
        console = load(cartridge, profile=profile, expanded=expanded, seed=seed, sram=sram)
    elif (profile, expanded, seed, sram) == (None, None, 0, None):
        console = cartridge
    else:
        raise TypeError("profile, expanded, seed and sram apply at power-on: give them to the first play()")
    for script in scripts:
        for buttons in script:
            console.step(buttons=buttons)
    return console


def record(
    cartridge: CartridgeLike,
    recording: str | os.PathLike[str],
    *scripts: Iterable[Buttons] | Callable[[Console], Iterable[Buttons]],
    seed: int = 0,
    sram: bytes | None = None,
) -> Console:
    """Play the scripts into a file, as `--record` would. A function gets the console and yields buttons."""
    program = power_on(cartridge, seed=seed, sram=sram)
    console = program.console
    inputs = InputLog()
    start = start_of(program, seed, console.sram.dump())
    for script in scripts:
        steps = script(console) if callable(script) else script
        for buttons in steps:
            console.step(buttons=buttons)
            inputs.append(buttons if isinstance(buttons, tuple) else (buttons, 0), checksum(console.screen))
    RecordingWriter(recording, start, inputs).close()
    return console


def replay(
    cartridge: CartridgeLike,
    recording: str | os.PathLike[str],
    watch: Callable[[Console], object] | None = None,
    *,
    every: int = 1,
) -> Console:
    """Play a recording, and fail at the first frame whose picture differs. `watch` sees every step.

    `every=n` draws and compares only each nth picture and the last, which makes a long recording quick.
    """
    __tracebackhide__ = True
    if every < 1:
        raise ValueError(f"cannot compare every {every} frames: give 1 or more")
    recorded = read_recording(recording)
    program = power_on_as_recorded(cartridge, recorded)
    for index, pads in enumerate(recorded.inputs):
        program.console.step(buttons=pads)
        expected = recorded.inputs.checksum(index)
        due = (index + 1) % every == 0 or index + 1 == len(recorded.inputs)
        if due and expected is not None and expected != checksum(program.console.screen):
            raise AssertionError(str(desync_error(recorded, program.cartridge, index + 1)))
        if watch:
            watch(program.console)
    return program.console
