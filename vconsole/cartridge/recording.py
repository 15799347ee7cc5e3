"""The replay file: a line of JSON that says how the console was started, then a line for each step."""

import base64
import json
import os
import re
import zlib
from array import array
from collections.abc import Iterator
from typing import Any, NamedTuple

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.files import write_atomically
from vconsole.hardware import PROFILES, StepInput
from vconsole.hardware.register_map.addresses import SRAM_BYTES
from vconsole.hardware.registers.pointer import PointerState

Pads = tuple[int, int]

FORMAT = "vconsole-replay"
PADS_VERSION = 1
DEVICES_VERSION = 2
"""This adds the pointer and typing. A file has it only if some step needs it."""
MAX_FILE_BYTES = 128 << 20  # This is over a day of play.
_MAX_HEADER_BYTES = 1 << 20
_NO_CHECKSUM = -1
_LINE_BREAK = re.compile(r"\r\n?|\n")
_STEP_LINE = re.compile(
    r"""\s* (?P<first>[0-9a-fA-F]{4}) \s+ (?P<second>[0-9a-fA-F]{4})
    (?: \s+ \[ (?P<pointer>-?\d{1,5},-?\d{1,5},[0-7],-?\d{1,5}) \] )?
    (?: \s+ (?P<text>"(?: [^"\\\x00-\x1f] | \\["\\/bfnrt] | \\u[0-9a-fA-F]{4} )*+") )?
    (?: \s+ (?P<checksum>[0-9a-fA-F]{8}) )? \s*""",
    re.VERBOSE,
)


class Start(NamedTuple):
    """Everything but the input that decides what a run shows."""

    id: str
    title: str
    source: str
    """A digest of the cartridge's main file."""
    profile: str
    expanded: bool
    seed: int
    sram: bytes
    custom_profile: bool = False
    """Whether `profile` names the cartridge's own. Its name may also be that of a built-in profile."""


class InputLog:
    """The input of every step, and a checksum of the step's picture where that is known.

    Indexing and iterating give the pads alone. To run a step again, use `step_input`.
    """

    def __init__(self) -> None:
        self._pads = array("L")
        self._checksums = array("q")
        self._device_steps: dict[int, StepInput] = {}
        """The whole input of those steps that have a pointer or typing."""

    def __len__(self) -> int:
        return len(self._pads)

    def __getitem__(self, index: int) -> Pads:
        both = self._pads[index]
        return both & 0xFFFF, both >> 16

    def __iter__(self) -> Iterator[Pads]:
        return (self[index] for index in range(len(self)))

    def append(self, pads: Pads, checksum: int = _NO_CHECKSUM) -> None:
        self._pads.append(int(pads[0]) | int(pads[1]) << 16)
        self._checksums.append(checksum)

    def append_input(self, given: StepInput, checksum: int = _NO_CHECKSUM) -> None:
        if given.pointer or given.text:
            self._device_steps[len(self)] = given
        self.append(given.buttons, checksum)

    def step_input(self, index: int) -> StepInput:
        """A step's whole input, for `console.step(1, *log.step_input(index))`."""
        return self._device_steps.get(index) or StepInput(self[index])

    @property
    def version(self) -> int:
        """The oldest version of the file that can hold this input."""
        return DEVICES_VERSION if self._device_steps else PADS_VERSION

    def checksum(self, index: int) -> int | None:
        return None if self._checksums[index] == _NO_CHECKSUM else self._checksums[index]

    def set_checksum(self, index: int, checksum: int) -> None:
        self._checksums[index] = checksum

    def forget_checksums(self) -> None:
        self._checksums = array("q", [_NO_CHECKSUM]) * len(self)

    def truncate(self, steps: int) -> None:
        del self._pads[steps:], self._checksums[steps:]
        self._device_steps = {index: given for index, given in self._device_steps.items() if index < steps}


class Recording(NamedTuple):
    path: str
    start: Start
    inputs: InputLog


class RecordingWriter:
    """Writes each step's input unbuffered and before the step runs, so a crash or a kill loses nothing."""

    def __init__(self, path: str | os.PathLike[str], start: Start, inputs: InputLog) -> None:
        self.start = start
        self.version = inputs.version
        sram = base64.b64encode(zlib.compress(start.sram)).decode()
        header = {"format": FORMAT, "version": self.version, **start._asdict(), "sram": sram}
        if not start.custom_profile:
            del header["custom_profile"]
        steps = (
            _input_text(inputs.step_input(n)) + _checksum_text(inputs.checksum(n)) for n in range(len(inputs))
        )
        write_atomically(path, json.dumps(header).encode() + b"".join(steps))
        self._file = open(path, "ab", buffering=0)  # noqa: SIM115

    def write_input(self, given: StepInput) -> None:
        self._file.write(_input_text(given))

    def write_checksum(self, checksum: int) -> None:
        self._file.write(_checksum_text(checksum))

    def close(self) -> None:
        self._file.close()


def _input_text(given: StepInput) -> bytes:
    text = b"\n%04x %04x" % given.buttons
    if given.pointer:
        text += b" [%d,%d,%d,%d]" % given.pointer
    if given.text:
        text += b" " + json.dumps(given.text).encode()
    return text


def _checksum_text(checksum: int | None) -> bytes:
    return b"" if checksum is None else b" %08x" % checksum


def read_recording(path: str | os.PathLike[str]) -> Recording:
    """Read a replay file. A last line that was cut short is dropped."""
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        cause = f"Cannot read the recording {name}: {error.strerror}."
        raise CartridgeError(cause, "Name a file that --record wrote.") from error
    if len(data) > MAX_FILE_BYTES:
        raise _unusable(name, f"it is larger than {MAX_FILE_BYTES >> 20} MiB")
    # The file starts as JSON, so it may be in any encoding that `json.loads` accepts.
    text = data.decode(json.detect_encoding(data), "replace")
    header, *lines = _LINE_BREAK.split(text.strip())
    start = _read_start(name, header)
    inputs = InputLog()
    for number, line in enumerate(lines, start=2):
        if match := _STEP_LINE.fullmatch(line):
            checksum = int(match["checksum"], 16) if match["checksum"] else _NO_CHECKSUM
            inputs.append_input(_read_input(match), checksum)
        elif line.strip() and number <= len(lines):
            raise _unusable(name, f"line {number} is not a step's input and a checksum")
    return Recording(name, start, inputs)


def _read_input(line: re.Match[str]) -> StepInput:
    return StepInput(
        buttons=(int(line["first"], 16), int(line["second"], 16)),
        pointer=PointerState(*map(int, line["pointer"].split(","))) if line["pointer"] else None,
        text=json.loads(line["text"]) if line["text"] else "",
    )


def _read_start(name: str, line: str) -> Start:
    try:
        header: Any = json.loads(line[:_MAX_HEADER_BYTES])
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _unusable(name, "it does not start with a recording's header")
    if header.get("version") not in (PADS_VERSION, DEVICES_VERSION):
        raise CartridgeError(
            f"The recording {name} has version {header.get('version')}; "
            f"this vconsole reads {PADS_VERSION} and {DEVICES_VERSION}.",
            "Upgrade vconsole to play it.",
        )
    # Older files lack this key, and only an unknown name shows that their profile is the cartridge's own.
    header.setdefault("custom_profile", str(header.get("profile")) not in PROFILES)
    for field, kind in {**Start.__annotations__, "sram": str}.items():
        if type(header.get(field)) is not kind:
            raise _unusable(name, f'"{field}" is missing from its header, or of the wrong type')
    if header["profile"] not in PROFILES and not header["custom_profile"]:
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
