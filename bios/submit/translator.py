"""Turns a frame's layers into a `Submission`. Nothing here touches the hardware."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bios.scene.gradient import Gradient
from bios.scene.layers import Frame
from bios.scene.palette import Palette
from bios.submit.fx_programs import FxPrograms, add_program
from bios.submit.layer_registers import add_placements, layer_settings
from bios.submit.layer_stack import LayerStack
from bios.submit.line_colors import backdrop_table, place_line_colors
from bios.submit.palette_slots import PaletteUse
from bios.submit.sheets import SharedSheets
from bios.submit.sprites.entries import EntryContext
from bios.submit.sprites.table import check_capacity, pack_planes
from bios.submit.submission import Submission
from bios.submit.text.placed import PlacedText
from bios.submit.tiles.layout import lay_out
from bios.submit.tiles.pinned import read_pinned
from bios.submit.tiles.streaming import MapStreams, Residency, Streamer
from bios.submit.tiles.vram_plan import VramPlan, plan_vram
from vconsole.hardware.api import Color, HardwareLimitError, LineTable, Profile, Symbols, parse_color

_MOST_FIRST = list(Residency)


class _ResidentTiles(NamedTuple):
    vram: VramPlan
    streams: MapStreams
    residency: Residency


class Translator:
    """Translates the frames of one console. It holds only caches, which are keyed by content."""

    def __init__(self, profile: Profile, sheets: SharedSheets, user_hdma: Mapping[str, LineTable]) -> None:
        self._profile = profile
        self._sheets = sheets
        self._streamer = Streamer(profile, user_hdma)
        self._encode_color = lru_cache(64)(profile.color.encode)

    def translate(
        self, frame: Frame, stack: LayerStack, text: PlacedText, before: Submission, shown: Submission
    ) -> Submission:
        """The state for a frame whose layers, text included, are in `stack`.

        It keeps what it can of `before`, the last submission, and eases from `shown`, the one on screen. They
        differ if `before` is being replaced before it has reached the screen.
        """
        profile = self._profile
        layer_tags = shown.layer_tags.renewed([layer.key for layer in stack.layers])
        sprite_keys: list[str] = []
        palette_users: dict[Palette, str] = {}
        for plane in stack.planes:
            sprite_keys += plane.keys
            palette_users |= plane.palette_users
        sprite_tags = shown.sprite_tags.renewed(sprite_keys)
        check_capacity(profile, stack.planes)

        vram, streams, residency = self._plan_tiles(stack, palette_users, before, shown)
        if snapping := [key.layer for key, stream in streams.items() if stream.snaps]:
            layer_tags = shown.layer_tags.renewed(layer_tags.keys, snapping)

        programs: FxPrograms = {}
        settings = layer_settings(profile, stack, vram.layout, streams, layer_tags, programs, before.settings)
        registers = settings.values.copy()
        registers.put("BACKDROP", self._backdrop(frame.backdrop))
        if frame.effects or frame.regions:
            registers.numbers["FRAME_FX"] = add_program(programs, frame)
        add_placements(registers, profile, stack, vram.layout, streams)

        context = EntryContext(self._sheets, vram.palettes.sprite_slots, sprite_tags.by_key, programs)
        entries = pack_planes(stack.planes, context)
        return Submission(
            vram=vram,
            pinned=read_pinned(vram, before.vram, before.pinned) if profile.expanded else [],
            streams=streams,
            whole_maps_fit=residency is Residency.WHOLE,
            settings=settings,
            registers=registers,
            line_colors=place_line_colors(frame.line_colors, vram.palettes, profile)
            if frame.line_colors
            else {},
            oam=entries.table,
            programs=programs,
            layer_tags=layer_tags,
            sprite_tags=sprite_tags,
            text=text,
            symbols=Symbols(
                entries.keys, settings.keys_by_tag, vram.palettes.owners, vram.owners, entries.anchors
            ),
        )

    def with_new_colors(self, before: Submission) -> Submission:
        """The same frame after a palette has changed. This is `before` itself unless a slot must be split."""
        if not before.vram.palettes.is_outdated():
            return before
        users = before.vram.palettes.sprite_users
        try:
            vram = plan_vram(
                self._profile, before.vram.layout, before.streams, users, lambda use: False, before.vram
            )
        except HardwareLimitError:
            # The slot stays shared. If that matters, the next `submit` says what is short.
            return before
        return replace(
            before, vram=vram, symbols=replace(before.symbols, palette_owners=vram.palettes.owners)
        )

    def _plan_tiles(
        self, stack: LayerStack, palette_users: Mapping[Palette, str], before: Submission, shown: Submission
    ) -> _ResidentTiles:
        """Keep as much of each tile layer in VRAM as fits beside the sprites' palettes."""
        layout = before.vram.layout
        geometries = [source.geometry for source in stack.sources]
        if geometries != layout.geometries:
            layout = lay_out(self._profile, geometries)
        residencies = _MOST_FIRST
        if not before.whole_maps_fit and layout.footprint == before.vram.layout.footprint:
            residencies = _MOST_FIRST[1:]
        sources = {source.geometry.key: source for source in stack.sources}

        def sprites_skip(use: PaletteUse) -> bool:
            return all(plane.skips(use) for plane in stack.planes)

        for residency in residencies:
            try:
                streams = self._streamer.stream(layout, sources, residency, before.streams, shown.streams)
                vram = plan_vram(self._profile, layout, streams, palette_users, sprites_skip, before.vram)
                break
            except HardwareLimitError:
                if residency is residencies[-1]:
                    raise
        return _ResidentTiles(vram, streams, residency)

    def _backdrop(self, color: Color | Gradient) -> int | NDArray[np.int64]:
        if isinstance(color, Gradient):
            return backdrop_table(color, self._profile)
        try:
            return self._encode_color(color)
        except TypeError:  # A list or an array cannot be the cache's key.
            return self._encode_color(parse_color(color))
