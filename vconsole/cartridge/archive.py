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

FORMAT, VERSION = "vconsole-cart", 1
MOST_FILES, MOST_BYTES = 20_000, 512 << 20
_MOST_FOLDERS_DEEP, _MOST_MANIFEST_BYTES, _MOST_INDEX_BYTES = 32, 64 << 10, 8 << 20
_MANIFEST, _FILES = "vcart.json", "files/"
_GET_ANOTHER = 'Get another copy, or make it again with "vconsole package --format cart".'
# What Windows would refuse, or take for a drive, a device or another name.
_UNSAFE_PART = re.compile(
    r'^$|[\x00-\x1f\\:*?"<>|\ud800-\udfff]|[. ]$'
    r"|^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)",
    re.IGNORECASE,
)

_unpacked: dict[tuple[Path, int, int], tuple["Manifest", Path]] = {}


class Manifest(NamedTuple):
    """What can be known of an archive without unpacking it."""

    name: str  # the cartridge's own, so that renaming the archive keeps its saves
    main: str
    title: str
    profile: str


def _problem_with(names: Iterable[str]) -> str | None:
    seen: dict[str, str] = {}
    folders: set[str] = set()
    for name in names:
        parts = name.split("/")
        if len(parts) > _MOST_FOLDERS_DEEP:
            return f"{name[:80]!r} is more than {_MOST_FOLDERS_DEEP} folders deep"
        if any(_UNSAFE_PART.search(part) for part in parts):
            return f"the name {name[:200]!r} is not safe on every system"
        folded = unicodedata.normalize("NFC", name).lower()
        if folded in seen:
            return f"{seen[folded]!r} and {name!r} are one file on some systems"
        seen[folded] = name
        folders.update(folded.rsplit("/", up)[0] for up in range(1, len(parts)))
        if len(folders) > MOST_FILES:
            return f"it has more than {MOST_FILES:,} folders"
    return next((f"{seen[both]!r} is both a file and a folder" for both in folders & set(seen)), None)


def write_archive(path: Path, manifest: Manifest, files: Mapping[str, Path]) -> None:
    """`files` goes from names in the archive to files on disk. The same files give the same bytes."""
    if problem := _problem_with(files):
        raise CartridgeError(f"Cannot make an archive: {problem}.", "Rename that file, or move it away.")
    described = {
        "format": FORMAT,
        "version": VERSION,
        **manifest._replace(title=manifest.title[:999])._asdict(),
    }
    with atomic_file(path) as stream, zipfile.ZipFile(stream, "w") as archive:

        def add(name: str, data: bytes) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)

        add(_MANIFEST, json.dumps(described, indent=2).encode())
        for name in sorted(files):
            add(_FILES + name, files[name].read_bytes())


def _refused(path: Path, problem: str, remedy: str = _GET_ANOTHER) -> CartridgeError:
    return CartridgeError(f"Cannot open {path}: {problem}.", remedy)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with open(path, "rb") as stream:
            # zipfile reads the whole index before anything in it can be counted, so its size comes first.
            stream.seek(max(0, os.fstat(stream.fileno()).st_size - 66_000))
            tail = stream.read()
            end = tail.rindex(b"PK\5\6")
            is_zip64 = tail[end - 20 : end - 16] == b"PK\6\7"
            if is_zip64 or struct.unpack_from("<I", tail, end + 12)[0] > _MOST_INDEX_BYTES:
                raise _refused(
                    path, f"it is past the limit of {MOST_FILES:,} files and {MOST_BYTES >> 20} MiB"
                )
            with zipfile.ZipFile(stream) as archive:
                # The other methods can fill the memory in a single read.
                if any(entry.compress_type not in (0, zipfile.ZIP_DEFLATED) for entry in archive.infolist()):
                    raise _refused(path, "it is compressed by a method other than deflate")
                yield archive
    except OSError as error:
        remedy = "Check that it is whole, that you may read it, and that the temporary folder has room."
        raise _refused(path, error.strerror or str(error), remedy) from error
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, RuntimeError) as error:
        raise _refused(path, "it is damaged, or not a cartridge archive") from error


def _manifest_of(archive: zipfile.ZipFile, path: Path) -> Manifest:
    if _MANIFEST not in archive.namelist():
        raise _refused(path, f"it has no {_MANIFEST}, so it is not a cartridge archive")
    with archive.open(_MANIFEST) as stream:
        described = json.loads(stream.read(_MOST_MANIFEST_BYTES))
    if not isinstance(described, dict) or described.get("format") != FORMAT:
        raise _refused(path, f"its {_MANIFEST} is not that of a cartridge archive")
    if (version := described.get("version")) != VERSION:
        problem = f"it has version {version!r} of the format, and this vconsole reads version {VERSION}"
        raise _refused(path, problem, "Upgrade vconsole.")
    for field in Manifest._fields:
        if not (isinstance(described.get(field), str) and described[field]):
            raise _refused(path, f"its {_MANIFEST} gives no {field}")
    return Manifest(*(described[field] for field in Manifest._fields))


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as archive:
        return _manifest_of(archive, path)


def _checked_entries(archive: zipfile.ZipFile, path: Path, main: str) -> dict[str, zipfile.ZipInfo]:
    entries = [
        entry for entry in archive.infolist() if entry.filename.startswith(_FILES) and not entry.is_dir()
    ]
    if len(entries) > MOST_FILES:
        raise _refused(path, f"it holds {len(entries):,} files, and the limit is {MOST_FILES:,}")
    # zipfile never gives more of a file than the size that it claims.
    if (size := sum(entry.file_size for entry in entries)) > MOST_BYTES:
        raise _refused(path, f"it unpacks to {size >> 20:,} MiB, and the limit is {MOST_BYTES >> 20} MiB")
    names = [entry.filename.removeprefix(_FILES) for entry in entries]
    if problem := _problem_with(names):
        raise _refused(path, problem)
    if main not in names or "/" in main or not main.lower().endswith(".py"):
        raise _refused(path, f"its main program, {main!r}, is not a .py file at the top of {_FILES}")
    return dict(zip(names, entries, strict=True))


def unpack(path: Path) -> tuple[Manifest, Path]:
    """Unpack to a folder that lasts as long as this process. Only plain files are made, never links."""
    with _opened(path) as archive:
        status = path.stat()
        edition = (path, status.st_mtime_ns, status.st_size)
        if edition not in _unpacked:
            manifest = _manifest_of(archive, path)
            entries = _checked_entries(archive, path, manifest.main)
            folder = Path(tempfile.mkdtemp(prefix="vcart-")).resolve()
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            for name, entry in entries.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as source, open(folder / name, "xb") as target:
                    shutil.copyfileobj(source, target)
            _unpacked[edition] = manifest, folder
    return _unpacked[edition]
