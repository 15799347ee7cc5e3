"""The replay file: a line of JSON that says how the console was started, then a line for each step."""

import os
import re
import zlib
from array import array
from collections.abc import Iterator
from typing import Any, NamedTuple

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.files import write_atomically
from vconsole.hardware import PROFILES
from vconsole.hardware.register_map.addresses import SRAM_BYTES

Pads = tuple[int, int]

FORMAT = "vconsole-replay"
VERSION = 1
MOST_FILE_BYTES = 128 << 20  # over a day of play
_MOST_HEADER_BYTES = 1 << 20
_UNCHECKED = -1
_STEP = rb"\s*([0-9a-f]{4})\s+([0-9a-f]{4})(?:\s+([0-9a-f]{8}))?\s*"


class Start(NamedTuple):
    """Everything but the buttons that decides what a run shows."""

    id: str
    title: str
    source: str  # a digest of the main file
    profile: str
    expanded: bool
    seed: int
    sram: bytes


class InputLog:
    """Both pads at every step, and where known a checksum of the picture that the step gave."""

    def __init__(self) -> None:
        self._pads = array("L")
        self._checksums = array("q")

    def __len__(self) -> int:
        return len(self._pads)

    def __getitem__(self, index: int) -> Pads:
        both = self._pads[index]
        return both & 0xFFFF, both >> 16

    def __iter__(self) -> Iterator[Pads]:
        return (self[index] for index in range(len(self)))

    def append(self, pads: Pads, checksum: int = _UNCHECKED) -> None:
        self._pads.append(int(pads[0]) | int(pads[1]) << 16)
        self._checksums.append(checksum)

    def checksum(self, index: int) -> int | None:
        return None if self._checksums[index] == _UNCHECKED else self._checksums[index]

    def set_checksum(self, index: int, checksum: int) -> None:
        self._checksums[index] = checksum

    def forget_checksums(self) -> None:
        self._checksums = array("q", [_UNCHECKED]) * len(self)

    def truncate(self, steps: int) -> None:
        del self._pads[steps:], self._checksums[steps:]


class Recording(NamedTuple):
    path: str
    start: Start
    inputs: InputLog


class RecordingWriter:
    """Appends unbuffered, and a step's buttons before it runs, so a crash or a kill loses nothing."""

    def __init__(self, path: str | os.PathLike[str], start: Start, inputs: InputLog) -> None:
        import base64
        import json

        sram = base64.b64encode(zlib.compress(start.sram)).decode()
        header = json.dumps({"format": FORMAT, "version": VERSION, **start._asdict(), "sram": sram})
        steps = (_pads_text(pads) + _checksum_text(inputs.checksum(n)) for n, pads in enumerate(inputs))
        write_atomically(path, header.encode() + b"".join(steps))
        self._file = open(path, "ab", buffering=0)  # noqa: SIM115

    def write_pads(self, pads: Pads) -> None:
        self._file.write(_pads_text(pads))

    def write_checksum(self, checksum: int) -> None:
        self._file.write(_checksum_text(checksum))

    def close(self) -> None:
        self._file.close()


def _pads_text(pads: Pads) -> bytes:
    return b"\n%04x %04x" % pads


def _checksum_text(checksum: int | None) -> bytes:
    return b"" if checksum is None else b" %08x" % checksum


def read_recording(path: str | os.PathLike[str]) -> Recording:
    """Read a replay file. A last line that was cut short is dropped."""
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            data = file.read(MOST_FILE_BYTES + 1)
    except OSError as error:
        cause = f"Cannot read the recording {name}: {error.strerror}."
        raise CartridgeError(cause, "Name a file that --record wrote.") from error
    if len(data) > MOST_FILE_BYTES:
        raise _unusable(name, f"it is larger than {MOST_FILE_BYTES >> 20} MiB")
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    header, *lines = data.removeprefix(b"\xef\xbb\xbf").strip().splitlines() or [b""]
    start = _read_start(name, header)
    inputs = InputLog()
    step = re.compile(_STEP, re.IGNORECASE)
    for number, line in enumerate(lines, start=2):
        if match := step.fullmatch(line):
            inputs.append(
                (int(match[1], 16), int(match[2], 16)), int(match[3], 16) if match[3] else _UNCHECKED
            )
        elif line.strip() and number <= len(lines):
            raise _unusable(name, f"line {number} is not two pads and a checksum")
    return Recording(name, start, inputs)


def _read_start(name: str, line: bytes) -> Start:
    import base64
    import json

    try:
        header: Any = json.loads(line[:_MOST_HEADER_BYTES])
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _unusable(name, "it does not start with a recording's header")
    if header.get("version") != VERSION:
        raise CartridgeError(
            f"The recording {name} has version {header.get('version')}; this vconsole reads {VERSION}.",
            "Upgrade vconsole to play it.",
        )
    for field, kind in {**Start.__annotations__, "sram": str}.items():
        if type(header.get(field)) is not kind:
            raise _unusable(name, f'"{field}" is missing from its header, or of the wrong type')
    if header["profile"] not in PROFILES:
        raise _unusable(name, f"there is no profile {header['profile']!r}")
    try:
        header["sram"] = zlib.decompressobj().decompress(base64.b64decode(header["sram"]), SRAM_BYTES + 1)
    except (ValueError, zlib.error):
        header["sram"] = b""
    if len(header["sram"]) != SRAM_BYTES:
        raise _unusable(name, "its starting save is damaged")
    return Start(*(header[field] for field in Start._fields))


def _unusable(name: str, reason: str) -> CartridgeError:
    return CartridgeError(
        f"Cannot replay {name}: {reason}.", "Name a file that --record wrote, or record it again."
    )
