"""Make a cartridge into a program that needs no Python, a web page, or one .vcart file."""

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
from vconsole.cli.options import UsageError, file_path, how_to_start, quoted, whole_number
from vconsole.cli.packaging.contents import files_of, imports_of, module_names
from vconsole.cli.packaging.freezing import freeze
from vconsole.cli.packaging.output import (
    DEFAULT_FOLDER,
    INTERNAL,
    check_replaceable,
    program_in,
    program_name,
    put_in_place,
)
from vconsole.cli.packaging.references import unshipped_references
from vconsole.cli.packaging.scratch import keep_if_killed, scratch_folder
from vconsole.cli.packaging.smoke_test import FRAMES, SmokeTest, SourceReport
from vconsole.cli.packaging.web import preview
from vconsole.cli.packaging.web.site import Site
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
        choices=("folder", "onefile", "web", "cart"),
        default="folder",
        help="a folder with the program at its top (the default), a single program, a web page, or a .vcart",
    )
    add("--serve", action="store_true", help="afterwards, serve the web page on this computer")
    add("--port", type=whole_number(0, 65535), default=8000, metavar="N", help="for --serve (default: 8000)")
    add(
        "--runtime", type=file_path, metavar="DIR", help="take Pyodide and NumPy from here, and fetch nothing"
    )


def execute(arguments: argparse.Namespace) -> int:
    started_at = time.monotonic()

    def progress(text: str) -> None:
        print(f"{time.monotonic() - started_at:5.1f} s  {text}", flush=True)

    kind = arguments.format
    if kind != "web" and (arguments.serve or arguments.runtime):
        raise UsageError("--serve and --runtime are for a web page. Add --format web.")
    cartridge = find(arguments.cartridge)
    name = _file_name(cartridge.name)
    targets = [arguments.output / built for built in _names_of_outputs(name, kind)]
    target = targets[0]
    if os.path.exists(arguments.output) and not arguments.output.is_dir():
        raise UsageError(f"-o {arguments.output} is a file. Name a folder.")
    if cartridge.main.is_relative_to(target.resolve()):
        raise UsageError(f"the build would replace the game itself, {target}. Choose another folder with -o.")
    for path in targets:
        check_replaceable(path, kind)
    with _scratch_folders(arguments.output) as (work, staging):
        _build(cartridge, arguments, staging / target.name, work, progress)
        keep_if_killed(staging)
        for path in targets:
            check_replaceable(path, kind)
            replacing = ", in place of the earlier build" if path.exists() else ""
            put_in_place(staging / path.name, path)
            progress(f"Wrote {path} ({_format_size(_size(path))}){replacing}")
    if arguments.serve:
        preview.serve(target, arguments.port)
    elif kind == "web":
        print("Upload the ZIP to itch.io, or the folder to any web host. To try it here, add --serve.")
    elif kind == "cart":
        print(f"Play it with: vconsole run {quoted(target)}")
    else:
        print(how_to_start(program_in(target) if kind == "folder" else target))
    return 0


def _names_of_outputs(name: str, kind: str) -> list[str]:
    return {
        "folder": [name],
        "onefile": [program_name(name)],
        "web": [f"{name}-web", f"{name}-web.zip"],
        "cart": [f"{name}.vcart"],
    }[kind]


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


def _build(
    cartridge: Cartridge,
    arguments: argparse.Namespace,
    built: Path,
    work: Path,
    progress: Callable[[str], None],
) -> None:
    kind = arguments.format
    files = files_of(cartridge)
    size = _format_size(sum(path.stat().st_size for path in files.values()))
    progress(f"Taking {len(files)} file{'s' * (len(files) != 1)} ({size}) from {cartridge.root}")
    imports = imports_of(files)
    site = Site(cartridge, files, arguments.runtime, progress) if kind == "web" else None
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
    elif site:
        compared = site.build(built, work, smoke_test)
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
    if kind in ("folder", "onefile") and vconsole.BACKEND != "native":
        yield 'the C extension is not in use here, so the player may be slower. See "vconsole info".'


def _size(path: Path) -> int:
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(file.lstat().st_size for file in files)


def _format_size(size: int) -> str:
    return f"{size / 2**20:.1f} MiB" if size >= 2**20 else f"{size / 2**10:.1f} KiB"
