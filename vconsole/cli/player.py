"""The program of a packaged game."""

import argparse
import io
import json
import os
import sys
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from vconsole.cli import prepare_process
from vconsole.cli.crashes import CrashLog
from vconsole.cli.options import UsageError, add_scale, add_seed, file_path, whole_number

if TYPE_CHECKING:
    from vconsole.host.desktop.window import Window
    from vconsole.host.session.listener import SessionView


PLAYER_INFO = "vconsole-player.json"
PLAYER_INFO_VERSION = 1
CARTRIDGE_FOLDER = "cartridge"


def main(home: Path | None = None) -> int:
    """`home` holds the player's info file and the cartridge. By default it is PyInstaller's data folder."""
    prepare_process()
    home = home or Path(vars(sys)["_MEIPASS"])
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # A windowed program on Windows has no streams.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    info = json.loads((home / PLAYER_INFO).read_bytes())
    arguments = _parser(info["title"]).parse_args()
    with CrashLog(info["name"], info["title"]) as log:
        try:
            log.enable()
            if arguments.licenses:
                return _write_licenses(home, arguments.licenses)
            return _play(info["name"], (home / CARTRIDGE_FOLDER / info["main"]).resolve(), arguments, log)
        except UsageError as error:
            print(error, file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130
        except Exception:
            traceback.print_exc()
            notice = log.write(traceback.format_exc())
            if not arguments.headless and arguments.frames is None:
                _show_error_box(info["title"], f"The game has stopped.\n{notice}")
            return 1


def _parser(title: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=f"Play {title}. Esc pauses, and offers the settings.")
    add = parser.add_argument
    add_scale(parser)
    add_seed(parser)
    add("--headless", action="store_true", help="no window, and as fast as possible")
    add("--frames", type=whole_number(0), metavar="N", help="stop after so many frames")
    add("--screenshot", type=file_path, metavar="F.png", help="save the last frame")
    add("--record", type=file_path, metavar="F", help="record the input to a file")
    add("--replay", type=file_path, metavar="F", help="play a recording")
    add("--licenses", nargs="?", const="-", metavar="F", help="print or save the bundled software's licences")
    return parser


def _write_licenses(home: Path, where: str) -> int:
    from vconsole.cartridge.files import write_atomically

    text = (home / "LICENSES.txt").read_bytes()
    if where == "-":
        print(text.decode())
    else:
        write_atomically(where, text)
    return 0


def _play(name: str, main_file: Path, arguments: argparse.Namespace, log: CrashLog) -> int:
    from vconsole.cartridge.errors import CartridgeError
    from vconsole.cartridge.locate import Cartridge
    from vconsole.cli import run
    from vconsole.host.session.listener import Listener

    class SeedReporter(Listener):
        def started(self, session: "SessionView") -> None:
            log.note_seed(session.seed)

    class FaultReporter(Listener):
        def __init__(self, window: "Window") -> None:
            self._window = window

        def idle(self, session: "SessionView") -> None:
            self._window.fault_hint = f"{log.log_fault(session.fault)}\nEsc quits."

    def prepare_window(window: "Window") -> None:
        del window.actions["debug"]
        del window.actions["restart"]
        log.note_seed(window.session.seed)  # A game that fails to load has not started.
        window.add(FaultReporter(window))
        if log.last_crash_notice:
            window.session.notify(log.last_crash_notice)

    try:
        return run.play(
            Cartridge(name, main_file),
            run.with_defaults(arguments),
            [SeedReporter()],
            prepare_window=prepare_window,
            on_fault=log.log_fault,
        )
    except CartridgeError as error:  # For example, a recording cannot be read.
        print(error, file=sys.stderr)
        return 1


def _show_error_box(title: str, text: str) -> None:
    """Show a message box, because someone who double-clicked the game has no terminal to read."""
    try:
        import pygame

        pygame.display.message_box(title, text, message_type="error")
    except Exception:  # The fault may be in pygame itself, and it is already on stderr.
        return
