"""Scripts of input, and playing, recording and replaying a cartridge with them."""

import os
import random
from collections.abc import Callable, Iterable

from vconsole.cartridge.loader import load, power_on
from vconsole.cartridge.locate import CartridgeLike
from vconsole.cartridge.recording import InputLog, RecordingWriter, read_recording
from vconsole.cartridge.replay import checksum, desync_error, power_on_as_recorded, start_of
from vconsole.hardware import Button, Console, Profile, StepInput
from vconsole.hardware.registers.pointer import MAIN_BUTTON, MIDDLE_BUTTON, RIGHT_BUTTON
from vconsole.hardware.registers.step_input import step_input

Buttons = Button | tuple[Button, Button]
Step = Buttons | StepInput
Script = list[Step]
"""The input of each step. Scripts join with + and repeat with *."""

_NOTHING = Button(0)
_POINTER_BUTTONS = {None: 0, "main": MAIN_BUTTON, "right": RIGHT_BUTTON, "middle": MIDDLE_BUTTON}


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


def point(x: float, y: float, frames: int = 1, *, button: str | None = None, wheel: int = 0) -> Script:
    """Keep the pointer at a pixel, holding "main", "right" or "middle" and turning the wheel if asked to."""
    if button not in _POINTER_BUTTONS:
        raise ValueError(f'a pointer has the buttons "main", "right" and "middle", not {button!r}')
    if frames < 0:
        raise ValueError(f"a script cannot last {frames} frames: give 0 or more")
    given = step_input(pointer=(x, y, _POINTER_BUTTONS[button], wheel))
    return [given.continued() if frame else given for frame in range(frames)]


def click(x: float, y: float, button: str = "main") -> Script:
    """Press a button of the pointer at a pixel for one frame, and release it for one."""
    return drag((x, y), button=button)


def drag(start: tuple[float, float], *places: tuple[float, float], button: str = "main") -> Script:
    """Press at the first pixel, move to each of the others a frame apart, and release at the last."""
    path = [start, *places]
    return [step for x, y in path for step in point(x, y, button=button)] + point(*path[-1])


def type_text(text: str) -> Script:
    """Type one character or `Key` in each frame, as in `type_text("Ada" + Key.ENTER)`."""
    return [step_input(text=character) for character in text]


def _input_of(step: Step) -> StepInput:
    return step if isinstance(step, StepInput) else step_input(step)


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
        for step in script:
            console.step(1, *_input_of(step))
    return console


def record(
    cartridge: CartridgeLike,
    recording: str | os.PathLike[str],
    *scripts: Iterable[Step] | Callable[[Console], Iterable[Step]],
    seed: int = 0,
    sram: bytes | None = None,
) -> Console:
    """Play the scripts into a file, as `--record` would. A function gets the console and yields steps."""
    program = power_on(cartridge, seed=seed, sram=sram)
    console = program.console
    inputs = InputLog()
    start = start_of(program, seed, console.sram.dump())
    for script in scripts:
        steps = script(console) if callable(script) else script
        for given in map(_input_of, steps):
            console.step(1, *given)
            inputs.append_input(given, checksum(console.screen))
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
    for index in range(len(recorded.inputs)):
        program.console.step(1, *recorded.inputs.step_input(index))
        expected = recorded.inputs.checksum(index)
        due = (index + 1) % every == 0 or index + 1 == len(recorded.inputs)
        if due and expected is not None and expected != checksum(program.console.screen):
            raise AssertionError(str(desync_error(recorded, program.cartridge, index + 1)))
        if watch:
            watch(program.console)
    return program.console
