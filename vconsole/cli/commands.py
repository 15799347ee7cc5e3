"""The table of subcommands. Each is a module with `configure(parser)` and `execute(arguments) -> int`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

import vconsole
from vconsole.cli.options import UsageError


class Command(NamedTuple):
    name: str
    help: str
    module: str  # imported only when the command is chosen


COMMANDS = (
    Command("run", "play a cartridge", "vconsole.cli.run"),
    Command("menu", "choose a cartridge from a menu (the default)", "vconsole.cli.menu"),
    Command("new", "start a game", "vconsole.cli.new"),
    Command("package", "make a game into a program or an archive", "vconsole.cli.package"),
    Command("art", "check a picture or a map against a profile", "vconsole.cli.art"),
    Command("info", "show the version, the back end and the profiles", "vconsole.cli.info"),
)

_FAULT, _USAGE, _INTERRUPTED = 1, 2, 130


def dispatch(words: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path may not fit the terminal's encoding.
    parser = argparse.ArgumentParser(prog="vconsole", description=vconsole.__doc__)
    parser.add_argument("--version", action="version", version=f"vconsole {vconsole.__version__}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")
    parsers = {command.name: choices.add_parser(command.name, help=command.help) for command in COMMANDS}
    words = words or ["menu"]
    chosen = next((command for command in COMMANDS if words[0] == command.name), None)
    if chosen is None:
        if not words[0].startswith("-"):
            parser.error(f'there is no command "{words[0]}". To play a cartridge: vconsole run {words[0]}')
        parser.parse_args(words)
        parser.print_help()
        return 0
    if problem := _machine_problem():
        print(problem, file=sys.stderr)
        return _USAGE
    return _execute(chosen, parsers[chosen.name], words[1:])


def _machine_problem() -> str | None:
    """VCONSOLE_BACKEND may ask for a back end that is missing."""
    try:
        import_module("vconsole.hardware.ppu.kernels")
    except (ImportError, ValueError, RuntimeError) as error:
        if "VCONSOLE_BACKEND" not in str(error):
            raise
        return str(error)
    return None


def _execute(command: Command, parser: argparse.ArgumentParser, words: Sequence[str]) -> int:
    from vconsole.cartridge import CartridgeError

    module = import_module(command.module)
    parser.description = module.__doc__
    module.configure(parser)
    try:
        return int(module.execute(parser.parse_args(words)))
    except UsageError as error:
        print(f"vconsole {command.name}: {error}", file=sys.stderr)
        return _USAGE
    except CartridgeError as error:
        print(error, file=sys.stderr)
        return _FAULT
    except BrokenPipeError:  # Whoever read our output, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _FAULT
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(f"vconsole {command.name}: {where}{error.strerror or error}", file=sys.stderr)
        return _FAULT
    except KeyboardInterrupt:
        return _INTERRUPTED
