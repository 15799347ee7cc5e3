"""The `atlas` panel."""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.game_view import Screen
from vconsole.debugger.panels.base import OPAQUE, Panel, export_button, line_colors
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import ROW, Action, UiCanvas
from vconsole.debugger.ui.layout import below, clamp, split
from vconsole.debugger.ui.viewer import Viewer
from vconsole.debugger.ui.widgets import Facts, Scroller, Toolbar, legend, list_row
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.ppu.kernels.interface import Image
from vconsole.hardware.record.sheet import NO_HOLE, Sheet

_AS_USED = -2
_GREYS = -1
_MOST_RECTANGLES = 512
_SIDE = 512
_LIST_WIDTH = 132


class AtlasPanel(Panel):
    """The uploaded sheets, their holes, and the parts that sprites use."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._viewer = Viewer()
        self._list = Scroller()
        self._palette = _AS_USED
        self._users: NDArray[np.intp] = np.arange(0)

    def _sources(self) -> list[int]:
        return [source for source, sheet in enumerate(self.bench.latch.sheets) if sheet]

    def move(self, across: int, down: int) -> None:
        x, y = self.bench.choice.sheet_point
        self.bench.choice.sheet_point = x + 8 * across, y + 8 * down

    def page(self, step: int) -> None:
        choice = self.bench.choice
        sources = self._sources()
        if choice.sheet in sources:
            choice.sheet = sources[(sources.index(choice.sheet) + step) % len(sources)]

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self.bench
        choice = bench.choice
        viewer = self._viewer
        sources = self._sources()
        self._users = np.arange(0)
        if not sources:
            facts = Facts(canvas, rect)
            facts.heading("The atlas store is empty")
            facts.note("Sheets come from video.load, video.upload_atlas and console.atlases.upload.")
            return
        choice.sheet = choice.sheet if choice.sheet in sources else sources[0]
        sheet = bench.latch.sheets[choice.sheet]
        entries = bench.latch.entries
        assert sheet
        x, y = choice.sheet_point
        choice.sheet_point = clamp(x, sheet.width), clamp(y, sheet.height)
        if self.newly((choice.sheet, choice.sheet_point)):
            self._list.reveal(sources.index(choice.sheet))
            viewer.look_at(*choice.sheet_point)
        left, right = split(below(rect, rect.y + 26), min(rect.width - _LIST_WIDTH - 10, _SIDE), 10)
        in_use = np.where(entries["enabled"] != 0, entries["source"], 0)
        self._draw_list(canvas, right, sources, np.bincount(in_use, minlength=len(bench.latch.sheets)))
        users = np.flatnonzero(in_use == choice.sheet)
        rectangles = _rectangles(entries, users, sheet)
        _, firsts = np.unique(rectangles @ (1 << np.arange(4) * 16), return_index=True)
        distinct = np.sort(firsts)[:_MOST_RECTANGLES]
        area = Rect(left.topleft, (left.width, left.width))
        viewer.place(
            canvas, area, (sheet.width, sheet.height), lambda x, y: bench.go("atlas", sheet_point=(x, y))
        )
        picture_of = partial(self._picture, sheet, users[distinct], rectangles[distinct])
        canvas.picture(area.x, area.y, picture_of(viewer.part, viewer.stride), viewer.scale)
        x, y = viewer.hovered(canvas) or choice.sheet_point
        lefts, tops, widths, heights = rectangles.T
        self._users = users[(lefts <= x) & (x < lefts + widths) & (tops <= y) & (y < tops + heights)]
        with canvas.within(viewer.rect):
            for rectangle in rectangles[distinct].tolist():
                canvas.frame(viewer.on_screen(*rectangle), theme.GREEN)
            canvas.mark(viewer.on_screen(*choice.sheet_point, 1, 1))
        whole = Rect(0, 0, sheet.width, sheet.height)
        export = partial(bench.export, f"sheet-{choice.sheet}")
        self._draw_bar(Toolbar(canvas, rect.x, rect.y), len(firsts), lambda: export(picture_of(whole, 1)))
        self._describe(canvas, below(left, area.bottom + 6), sheet, x, y)

    def _draw_bar(self, bar: Toolbar, in_use: int, export: Action) -> None:
        def step_palette(step: int) -> None:
            choices = range(_AS_USED, self.profile.sprite_palettes)
            self._palette = choices[(choices.index(self._palette) + step) % len(choices)]

        name = {_AS_USED: "as used", _GREYS: "greys"}.get(self._palette, str(self._palette))
        bar.stepper("palette", name, 7, step_palette)
        self._viewer.zoom_control(bar)
        export_button(bar, export, "the whole sheet")
        bar.gap()
        used = f"{in_use:,} in use" if in_use <= _MOST_RECTANGLES else f"{_MOST_RECTANGLES} of {in_use:,}"
        legend(bar.canvas, bar.x, bar.y + 3, {used: theme.GREEN, "hole": theme.CHECKS[1]})

    def _draw_list(self, canvas: UiCanvas, rect: Rect, sources: list[int], users: NDArray[np.intp]) -> None:
        bench = self.bench
        facts = Facts(canvas, rect)
        facts.heading(decode.counted(len(sources), "sheet"))
        for row, place in self._list.rows(canvas, facts.rest, len(sources), 2 * ROW + 4):
            source = sources[row]
            sheet = bench.latch.sheets[source]
            assert sheet
            list_row(canvas, place, source == bench.choice.sheet, partial(bench.go, "atlas", sheet=source))
            name = f"{source} {decode.sheet_name(bench.record, source)}"
            canvas.text(place.x + 3, place.y + 2, name, width=place.width - 4)
            about = f"{sheet.width}x{sheet.height}" + (f", {users[source]:,} on" if users[source] else "")
            canvas.text(place.x + 3, place.y + 2 + ROW, about, theme.QUIET, width=place.width - 4)

    def _picture(
        self, sheet: Sheet, users: NDArray[np.intp], rectangles: NDArray[np.int64], part: Rect, stride: int
    ) -> Image:
        """As used, each rectangle has its sprite's palette, and the rest has the first sprite's."""
        entries = self.bench.latch.entries
        indices = sheet.array[part.top : part.bottom : stride, part.left : part.right : stride]
        greys = np.minimum(64 + np.arange(256) * 191 // max(int(indices.max()), 1), 255).astype(np.uint32)
        colors = np.vstack([line_colors(self.bench), greys * np.uint32(0x010101) | OPAQUE])
        used = [decode.sprite_palette(self.profile, entries[user]) for user in users.tolist()]
        if self._palette == _AS_USED:
            image = colors[used[0] if used else _GREYS].take(indices)
            for palette, rectangle in zip(used, rectangles.tolist(), strict=True):
                seen = Rect(rectangle).clip(part).move(-part.x, -part.y)
                if palette != used[0] and seen.width:
                    where = np.s_[
                        seen.top // stride : seen.bottom // stride, seen.left // stride : seen.right // stride
                    ]
                    image[where] = colors[palette].take(indices[where])
        else:
            first = self.profile.first_sprite_palette
            image = colors[_GREYS if self._palette == _GREYS else first + self._palette].take(indices)
        return np.where(indices.astype(np.int16) == sheet.hole, np.uint32(0), image)

    def _describe(self, canvas: UiCanvas, rect: Rect, sheet: Sheet, x: int, y: int) -> None:
        bench = self.bench
        facts = Facts(canvas, rect, 8)
        index = int(sheet.array[y, x])
        holes = "no holes" if sheet.hole == NO_HOLE else f"index {sheet.hole} is the hole"
        facts.fact("sheet", f"{bench.choice.sheet}, {sheet.width}x{sheet.height}; {holes}")
        facts.fact("pixel", f"{x},{y} of tile {y // 8 * (sheet.width // 8) + x // 8} has index {index}")
        if len(self._users):
            first = int(self._users[0])
            text = f"entry {first} {decode.sprite_key(bench.record, first) or ''}".strip()
            if len(self._users) > 1:
                text += f", and {len(self._users) - 1:,} more"
            facts.link("used by", text, partial(bench.go, "oam", entry=first))
        else:
            facts.fact("used by", "no sprite in this frame", theme.QUIET)

    def draw_on_game(self, screen: Screen) -> None:
        if len(self._users):
            for box in self.bench.band.sprites.boxes[self._users[:100]].tolist():
                screen.canvas.frame(screen.box(*box), theme.GREEN)


def _rectangles(entries: NDArray[np.void], users: NDArray[np.intp], sheet: Sheet) -> NDArray[np.int64]:
    """Each user's (left, top, width, height) in the sheet."""
    rows, columns = np.divmod(entries["tile"][users].astype(np.int64), sheet.width // 8)
    width, height = (entries[side][users].astype(np.int64) & ~7 for side in ("width", "height"))
    turned = entries["turn"][users] & 1 != 0
    top = np.minimum(rows * 8, sheet.height)
    return np.stack([columns * 8, top, np.where(turned, height, width), np.where(turned, width, height)], 1)
