"""Make a cartridge into a program that needs no Python, or into one .vcart file."""

import argparse
import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import vconsole
from vconsole.cartridge.archive import Manifest, write_archive
from vconsole.cartridge.locate import Cartridge, find
from vconsole.cli.options import UsageError, file_path, quoted
from vconsole.cli.packaging.contents import files_of, imports_of, module_names
from vconsole.cli.packaging.freezing import freeze
from vconsole.cli.packaging.output import (
    DEFAULT_FOLDER,
    INTERNAL,
    check_replaceable,
    program_name,
    put_in_place,
)
from vconsole.cli.packaging.references import unshipped_references
from vconsole.cli.packaging.scratch import keep_if_killed, scratch_folder
from vconsole.cli.packaging.smoke_test import FRAMES, SmokeTest, SourceReport
from vconsole.cli.signals import sigterm_as_interrupt


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("cartridge", metavar="CART", help="a .py file, a folder with main.py, a .vcart, or a bundled name")
    add(
        "-o",
        "--output",
        type=file_path,
        default=DEFAULT_FOLDER,
        metavar="DIR",
        help="where to put it (default: dist)",
    )
    add(
        "--format",
        choices=("folder", "onefile", "cart"),
        default="folder",
        help="a folder with the program at its top (the default), a single program, or a .vcart archive",
    )


def execute(arguments: argparse.Namespace) -> int:
    started_at = time.monotonic()

    def progress(text: str) -> None:
        print(f"{time.monotonic() - started_at:5.1f} s  {text}", flush=True)

    cartridge = find(arguments.cartridge)
    kind = arguments.format
    name = _file_name(cartridge.name)
    target = arguments.output / {"folder": name, "onefile": program_name(name), "cart": f"{name}.vcart"}[kind]
    if os.path.exists(arguments.output) and not arguments.output.is_dir():
        raise UsageError(f"-o {arguments.output} is a file. Name a folder.")
    if cartridge.main.is_relative_to(target.resolve()):
        raise UsageError(f"the build would replace the game itself, {target}. Choose another folder with -o.")
    check_replaceable(target, kind)
    with _scratch_folders(arguments.output) as (work, staging):
        _build(cartridge, kind, staging / target.name, work, progress)
        check_replaceable(target, kind)
        replacing = ", in place of the earlier build" if target.exists() else ""
        keep_if_killed(staging)
        put_in_place(staging / target.name, target)
    progress(f"Wrote {target} ({_format_size(_size(target))}){replacing}")
    program = quoted(target / program_name(name) if kind == "folder" else target)
    print(f"Play it with: {'vconsole run ' if kind == 'cart' else ''}{program}")
    return 0


def _file_name(name: str) -> str:
    """A safe file name for the game. An archive's manifest can give any text as its name."""
    safe = "".join(char if char.isprintable() and char not in '/\\:*?"<>|' else "_" for char in name)
    safe = safe.strip(". ").encode()[:200].decode(errors="ignore")
    return "game" if safe in ("", INTERNAL) else safe


@contextlib.contextmanager
def _scratch_folders(output: Path) -> Iterator[tuple[Path, Path]]:
    """A folder to work in, and a staging folder beside the target, so that a rename finishes the build."""
    with contextlib.ExitStack() as closing:
        closing.enter_context(sigterm_as_interrupt())
        output.mkdir(parents=True, exist_ok=True)
        work = closing.enter_context(scratch_folder(Path(tempfile.gettempdir()), "vconsole-build-"))
        yield work.resolve(), closing.enter_context(scratch_folder(output, ".building-"))


def _build(cartridge: Cartridge, kind: str, built: Path, work: Path, progress: Callable[[str], None]) -> None:
    files = files_of(cartridge)
    size = _format_size(sum(path.stat().st_size for path in files.values()))
    progress(f"Taking {len(files)} file{'s' * (len(files) != 1)} ({size}) from {cartridge.root}")
    imports = imports_of(files)
    progress(f"Playing the source for {FRAMES} frames")
    smoke_test = SmokeTest(cartridge, imports, work)
    for warning in _warnings(smoke_test.source, files, kind):
        print(f"Warning: {warning}", file=sys.stderr)
    if kind == "cart":
        manifest = Manifest(
            cartridge.name, cartridge.main.name, smoke_test.source.title, smoke_test.source.profile
        )
        write_archive(built, manifest, files)
        progress("Playing the archive")
        compared = smoke_test.check_archive(built)
    else:
        program = freeze(
            cartridge, files, imports, smoke_test.source, built, kind == "onefile", work, progress
        )
        progress("Playing the packaged game")
        compared = smoke_test.check_player(program)
    if compared:
        progress("Its picture matches the source's")
    else:
        print(
            "Warning: it runs, but the game draws a different picture each time, so none was compared.",
            file=sys.stderr,
        )


def _warnings(source: SourceReport, files: Mapping[str, Path], kind: str) -> Iterator[str]:
    for name in sorted(set(source.missing) - module_names(files)):
        yield f"the game imports {name}, which is not installed. It will fail if it reaches that line."
    shipped = {path.resolve() for path in files.values()}
    for path in source.opened:
        if Path(path).resolve() not in shipped:
            yield f"the game reads {path}, which is not shipped. Put a copy in its folder, and read that."
    for referrer, target in unshipped_references(files):
        yield (
            f"{referrer} refers to {target}, which the package will not have at that path. "
            "Put a copy in the game's folder, and refer to that by a relative path."
        )
    if kind != "cart" and vconsole.BACKEND != "native":
        yield 'the C extension is not in use here, so the player may be slower. See "vconsole info".'


def _size(path: Path) -> int:
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.lstat().st_size for file in files)


def _format_size(size: int) -> str:
    return f"{size / 2**20:.1f} MiB" if size >= 2**20 else f"{size / 2**10:.1f} KiB"
