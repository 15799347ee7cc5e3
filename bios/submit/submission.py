"""A frame as the state that the hardware should be put in. Making one changes nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from bios.scene.atlas import Atlas
from bios.scene.layers import Frame, SpriteLayer, TileLayer
from bios.scene.sprite import Sprite
from bios.submit.checks import check_keys, check_unique, limit_error
from bios.submit.layer_registers import Values, add_placements, mixing, settings
from bios.submit.sprites.sprite_entries import Packer
from bios.submit.sprites.sprite_table import SpriteTable
from bios.submit.tags import NO_TAGS, Tags
from bios.submit.tiles.layout import Unit, carry_over, lay_out
from bios.submit.tiles.patterns import Looks
from bios.submit.tiles.source import TileSource
from bios.submit.tiles.vram_plan import EMPTY_PLAN, VramPlan, plan_vram
from vconsole.hardware.api import SPRITE_PLANES, Color, LineTable, Profile, Symbols, parse_color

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

    def __init__(
        self, profile: Profile, source: Callable[[Atlas, str], int], own_tables: Mapping[str, LineTable]
    ) -> None:
        self._own_tables = own_tables
        self._profile, self._source, self._looks = profile, source, Looks(profile)
        self._raw_color = lru_cache(64)(profile.color.encode)
        # Each of these is some input, and what came of it. Moving things about changes none of them.
        self._order: tuple[object, list[int], list[str]] = (None, [], [])
        self._layout: tuple[object, list[Unit]] = (None, [])
        self._settings: tuple[object, Values, dict[int, str]] = (None, {}, {})
        self._last_backdrop: tuple[object, int] = (None, 0)

    def translate(
        self, frame: Frame, layers: Sequence[Any], before: Submission, shown: Submission
    ) -> Submission:
        """The state for `frame`, with `layers` in place of its own, keeping what it can of `before`.

        It eases from `shown`, which differs from `before` if that was replaced before it reached the screen.
        """
        profile, programs = self._profile, _Programs()
        keys, layers = self._sorted(layers)
        planes, sources, forms = [], {}, []
        for layer in layers:
            if isinstance(layer, SpriteLayer):
                planes.append(layer)
            else:
                sources[layer.key] = source = TileSource(layer, profile)
                forms.append((layer.key, source.form))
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
        if forms == self._layout[0]:
            units = carry_over(self._layout[1], sources)
        else:
            self._layout = forms, (units := lay_out(profile, list(sources.values())))
        for unit in units if self._own_tables else ():
            tables = [self._own_tables.get(f"{unit.name}_{axis}") for axis in "XY"]
            for piece in unit.pieces if any(tables) and unit.name != "WIN" else ():
                piece.source.sway(tables, profile.height)
        vram = plan_vram(profile, units, sprites.palettes, self._looks, before.vram, shown.vram)

        snapping, solid, mixed = [], [], {}
        for (key, _), stream in vram.streams.items():
            solid.append(stream.content.solid_zero)
            if stream.snaps:
                snapping.append(key)
        tags = shown.layer_tags.renewed(keys, snapping)
        for depth, layer in enumerate(layers):
            fx = programs.add(layer) if layer.effects or layer.regions else 0
            mixed[layer.key] = mixing(layer, depth, tags.numbers[depth], fx)
        if (forms, mixed, solid) != self._settings[0]:
            layer_keys = dict(zip(tags.numbers, keys, strict=True))
            self._settings = (forms, mixed, solid), settings(profile, planes, units, mixed, solid), layer_keys
        _, registers, layer_keys = self._settings
        registers = {"BACKDROP": self._backdrop(frame.backdrop), **registers}
        if frame.effects or frame.regions:
            registers["FRAME_FX"] = programs.add(frame)
        add_placements(registers, profile, planes, units)

        slots = vram.sprite_palettes
        packer = tuple.__new__(Packer, (self._source, lambda palette: slots[palette, None], programs.add))
        oam, sprite_keys, anchors = sprites.pack(packer)
        symbols = Symbols(sprite_keys, layer_keys, vram.palette_owners, vram.vram_owners, anchors)
        return tuple.__new__(Submission, (registers, vram, oam, programs.slots, symbols, sprites.tags, tags))

    def _sorted(self, layers: Sequence[Any]) -> tuple[list[str], list[SpriteLayer | TileLayer]]:
        """The keys and the layers, back to front."""
        named = [(layer.key, layer.z) for layer in layers]
        if named != self._order[0]:
            check_keys([key for key, _ in named], "layer")
            check_unique(
                [z for _, z in named], "layer z", "give each layer its own, higher for those in front"
            )
            for key, z in named:
                if math.isnan(z):
                    raise ValueError(f"layer {key!r}: z is NaN; give a number")
            order = sorted(range(len(named)), key=lambda index: named[index][1])
            self._order = named, order, [named[index][0] for index in order]
        return self._order[2], [layers[index] for index in self._order[1]]

    def _backdrop(self, color: Color) -> int:
        if color is not self._last_backdrop[0] or type(color) not in (str, tuple):
            self._last_backdrop = color, self._raw_color(parse_color(color))
        return self._last_backdrop[1]


class _Programs:
    """The FX slots of one submission."""

    def __init__(self) -> None:
        self.slots: dict[int, Any] = {}

    def add(self, carrier: Sprite | SpriteLayer | TileLayer | Frame) -> int:
        """The slot for the effects of a carrier that has some."""
        from bios.submit.effects.compile import compile_frame, compile_layer, compile_sprite

        slot = FIRST_FX_SLOT + len(self.slots)
        if isinstance(carrier, Sprite):
            self.slots[slot] = compile_sprite(carrier)
        else:
            self.slots[slot] = (
                compile_frame(carrier) if isinstance(carrier, Frame) else compile_layer(carrier)
            )
        return slot
