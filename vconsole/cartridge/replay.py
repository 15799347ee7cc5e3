"""Start a cartridge as a recording says, and check that it gives the recorded pictures."""

import codecs
import zlib

import numpy as np

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.loader import power_on
from vconsole.cartridge.locate import Cartridge, CartridgeLike
from vconsole.cartridge.pictures import Picture
from vconsole.cartridge.program import CartridgeProgram
from vconsole.cartridge.recording import Recording, Start
from vconsole.hardware import PROFILES, Profile


def checksum(picture: Picture) -> int:
    return zlib.crc32(np.ascontiguousarray(picture).data)


def _source_digest(cartridge: Cartridge) -> str:
    import hashlib

    # A byte-order mark and Windows line endings do not make it another cartridge.
    source = cartridge.main.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return hashlib.sha256(source).hexdigest()


def _is_built_in(profile: Profile) -> bool:
    built_in = PROFILES.get(profile.name.lower())
    return built_in is not None and profile in (built_in, built_in.expand())


def start_of(program: CartridgeProgram, seed: int, sram: bytes) -> Start:
    """What a recording of this program must say about its start."""
    console = program.console
    return Start(
        id=program.header.id,
        title=program.header.title,
        source=_source_digest(program.cartridge),
        profile=console.profile.name.lower(),
        expanded=console.expanded,
        seed=seed,
        sram=sram,
        custom_profile=not _is_built_in(console.profile),
    )


def power_on_as_recorded(cartridge: CartridgeLike, recording: Recording) -> CartridgeProgram:
    start = recording.start
    # A file holds only a profile's name, so a custom profile has to come from the cartridge again.
    profile = None if start.custom_profile else start.profile
    program = power_on(cartridge, profile=profile, expanded=start.expanded, seed=start.seed, sram=start.sram)
    if program.header.id != start.id and _source_digest(program.cartridge) != start.source:
        raise CartridgeError(
            f"{recording.path} is a recording of the cartridge {start.id!r}, not of {program.header.id!r}.",
            f"Replay it with that cartridge. If this is the same game renamed, give it ID = {start.id!r}.",
        )
    if (name := program.console.profile.name.lower()) != start.profile:
        raise CartridgeError(
            f"{recording.path} was recorded on the custom profile {start.profile!r}, "
            f"but the cartridge's PROFILE is now {name!r}.",
            "Give the cartridge that PROFILE again, or make a new recording.",
        )
    return program


def desync_error(recording: Recording, cartridge: Cartridge, step: int) -> CartridgeError:
    """The report for a replay whose picture first differed at `step`, counted from 1."""
    if _source_digest(cartridge) != recording.start.source:
        remedy = f"{cartridge.main.name} has changed since then. Go back to that version, or record again."
    else:
        remedy = (
            "Either a module or an asset has changed since then, or the game depends on something besides "
            "its seed, save and input, such as the time of day."
        )
    return CartridgeError(f"The replay no longer matches {recording.path} from frame {step}.", remedy)
