"""Draws the bands that the plan mixes: each pass on an image of its own, and then the `mix` kernel."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.kernels.interface import (
    HIGHLIGHTS,
    KEEPS_LIGHT,
    LEVEL_BITS,
    NO_MATH,
    OPAQUE_ALPHA,
    SHADOWS,
    Image,
    Paint,
    PriorityBuffer,
)
from vconsole.hardware.ppu.mixing import Mixing
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.passes import LayerPass, PlanePass
from vconsole.hardware.profiles.profile import Profile
from vconsole.hardware.record.line_values import value_runs, values_by_line
from vconsole.hardware.record.oam_entry import ENTRY

_SHADOW_PALETTE = 8
"""Added to an entry's class if it uses the palette that SHADOW names."""


@cache
def attribute_colors(palette_size: int, shadow: bool) -> Image:
    """For each class of entry, a palette whose colours are its pixels' attributes."""
    classes = np.arange(2 * _SHADOW_PALETTE, dtype=np.uint32)
    colors = np.repeat(classes[:, None] & np.uint32(LEVEL_BITS | NO_MATH), 256, axis=1)
    if shadow:
        highlight = min(palette_size, 16) - 2
        kinds = np.zeros_like(colors)
        kinds[classes & LEVEL_BITS != 0] = KEEPS_LIGHT
        kinds[:, highlight] = KEEPS_LIGHT
        kinds[_SHADOW_PALETTE:, highlight] = HIGHLIGHTS
        kinds[_SHADOW_PALETTE:, highlight + 1] = SHADOWS
        colors |= kinds
    colors[:, :palette_size] |= np.uint32(OPAQUE_ALPHA)
    return colors


def entry_classes(
    entries: NDArray[np.void], palettes: int, math_palette: int, shadow_palette: int | None
) -> NDArray[np.uint8]:
    """Each entry's row of `attribute_colors`. The other arguments are those of its plane and its band."""
    chosen = entries["palette"].astype(np.int32) % palettes
    classes = np.minimum(entries["priority"], LEVEL_BITS) + NO_MATH * (chosen < math_palette)
    if shadow_palette is not None:
        classes += _SHADOW_PALETTE * (chosen == shadow_palette)
    rows: NDArray[np.uint8] = classes.astype(np.uint8)
    return rows


class _ClassifiedEntries(NamedTuple):
    """An OAM table whose entries are opaque and have their class as their palette, and the classes in it."""

    oam: bytes
    classes: set[int]


@lru_cache(4)  # The bands of a frame mostly share one table.
def _classify(oam: bytes, palettes: int, math_palette: int, shadow_palette: int | None) -> _ClassifiedEntries:
    entries = np.frombuffer(bytearray(oam), ENTRY)
    classes = entry_classes(entries, palettes, math_palette, shadow_palette)
    entries["palette"] = classes
    entries["enabled"] *= entries["alpha"] != 0
    entries["alpha"] = 255
    entries["blend"] = 0
    return _ClassifiedEntries(entries.tobytes(), set(classes.tobytes()))


@cache
def curves_of(profile: Profile) -> NDArray[np.uint8]:
    """The tables that `mix` takes. A 15-bit colour, for one, is added in steps of five bits."""
    color = profile.color
    step_of = np.abs(np.arange(256)[:, None] - np.array(color.channel_levels)).argmin(axis=1)
    shadowed, highlighted = (np.take(levels, step_of) for levels in color.shadow_and_highlight())
    level_of = np.take(color.channel_levels, np.arange(256), mode="clip")
    return np.array([step_of, level_of, shadowed, highlighted], np.uint8)


class Mixer:
    """Mixes bands of the plan that its painter has loaded."""

    def __init__(self, painter: Painter) -> None:
        self._painter = painter
        profile = painter.profile
        self._shape = profile.height, profile.width
        self._curves = curves_of(profile)
        self._images = np.empty((0, *self._shape), np.uint32)
        self._attributes = np.empty((0, *self._shape), np.uint8)
        self._images_are_clear = True
        self._attribute_image = np.empty(self._shape, np.uint32)
        self._attribute_rows = np.arange(2 * _SHADOW_PALETTE, dtype=np.int32)[None]

    def line_settings(self) -> NDArray[np.int64]:
        """For each line, the edges of both masking windows and then the fixed colour's pixel."""
        painter = self._painter
        record = painter.plan.record
        slots = painter.layout.slots
        settings = np.empty((self._shape[0], 5), np.int64)
        settings[:, :4] = np.frombuffer(values_by_line(record, slots["MASK1_LEFT"], 4), np.int64).reshape(
            -1, 4
        )
        for first, end, raw in value_runs(record, slots["FIXED_COLOR"]):
            settings[first:end, 4] = painter.pixel_of(raw, 0)
        return settings

    def draw(self, scene: Image) -> None:
        """Draw every band that mixes. `scene` holds their backdrop."""
        settings = self.line_settings()
        if not self._images_are_clear:  # The last frame was interrupted before `mix` could clear them.
            self._images[:] = self._attributes[:] = 0
        self._images_are_clear = False
        for band in self._painter.plan.bands:
            if band.composition.mixing:
                self._draw_band(scene, band, band.composition.mixing, settings)
        self._images_are_clear = True

    def _draw_band(self, scene: Image, band: Band, mixing: Mixing, settings: NDArray[np.int64]) -> None:
        if len(self._images) < len(band.passes):
            self._images = np.zeros((len(band.passes), *self._shape), np.uint32)
            self._attributes = np.zeros(self._images.shape, np.uint8)
        priorities = np.zeros(self._shape, np.uint8) if needs_priorities(self._painter, band) else None
        levels_in_use = {}
        for source in sorted({step.source for step in mixing.steps}):
            draw_pass = band.passes[source]
            image = self._images[source]
            attributes = self._attributes[source]
            if isinstance(draw_pass, LayerPass):
                levels_in_use[source] = self._draw_layer(image, attributes, priorities, band, draw_pass)
            else:
                levels_in_use[source] = self._draw_plane(image, attributes, priorities, band, draw_pass)
        steps = [step for step in mixing.steps if step.level < 0 or step.level in levels_in_use[step.source]]
        kernels.active.mix(
            scene,
            band.first,
            band.end,
            self._images[: len(band.passes)],
            self._attributes[: len(band.passes)],
            np.array(steps, np.int32),
            settings,
            self._curves,
            mixing.style,
        )

    def _draw_layer(
        self,
        image: Image,
        attributes: NDArray[np.uint8],
        priorities: PriorityBuffer | None,
        band: Band,
        layer: LayerPass,
    ) -> set[int]:
        """Returns the levels that its pixels may have."""
        painter = self._painter
        if not marks_levels(band, layer):
            painter.draw(image, priorities, band, layer.unblended())
        elif painter.map(band, layer).has_priority:
            painter.draw(image, attributes, band, layer.unblended(), marks_levels=True)
            return {0, 1}
        else:
            painter.draw(image, None, band, layer.unblended())
        return {0}

    def _draw_plane(
        self,
        image: Image,
        attributes: NDArray[np.uint8],
        priorities: PriorityBuffer | None,
        band: Band,
        plane: PlanePass,
    ) -> set[int]:
        """The attributes come from drawing the plane again, in palettes whose colours are attributes."""
        painter = self._painter
        mixing = band.composition.mixing
        assert mixing
        if plane.mixing.level_depths:
            priorities = None
        painter.draw(image, priorities, band, plane.unblended())
        classified = _classify(
            band.latch.oam, plane.style.palettes, plane.mixing.math_palette, mixing.shadow_palette
        )
        if len(classified.classes) < 2 and mixing.shadow_palette is None:
            attributes[band.lines] = min(classified.classes, default=0)
            return {kind & LEVEL_BITS for kind in classified.classes}
        colors = attribute_colors(painter.profile.palette_size, mixing.shadow_palette is not None)
        kernels.active.fill(self._attribute_image, band.first, band.end, 0)
        kernels.active.draw_sprites(
            self._attribute_image,
            priorities,
            band.first,
            band.end,
            Paint(painter.paint(band).tiles, colors, self._attribute_rows),
            classified.oam,
            band.latch.sheets,
            painter.placement(band, plane),
            band.sprites.clips,
            plane.style._replace(alpha=255, first_palette=0, palettes=len(colors)),
        )
        attributes[band.lines] = self._attribute_image[band.lines]
        return {kind & LEVEL_BITS for kind in classified.classes}


def marks_levels(band: Band, layer: LayerPass) -> bool:
    """Whether the priority of a layer's cells goes to `mix`, in place of the priority buffer."""
    mixing = band.composition.mixing
    return mixing is not None and bool(layer.mixing.level_depths or mixing.style.shadow)


def needs_priorities(painter: Painter, band: Band) -> bool:
    """Whether some layer of a mixed band is left to the PRIORITY register's rules."""
    layers = (layer for layer in band.passes if isinstance(layer, LayerPass))
    return not all(marks_levels(band, layer) for layer in layers) and painter.priority_matters(band)
