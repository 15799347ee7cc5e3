"""Show the boot menu: the cartridges in a folder, and the bundled ones."""

import argparse

from vconsole.cli import run
from vconsole.cli.options import UsageError, add_scale, file_path
from vconsole.host.desktop.launcher import boot_cartridge


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=file_path, default=".", metavar="FOLDER", help="default: the current one")
    add_scale(parser)


def execute(arguments: argparse.Namespace) -> int:
    if not arguments.folder.is_dir():
        raise UsageError(f"{arguments.folder} is not a folder. Name the folder that holds your cartridges.")
    try:
        return run.play(
            boot_cartridge(), run.with_defaults(arguments), prepare_window=run.with_menu(arguments.folder)
        )
    except UsageError as error:
        reason = str(error).splitlines()[0]  # The rest is advice on flags that only "run" has.
        raise UsageError(f'{reason}\nFor what works without a window, see "vconsole --help".') from error
