"""Hold a run to its recording."""

import zlib

import numpy as np

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.loader import power_on
from vconsole.cartridge.locate import Cartridge, CartridgeLike
from vconsole.cartridge.pictures import Picture
from vconsole.cartridge.program import CartridgeProgram
from vconsole.cartridge.recording import Recording, Start


def checksum(picture: Picture) -> int:
    return zlib.crc32(np.ascontiguousarray(picture).data)


def _source_digest(cartridge: Cartridge) -> str:
    import hashlib

    # The same file checked out on Windows is the same cartridge.
    source = cartridge.main.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return hashlib.sha256(source).hexdigest()


def start_of(program: CartridgeProgram, seed: int, sram: bytes) -> Start:
    console, header = program.console, program.header
    source = _source_digest(program.cartridge)
    return Start(header.id, header.title, source, console.profile.name.lower(), console.expanded, seed, sram)


def power_on_as_recorded(cartridge: CartridgeLike, recording: Recording) -> CartridgeProgram:
    start = recording.start
    program = power_on(
        cartridge, profile=start.profile, expanded=start.expanded, seed=start.seed, sram=start.sram
    )
    if program.header.id != start.id and _source_digest(program.cartridge) != start.source:
        raise CartridgeError(
            f"{recording.path} is a recording of the cartridge {start.id!r}, not of {program.header.id!r}.",
            f"Replay it with that cartridge. If this is the same game renamed, give it ID = {start.id!r}.",
        )
    return program


def desync_error(recording: Recording, cartridge: Cartridge, step: int) -> CartridgeError:
    """The report for a replay whose picture first differed at `step`, counted from 1."""
    if _source_digest(cartridge) != recording.start.source:
        remedy = f"{cartridge.main.name} has changed since then. Go back to that version, or record again."
    else:
        remedy = (
            "Either a module or an asset has changed since then, or the game depends on something besides "
            "its seed, save and buttons, such as the time of day."
        )
    return CartridgeError(f"The replay no longer matches {recording.path} from frame {step}.", remedy)
