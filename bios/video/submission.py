"""A frame as the state that the hardware should be put in. Making one changes nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from bios.video.atlas import Atlas
from bios.video.checks import check_keys, check_unique, limit_error
from bios.video.layer_registers import Values, mixing, plane_values, unit_values
from bios.video.layers import Frame, SpriteLayer, TileLayer
from bios.video.palette import parse_color
from bios.video.sprite import Sprite
from bios.video.sprite_entries import Packer
from bios.video.sprite_table import SpriteTable
from bios.video.tags import NO_TAGS, Tags
from bios.video.tile_layout import lay_out
from bios.video.tile_looks import Looks
from bios.video.tile_maps import stream_key
from bios.video.tile_source import TileSource
from bios.video.vram_plan import EMPTY_PLAN, VramPlan, plan_vram
from vconsole.hardware import Profile
from vconsole.hardware.debug_port import Symbols
from vconsole.hardware.profile import SPRITE_PLANES

FIRST_FX_SLOT = 256
"""Lower slots are left to the cartridge."""


class Submission(NamedTuple):
    """`registers` holds a number, or an array for HDMA, for each register that the frame uses."""

    registers: Values
    vram: VramPlan
    oam: bytes
    programs: Mapping[int, Any]
    symbols: Symbols
    sprite_tags: Tags
    layer_tags: Tags


NOTHING = Submission({}, EMPTY_PLAN, b"", {}, Symbols(), NO_TAGS, NO_TAGS)


class Translator:
    """Turns frames into submissions."""

    def __init__(self, profile: Profile, source: Callable[[Atlas, str], int]) -> None:
        self._profile, self._source, self._looks = profile, source, Looks(profile)
        self._raw_color = lru_cache(64)(profile.color.encode)

    def translate(
        self, frame: Frame, layers: Sequence[Any], before: Submission, shown: Submission
    ) -> Submission:
        """The state for `frame`, with `layers` in place of its own, keeping what it can of `before`.

        It eases from `shown`, which differs from `before` if that was replaced before it reached the screen.
        """
        profile, programs = self._profile, _Programs()
        layers = _sorted(layers)
        planes = [layer for layer in layers if isinstance(layer, SpriteLayer)]
        if len(planes) > SPRITE_PLANES:
            holders = [f"layer {layer.key!r}" for layer in planes]
            # Expanding does not help here, so the message must not offer it.
            raise limit_error(
                profile.expand(),
                f"{len(planes)} sprite layers",
                str(SPRITE_PLANES),
                holders,
                "Merge some, and use z",
            )
        sprites = SpriteTable(profile, planes, shown.sprite_tags)
        units = lay_out(
            profile, [TileSource(layer, profile) for layer in layers if isinstance(layer, TileLayer)]
        )
        vram = plan_vram(profile, units, sprites.palettes, self._looks, before.vram, shown.vram)

        snapping = {key for (key, _), stream in vram.streams.items() if stream.snaps}
        tags = shown.layer_tags.renewed([layer.key for layer in layers], snapping)
        numbers = tags.numbers
        mixed = {
            layer.key: mixing(layer, depth, numbers[depth], programs.add(layer))
            for depth, layer in enumerate(layers)
        }
        registers: Values = {"BACKDROP": self._raw_color(parse_color(frame.backdrop))}
        if slot := programs.add(frame):
            registers["FRAME_FX"] = slot
        for number, layer in enumerate(planes):
            registers.update(plane_values(number, layer, mixed[layer.key]))
        for unit in units:
            solid = [vram.streams[stream_key(piece)].content.solid_zero for piece in unit.pieces]
            registers.update(unit_values(profile, unit, solid, mixed))
        slots = vram.sprite_palettes
        oam, keys, anchors = sprites.pack(
            Packer(self._source, lambda palette: slots[palette, None], programs.add)
        )
        layer_keys = dict(zip(numbers, tags.keys, strict=True))
        symbols = Symbols(keys, layer_keys, vram.palette_owners, vram.vram_owners, anchors)
        return Submission(registers, vram, oam, programs.slots, symbols, sprites.tags, tags)


class _Programs:
    """The FX slots of one submission."""

    def __init__(self) -> None:
        self.slots: dict[int, Any] = {}

    def add(self, carrier: Sprite | SpriteLayer | TileLayer | Frame) -> int:
        """The slot for a carrier's effects, or 0 if it has none."""
        if not (carrier.effects or carrier.regions):
            return 0
        from bios.effects.compile import compile_frame, compile_layer, compile_sprite

        slot = FIRST_FX_SLOT + len(self.slots)
        if isinstance(carrier, Sprite):
            self.slots[slot] = compile_sprite(carrier)
        else:
            self.slots[slot] = (
                compile_frame(carrier) if isinstance(carrier, Frame) else compile_layer(carrier)
            )
        return slot


def _sorted(layers: Sequence[SpriteLayer | TileLayer]) -> list[SpriteLayer | TileLayer]:
    check_keys([layer.key for layer in layers], "layer")
    check_unique(
        [layer.z for layer in layers], "layer z", "give each layer its own, higher for those in front"
    )
    for layer in layers:
        if math.isnan(layer.z):
            raise ValueError(f"layer {layer.key!r}: z is NaN; give a number")
    return sorted(layers, key=lambda layer: layer.z)
