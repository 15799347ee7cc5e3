"""Chooses the cells that each slice keeps in VRAM as its layer scrolls."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto

from bios.submit.checks import limit_error
from bios.submit.tiles.cells import (
    CellBox,
    CellSelection,
    CellSpans,
    select_by_line,
    select_spans,
    spans_of,
    visible_box,
    whole_box,
)
from bios.submit.tiles.content import SliceContent, read_content
from bios.submit.tiles.layout import HardwareLayer, LayerLayout, MapSlice, SliceKey
from bios.submit.tiles.patterns import PatternCache
from bios.submit.tiles.source import TileSource
from vconsole.hardware.api import HardwareLimitError, LineTable, Profile, read_only_data

_MAX_WHOLE_MAP_CELLS = 4096


class Residency(Enum):
    """How much of each layer is kept in VRAM. Less is tried when more does not fit."""

    WHOLE = auto()
    """All of a small map, so that a cartridge's own scroll writes find it there."""
    BOTH_VIEWS = auto()
    """This frame's view and the last one's, so that the scroll can be eased."""
    VIEW = auto()
    """Only what this frame shows."""


@read_only_data
class MapStream:
    """What one slice has in VRAM for one frame."""

    part: MapSlice
    source: TileSource
    content: SliceContent
    box: CellBox | None
    """The cells in view, or None if the whole map is held."""
    snaps: bool
    """Whether the layer must jump to its new scroll, because the cells on the way there are not held."""


MapStreams = Mapping[SliceKey, MapStream]


class Streamer:
    """Streams the tile layers of one console."""

    def __init__(self, profile: Profile, user_hdma: Mapping[str, LineTable]) -> None:
        self._profile = profile
        self._user_hdma = user_hdma
        self._patterns = PatternCache(profile)

    def stream(
        self,
        layout: LayerLayout,
        sources: Mapping[str, TileSource],
        residency: Residency,
        before: MapStreams,
        shown: MapStreams,
    ) -> MapStreams:
        """Choose and read each slice's cells. Layers ease from `shown`, and reuse parts of `before`."""
        streams = {}
        for hardware in layout.hardware_layers:
            for part in hardware.slices:
                key = part.key
                # A band that is new eases from where its layer was.
                earlier = shown.get(key) or shown.get(SliceKey(key.layer, 0))
                streams[key] = self._stream(
                    hardware, part, sources[key.layer], residency, before.get(key), earlier
                )
        return streams

    def _stream(
        self,
        hardware: HardwareLayer,
        part: MapSlice,
        source: TileSource,
        residency: Residency,
        before: MapStream | None,
        shown: MapStream | None,
    ) -> MapStream:
        geometry = part.geometry
        ring = part.ring
        content = before.content if before else None
        held = content.cells if content and content.cells.ring == ring else None
        snaps = False
        if shown and (geometry.window_scroll or shown.part.geometry.window_scroll):
            # The window's edges never ease, so a background layer that stands in for it must not either.
            snaps = not self._profile.has_window and shown.source.scroll != source.scroll
            shown = None

        box = None
        if _stays_whole(part, residency):
            spans: CellSpans | None = CellSpans(range(geometry.rows), range(geometry.columns))
        elif geometry.is_unbounded:
            raise self._too_large(part, whole_box(ring))
        else:
            box = needed = visible_box(part, source, self._profile, geometry.is_transformed)
            spans = spans_of(ring, box)
            if shown and (eased := self._eased_box(part, source, box, shown)) != box:
                both = spans_of(ring, eased)
                snaps = both is None or (both != spans and residency is Residency.VIEW)
                if not snaps:
                    needed = eased
                    spans = both
            if residency is not Residency.VIEW:
                if self._user_hdma and (scrolled := self._user_hdma_box(hardware, part, source)):
                    spans = spans_of(ring, needed.joined(scrolled)) or spans
                if spans and held and held.spans and _barely_holds(held.spans, spans):
                    spans = held.spans

        cells: CellSelection | None
        if spans:
            cells = held if held and held.spans == spans else select_spans(ring, spans)
        else:
            cells = select_by_line(part, source, self._profile)
            snaps = shown is not None
        if cells is None:
            raise self._too_large(part, box or whole_box(ring))
        return MapStream(part, source, read_content(source.layer, cells, self._patterns, content), box, snaps)

    def _eased_box(self, part: MapSlice, source: TileSource, box: CellBox, shown: MapStream) -> CellBox:
        """The cells that can show at any moment between the frame on screen and this one."""
        is_transformed = part.geometry.is_transformed
        if shown.part is part and shown.box:
            return box if shown.box == box else box.joined(shown.box)
        if is_transformed != shown.part.geometry.is_transformed:
            # Easing into a transform or out of one, the layer is transformed at every moment in between.
            if part.geometry.edge is None:
                return whole_box(part.ring)
            is_transformed = True
            box = visible_box(part, source, self._profile, is_transformed)
        return box.joined(visible_box(part, shown.source, self._profile, is_transformed))

    def _user_hdma_box(self, hardware: HardwareLayer, part: MapSlice, source: TileSource) -> CellBox | None:
        """The cells that the cartridge's own HDMA scrolls into view, if it scrolls this layer."""
        tables = [self._user_hdma.get(f"{hardware.name}_{axis}") for axis in "XY"]
        if hardware.is_window or not any(tables):
            return None
        scrolled = source.apply_user_hdma(tables, self._profile.height)
        # The margin allows for a table that the cartridge renews after it has submitted.
        return visible_box(part, scrolled, self._profile, part.geometry.is_transformed).grown()

    def _too_large(self, part: MapSlice, box: CellBox) -> HardwareLimitError:
        other_remedy = (
            "give it a transform_edge"
            if part.geometry.is_unbounded
            else "keep the values of line_scroll or column_scroll closer"
        )
        return limit_error(
            self._profile,
            f"{box.right - box.left + 1}x{box.bottom - box.top + 1} cells of one map in VRAM at once",
            f"a map of {part.ring.columns}x{part.ring.rows} for it",
            [part.geometry.owner],
            f"Make the map small enough to fit whole, {other_remedy}",
        )


def _stays_whole(part: MapSlice, residency: Residency) -> bool:
    geometry = part.geometry
    if geometry.rows > part.ring.rows or geometry.columns > part.ring.columns:
        return False
    is_small = geometry.rows * geometry.columns <= _MAX_WHOLE_MAP_CELLS
    return (is_small and residency is Residency.WHOLE) or geometry.is_unbounded


def _barely_holds(held: CellSpans, needed: CellSpans) -> bool:
    """Whether `held` is `needed` with at most one more cell on each side.

    A cell that has just left the view is then kept until another comes in, which halves the re-reading.
    """
    return held == needed or (
        0 <= needed.rows.start - held.rows.start <= 1
        and 0 <= held.rows.stop - needed.rows.stop <= 1
        and 0 <= needed.columns.start - held.columns.start <= 1
        and 0 <= held.columns.stop - needed.columns.stop <= 1
    )
