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
from vconsole.cli.options import UsageError, add_scale, file_path, whole_number

if TYPE_CHECKING:
    from vconsole.host.desktop.window import Window
    from vconsole.host.session.listener import SessionView


CARD, CARD_VERSION = "vconsole-player.json", 1
CARTRIDGE = "cartridge"


def main(home: Path | None = None) -> int:
    """`home` holds the card and the cartridge. By default it is the folder of a frozen program's files."""
    prepare_process()
    home = home or Path(vars(sys)["_MEIPASS"])
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # as on Windows, with no terminal
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    card = json.loads((home / CARD).read_bytes())
    arguments = _parser(card["title"]).parse_args()
    with CrashLog(card["name"], card["title"]) as log:
        try:
            log.watch()
            if arguments.licenses:
                return _give_licenses(home, arguments.licenses)
            return _play(card["name"], home.resolve() / CARTRIDGE / card["main"], arguments, log)
        except UsageError as error:
            print(error, file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130
        except Exception:
            traceback.print_exc()
            news = log.write(traceback.format_exc())
            if not arguments.headless and arguments.frames is None:
                _show_box(card["title"], f"The game has stopped.\n{news}")
            return 1


def _parser(title: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=f"Play {title}. F3 opens the settings; Esc quits.")
    add = parser.add_argument
    add_scale(parser)
    add("--headless", action="store_true", help="no window, and as fast as possible")
    add("--frames", type=whole_number(0), metavar="N", help="stop after so many frames")
    add("--screenshot", type=file_path, metavar="F.png", help="save the last frame")
    add("--record", type=file_path, metavar="F", help="record the buttons to a file")
    add("--replay", type=file_path, metavar="F", help="play a recording")
    add("--licenses", nargs="?", const="-", metavar="F", help="print or save the bundled software's licences")
    return parser


def _give_licenses(home: Path, where: str) -> int:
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

    class Reporter(Listener):
        window: "Window"

        def idle(self, session: "SessionView") -> None:
            self.window.fault_hint = f"{log.note(session.fault)}\nEsc quits."

    def fit(window: "Window") -> None:
        del window.actions["debug"]
        reporter = Reporter()
        reporter.window = window
        window.add(reporter)
        if log.last_time:
            window.session.notify(log.last_time)

    try:
        return run.play(Cartridge(name, main_file), run.with_defaults(arguments), fit=fit, on_fault=log.note)
    except CartridgeError as error:  # such as a recording that cannot be read
        print(error, file=sys.stderr)
        return 1


def _show_box(title: str, text: str) -> None:
    """Someone who double-clicked has no terminal to read."""
    try:
        import pygame

        pygame.display.message_box(title, text, message_type="error")
    except Exception:  # The fault may be in pygame itself, and it is already on stderr.
        return
