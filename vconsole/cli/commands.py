"""The table of subcommands. Each is a module with `configure(parser)` and `execute(arguments) -> int`."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

import vconsole
from vconsole.cli.options import UsageError


class Subcommand(NamedTuple):
    name: str
    help: str
    module: str
    """It is imported only when the subcommand is chosen."""


COMMANDS = (
    Subcommand("run", "play a cartridge", "vconsole.cli.run"),
    Subcommand("menu", "choose a cartridge from a menu (the default)", "vconsole.cli.menu"),
    Subcommand("new", "start a game", "vconsole.cli.new"),
    Subcommand("package", "make a game into a program or an archive", "vconsole.cli.package"),
    Subcommand("art", "check a picture or a map against a profile", "vconsole.cli.art"),
    Subcommand("info", "show the version, the back end and the profiles", "vconsole.cli.info"),
)

_EXIT_FAULT = 1
_EXIT_USAGE = 2
_EXIT_INTERRUPTED = 130


def dispatch(argv: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path may not fit the terminal's encoding.
    parser = argparse.ArgumentParser(prog="vconsole", description=vconsole.__doc__)
    parser.add_argument("--version", action="version", version=f"vconsole {vconsole.__version__}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")
    parsers = {command.name: choices.add_parser(command.name, help=command.help) for command in COMMANDS}
    argv = argv or ["menu"]
    chosen = next((command for command in COMMANDS if argv[0] == command.name), None)
    if chosen is None:
        if not argv[0].startswith("-"):
            parser.error(f'there is no command "{argv[0]}". To play a cartridge: vconsole run {argv[0]}')
        parser.parse_args(argv)
        parser.print_help()
        return 0
    if problem := _backend_problem():
        print(problem, file=sys.stderr)
        return _EXIT_USAGE
    return _execute(chosen, parsers[chosen.name], argv[1:])


def _backend_problem() -> str | None:
    """The message to show if VCONSOLE_BACKEND asks for a back end that is missing."""
    try:
        import_module("vconsole.hardware.ppu.kernels")
    except (ImportError, ValueError, RuntimeError) as error:
        if "VCONSOLE_BACKEND" not in str(error):
            raise
        return str(error)
    return None


def _execute(command: Subcommand, parser: argparse.ArgumentParser, argv: Sequence[str]) -> int:
    from vconsole.cartridge import CartridgeError

    module = import_module(command.module)
    parser.description = module.__doc__
    module.configure(parser)
    try:
        status = int(module.execute(parser.parse_args(argv)))
        print(end="", flush=True)  # A closed pipe must show here, and not as Python exits.
        return status
    except UsageError as error:
        print(f"vconsole {command.name}: {error}", file=sys.stderr)
        return _EXIT_USAGE
    except CartridgeError as error:
        print(error, file=sys.stderr)
        return _EXIT_FAULT
    except OSError as error:
        if _is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _EXIT_FAULT
        where = f"{error.filename}: " if error.filename else ""
        print(f"vconsole {command.name}: {where}{error.strerror or error}", file=sys.stderr)
        return _EXIT_FAULT
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED


def _is_closed_pipe(error: OSError) -> bool:
    """Whether the program reading our output, such as `head`, has closed it. Windows calls that EINVAL."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)
