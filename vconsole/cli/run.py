"""Play a cartridge, in a window or headless."""

import argparse
import contextlib
import functools
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.locate import CartridgeLike, find
from vconsole.cartridge.pictures import save_png
from vconsole.cartridge.recording import read_recording
from vconsole.cli.options import UsageError, add_scale, add_seed, file_path, whole_number
from vconsole.cli.signals import sigterm_as_interrupt
from vconsole.hardware import PROFILES
from vconsole.host.desktop.capture.wav import WavRecorder
from vconsole.host.desktop.saves.store import DiskStore
from vconsole.host.desktop.sound_card import SdlCard
from vconsole.host.desktop.watchdog import SignalWatchdog
from vconsole.host.session.history import BUDGET_BYTES
from vconsole.host.session.listener import Listener
from vconsole.host.session.saves import SaveKeeper
from vconsole.host.session.session import Session
from vconsole.host.session.speaker import Speaker
from vconsole.host.session.startup import Setup

if TYPE_CHECKING:
    from vconsole.debugger.overlay import DebugOverlay
    from vconsole.host.desktop.window import Window


WindowHook = Callable[["Window"], None]

_OUTPUTS = ("record", "screenshot", "gif", "wav")
_DEFAULT_CAPTURE_FRAMES = 60


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("cartridge", metavar="CART", help="a .py file, a folder with main.py, a .vcart, or a bundled name")
    add("--profile", type=str.lower, choices=list(PROFILES), help="in place of the cartridge's PROFILE")
    add("--expanded", action="store_true", default=None, help="lift the profile's limits")
    add_scale(parser)
    add_seed(parser)
    add("--watch", action="store_true", help="on each save, come back to the same frame with the new files")
    add("--fresh", action="store_true", help="with --watch: on each save, start the game afresh")
    add("--record", type=file_path, metavar="F", help="record the input to a file")
    add("--replay", type=file_path, metavar="F", help="play a recording")
    add("--debug", nargs="?", const="", metavar="PANEL", help="open the debug overlay")
    add("--headless", action="store_true", help="no window, and as fast as possible")
    add("--frames", type=whole_number(0), metavar="N", help="stop after so many frames")
    add("--screenshot", type=file_path, metavar="F.png", help="save the last frame")
    add("--gif", type=file_path, metavar="F", help="save the whole run as a GIF")
    add("--wav", type=file_path, metavar="F", help="save the whole run's sound")


def execute(arguments: argparse.Namespace) -> int:
    if arguments.watch and arguments.cartridge.lower().endswith(".vcart"):
        raise UsageError("--watch needs the game's own files, not an archive of them.")
    # These runs get no menu, since one stray key would end a recording or lose --watch's place.
    developing = arguments.watch or arguments.replay or _outputs(arguments)
    return play(
        arguments.cartridge, arguments, prepare_window=None if developing else with_menu(Path().absolute())
    )


def with_defaults(arguments: argparse.Namespace) -> argparse.Namespace:
    """Fill in the flags of `run` that another command does not offer."""
    parser = argparse.ArgumentParser()
    configure(parser)
    return parser.parse_args([""], arguments)


def with_menu(folder: Path) -> WindowHook:
    """A hook that lets the window go to a boot menu of the cartridges in `folder`."""

    def prepare_window(window: "Window") -> None:
        from vconsole.host.desktop.launcher import Launcher

        window.add(Launcher(window, folder))

    return prepare_window


def play(
    chosen: CartridgeLike,
    arguments: argparse.Namespace,
    more_listeners: Sequence[Listener] = (),
    *,
    prepare_window: WindowHook | None = None,
    on_fault: Callable[[CartridgeError], object] | None = None,
) -> int:
    """Play a cartridge as the flags say, and return the exit status.

    `prepare_window` is called before the first frame. `on_fault` is called if the run ends in a fault.
    """
    _check(arguments)
    cartridge = find(chosen)
    setup = _setup(arguments)
    history_bytes = 0 if arguments.headless and arguments.debug is None else BUDGET_BYTES
    with contextlib.ExitStack() as closing:
        closing.enter_context(sigterm_as_interrupt())
        watchdog = closing.enter_context(SignalWatchdog())
        listeners = [*_listeners(arguments), *more_listeners]
        session = Session(
            cartridge, setup, listeners=listeners, history_bytes=history_bytes, watchdog=watchdog
        )
        closing.callback(session.close)
        overlay = functools.cache(lambda: _open_overlay(session, arguments))
        if arguments.debug is not None:
            overlay()  # From now on it notes each write's line and each step's time.
        try:
            if arguments.headless:
                _run_headless(session, arguments)
            else:
                _run_in_window(session, arguments, overlay, prepare_window)
        except SystemExit as exit_request:
            if exit_request.code:  # A cartridge quits normally by calling sys.exit().
                raise
        if arguments.screenshot and (session.position or not session.fault):
            _save_screenshot(session, arguments.screenshot, None if arguments.debug is None else overlay())
    if session.fault and setup.draws_seed:
        print(
            f"The seed was {session.seed}. For the same random numbers, add --seed {session.seed}.",
            file=sys.stderr,
        )
    if session.fault and on_fault:
        on_fault(session.fault)
    return 1 if session.failed else 0


def _outputs(arguments: argparse.Namespace) -> dict[str, Path]:
    return {f"--{name}": path for name in _OUTPUTS if (path := getattr(arguments, name, None))}


def _check(arguments: argparse.Namespace) -> None:
    """Refuse now what would otherwise fail, or destroy something, only after the run."""
    if arguments.watch and arguments.headless:
        raise UsageError("--watch needs the window. Leave out --headless.")
    if arguments.fresh and not arguments.watch:
        raise UsageError("--fresh says what --watch does on each save. Add --watch.")
    if arguments.debug:
        from vconsole.debugger import PANELS

        if arguments.debug not in PANELS:
            raise UsageError(f'there is no panel "{arguments.debug}". Choose one of: {", ".join(PANELS)}.')
    taken = {os.path.realpath(arguments.replay): "--replay"} if arguments.replay else {}
    for option, path in _outputs(arguments).items():
        if (other := taken.setdefault(os.path.realpath(path), option)) != option:
            raise UsageError(f"{other} and {option} both name {path}. Give each its own file.")
        if os.path.isdir(path):
            raise UsageError(f"{option} {path} is a folder. Name a file.")
        if path.suffix.lower() == ".py":
            raise UsageError(f"{option} would write over the program {path}. Name another file.")
        folder = next(parent for parent in path.parents if os.path.exists(parent))
        if not os.path.isdir(folder) or not os.access(path if os.path.exists(path) else folder, os.W_OK):
            raise UsageError(f"{option} cannot write {path}. Name a file in a folder that you may write to.")


def _setup(arguments: argparse.Namespace) -> Setup:
    replay = read_recording(arguments.replay) if arguments.replay else None
    if replay:
        for name in ("profile", "expanded", "seed"):
            recorded = getattr(replay.start, name)
            if getattr(arguments, name) not in (None, recorded):
                raise UsageError(f"the recording was made with {name} {recorded}. Leave out --{name}.")
    profile = PROFILES.get(arguments.profile)
    seed = (arguments.seed or 0) if arguments.headless else arguments.seed
    return Setup(profile, arguments.expanded, seed, replay, arguments.record)


def _listeners(arguments: argparse.Namespace) -> list[Listener]:
    listeners: list[Listener] = [SaveKeeper(DiskStore)]
    if not arguments.headless:
        listeners.append(Speaker(SdlCard))
    if arguments.wav:
        listeners.append(WavRecorder(arguments.wav))
    if arguments.gif:
        from vconsole.host.desktop.capture.pictures import GifRecorder

        listeners.append(GifRecorder(arguments.gif))
    return listeners


def _run_headless(session: Session, arguments: argparse.Namespace) -> None:
    steps = arguments.frames
    if steps is None and session.replaying:
        steps = session.replay_left
    elif steps is None and _outputs(arguments).keys() - {"--record"}:
        steps = _DEFAULT_CAPTURE_FRAMES
    elif steps is None and not session.fault and sys.stderr.isatty():
        print("Running until main returns. Stop it with Ctrl+C, or give --frames.", file=sys.stderr)
    while not session.fault and (not session.console.halted if steps is None else session.position < steps):
        session.advance()
    if session.replaying and not session.failed:
        print(f"{session.replay_matched} frames matched the recording.")


def _open_overlay(session: Session, arguments: argparse.Namespace) -> "DebugOverlay":
    from vconsole.debugger.overlay import DebugOverlay

    return DebugOverlay(session, arguments.debug)


def _run_in_window(
    session: Session,
    arguments: argparse.Namespace,
    make_overlay: Callable[[], "DebugOverlay"],
    prepare_window: WindowHook | None,
) -> None:
    from vconsole.host.desktop.display import NoDisplayError
    from vconsole.host.desktop.preferences import Preferences
    from vconsole.host.desktop.window import Window

    try:
        window = Window(session, scale=arguments.scale, make_overlay=make_overlay)
    except NoDisplayError as error:
        if session.fault:
            return
        raise UsageError(str(error)) from error
    window.add(Preferences(window))
    if prepare_window:
        prepare_window(window)
    if arguments.watch:
        from vconsole.host.desktop.watch import Watcher

        window.add(Watcher(session, _outputs(arguments).values(), fresh=arguments.fresh))
        outcome = "starts afresh" if arguments.fresh else "comes back where it was"
        window.fault_hint = f"Save a fix, and the game {outcome}."
        window.has_play_to_lose = lambda: True
    if arguments.debug is not None:
        window.toggle_overlay()
    window.run(arguments.frames)


def _save_screenshot(session: Session, path: Path, overlay: "DebugOverlay | None") -> None:
    if overlay is None:
        picture = session.picture()
    else:
        import pygame

        from vconsole.host.desktop.display import pixels_of

        surface = pygame.Surface(overlay.size)
        overlay.draw_settled(surface)
        picture = pixels_of(surface)
    if picture is not None:
        save_png(path, picture)
