"""The .vcart format: a cartridge's files in a ZIP archive, with a manifest."""

import atexit
import contextlib
import json
import os
import re
import shutil
import struct
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.files import atomic_file

FORMAT = "vconsole-cart"
VERSION = 1
MAX_FILES = 20_000
MAX_BYTES = 512 << 20
_MAX_DEPTH = 32
_MAX_MANIFEST_BYTES = 64 << 10
_MAX_INDEX_BYTES = 8 << 20
_MANIFEST_NAME = "vcart.json"
_FILES_PREFIX = "files/"
_USUAL_REMEDY = 'Get another copy, or make it again with "vconsole package --format cart".'
# This matches a part of a path that Windows would refuse, or take for a drive, a device or another name.
_UNSAFE_PART = re.compile(
    r'^$|[\x00-\x1f\\:*?"<>|\ud800-\udfff]|[. ]$'
    r"|^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)",
    re.IGNORECASE,
)


class Manifest(NamedTuple):
    """What can be known of an archive without unpacking it."""

    name: str
    """The cartridge's name. It is stored here so that renaming the archive keeps the game's saves."""
    main: str
    title: str
    profile: str


class _FileIdentity(NamedTuple):
    """Tells an archive from a later one at the same path."""

    path: Path
    modified_ns: int
    size: int


class Unpacked(NamedTuple):
    manifest: Manifest
    folder: Path


_unpacked: dict[_FileIdentity, Unpacked] = {}


def _problem_with(names: Iterable[str]) -> str | None:
    """Why these files could not be unpacked safely on every system, or None if they can."""
    seen: dict[str, str] = {}
    folders: set[str] = set()
    for name in names:
        parts = name.split("/")
        if len(parts) > _MAX_DEPTH:
            return f"{name[:80]!r} is more than {_MAX_DEPTH} folders deep"
        if any(_UNSAFE_PART.search(part) for part in parts):
            return f"the name {name[:200]!r} is not safe on every system"
        folded = unicodedata.normalize("NFC", name).lower()
        if folded in seen:
            return f"{seen[folded]!r} and {name!r} are one file on some systems"
        seen[folded] = name
        folders.update(folded.rsplit("/", up)[0] for up in range(1, len(parts)))
        if len(folders) > MAX_FILES:
            return f"it has more than {MAX_FILES:,} folders"
    return next((f"{seen[both]!r} is both a file and a folder" for both in folders & set(seen)), None)


def write_archive(path: Path, manifest: Manifest, files: Mapping[str, Path]) -> None:
    """`files` maps names in the archive to files on disk. The same files always give the same bytes."""
    if problem := _problem_with(files):
        raise CartridgeError(f"Cannot make an archive: {problem}.", "Rename that file, or move it away.")
    document = {
        "format": FORMAT,
        "version": VERSION,
        **manifest._replace(title=manifest.title[:999])._asdict(),
    }
    with atomic_file(path) as stream, zipfile.ZipFile(stream, "w") as archive:

        def add(name: str, data: bytes) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)

        add(_MANIFEST_NAME, json.dumps(document, indent=2).encode())
        for name in sorted(files):
            add(_FILES_PREFIX + name, files[name].read_bytes())


def _refused(path: Path, problem: str, remedy: str = _USUAL_REMEDY) -> CartridgeError:
    return CartridgeError(f"Cannot open {path}: {problem}.", remedy)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with open(path, "rb") as stream:
            # zipfile reads the whole central directory on opening, so check its size first. The size is in
            # the end record, which at most 64 KiB of comment can follow.
            stream.seek(max(0, os.fstat(stream.fileno()).st_size - 66_000))
            tail = stream.read()
            end = tail.rindex(b"PK\5\6")
            is_zip64 = tail[end - 20 : end - 16] == b"PK\6\7"
            if is_zip64 or struct.unpack_from("<I", tail, end + 12)[0] > _MAX_INDEX_BYTES:
                raise _refused(path, f"it is past the limit of {MAX_FILES:,} files and {MAX_BYTES >> 20} MiB")
            with zipfile.ZipFile(stream) as archive:
                # With bzip2 or LZMA, a single read can expand to fill the memory.
                if any(entry.compress_type not in (0, zipfile.ZIP_DEFLATED) for entry in archive.infolist()):
                    raise _refused(path, "it is compressed by a method other than deflate")
                yield archive
    except OSError as error:
        remedy = "Check that it is whole, that you may read it, and that the temporary folder has room."
        raise _refused(path, error.strerror or str(error), remedy) from error
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, RuntimeError) as error:
        raise _refused(path, "it is damaged, or not a cartridge archive") from error


def _manifest_of(archive: zipfile.ZipFile, path: Path) -> Manifest:
    if _MANIFEST_NAME not in archive.namelist():
        raise _refused(path, f"it has no {_MANIFEST_NAME}, so it is not a cartridge archive")
    with archive.open(_MANIFEST_NAME) as stream:
        document = json.loads(stream.read(_MAX_MANIFEST_BYTES))
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _refused(path, f"its {_MANIFEST_NAME} is not that of a cartridge archive")
    if (version := document.get("version")) != VERSION:
        problem = f"it has version {version!r} of the format, and this vconsole reads version {VERSION}"
        raise _refused(path, problem, "Upgrade vconsole.")
    for field in Manifest._fields:
        if not (isinstance(document.get(field), str) and document[field]):
            raise _refused(path, f"its {_MANIFEST_NAME} gives no {field}")
    return Manifest(*(document[field] for field in Manifest._fields))


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as archive:
        return _manifest_of(archive, path)


def _checked_entries(archive: zipfile.ZipFile, path: Path, main: str) -> dict[str, zipfile.ZipInfo]:
    entries = [
        entry
        for entry in archive.infolist()
        if entry.filename.startswith(_FILES_PREFIX) and not entry.is_dir()
    ]
    if len(entries) > MAX_FILES:
        raise _refused(path, f"it holds {len(entries):,} files, and the limit is {MAX_FILES:,}")
    # The declared sizes can be trusted, because zipfile never reads past them.
    if (size := sum(entry.file_size for entry in entries)) > MAX_BYTES:
        raise _refused(path, f"it unpacks to {size >> 20:,} MiB, and the limit is {MAX_BYTES >> 20} MiB")
    names = [entry.filename.removeprefix(_FILES_PREFIX) for entry in entries]
    if problem := _problem_with(names):
        raise _refused(path, problem)
    if main not in names or "/" in main or not main.lower().endswith(".py"):
        raise _refused(path, f"its main program, {main!r}, is not a .py file at the top of {_FILES_PREFIX}")
    return dict(zip(names, entries, strict=True))


def unpack(path: Path) -> Unpacked:
    """Unpack to a folder that lasts as long as this process. Only plain files are made, never links."""
    with _opened(path) as archive:
        status = path.stat()
        identity = _FileIdentity(path, status.st_mtime_ns, status.st_size)
        if identity not in _unpacked:
            manifest = _manifest_of(archive, path)
            entries = _checked_entries(archive, path, manifest.main)
            folder = Path(tempfile.mkdtemp(prefix="vcart-")).resolve()
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            for name, entry in entries.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as source, open(folder / name, "xb") as target:
                    shutil.copyfileobj(source, target)
            _unpacked[identity] = Unpacked(manifest, folder)
    return _unpacked[identity]
