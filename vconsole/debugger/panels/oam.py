"""The `oam` panel."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.breakpoints import EntryBreak
from vconsole.debugger.edits import EntryEdit, parse_number
from vconsole.debugger.game_view import Screen
from vconsole.debugger.panels.base import Panel, break_button, draw_sprite
from vconsole.debugger.pixel_code import sprite_source, text_at
from vconsole.debugger.placing import Placing, journey_text
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Control, UiCanvas
from vconsole.debugger.ui.layout import below, clamp, split
from vconsole.debugger.ui.widgets import Facts, Scroller, Toolbar, link, list_row
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.record.blend import blend_mode
from vconsole.hardware.record.code_line import CodeLine
from vconsole.hardware.record.oam_entry import BLANK_ENTRY, ENTRY, FIELD_HELP

_FILTERS = ("all", "in use", "on the line", "dropped")
_COLUMNS = {"x": 6, "y": 6, "size": 8, "tile": 5, "pal": 4, "plane": 6}
_FIELDS = (
    ("enabled", "x", "y", "width", "height", "plane", "pivot"),
    ("source", "tile", "palette", "flip_x", "flip_y", "turn", "origin"),
    ("priority", "alpha", "blend", "effect"),
)
_ROW_HEIGHT = 18
_DETAIL_HEIGHT = 250
_CHART_WIDTH = 124
_MOST_BOXES = 160


class _LineLoads(NamedTuple):
    """For each line: the sprites that count against it, their pixels, and whether any was lost."""

    sprites: NDArray[np.int64]
    pixels: NDArray[np.int64]
    lost: NDArray[np.bool_]


class OamPanel(Panel):
    """Every sprite, and how full each line is."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._filter = _FILTERS[0]
        self._list = Scroller()
        self._listed: NDArray[np.intp] = np.arange(0)
        self._boxes = np.zeros((0, 4), np.int32)
        self._lost = np.zeros((0, self.profile.height), bool)

    def move(self, across: int, down: int) -> None:
        if across:
            self._filter = _FILTERS[(_FILTERS.index(self._filter) + across) % len(_FILTERS)]
        elif len(self._listed):
            place = int(self._listed.searchsorted(self.bench.choice.entry))
            self.bench.choice.entry = int(self._listed[clamp(place + down, len(self._listed))])

    def page(self, step: int) -> None:
        self.move(0, step * self._list.room)

    def _entry(self, number: int) -> np.void:
        entries = self.bench.latch.entries
        entry: np.void = entries[number] if number < len(entries) else np.frombuffer(BLANK_ENTRY, ENTRY)[0]
        return entry

    def _go_to(self, text: str) -> None:
        """An entry by its number, or by part of its key."""
        keys = self.bench.record.symbols.sprite_keys
        count = self.profile.oam_entries
        if text.strip().isdecimal():
            found = int(parse_number(text))
        else:
            found = next((number for number, key in enumerate(keys) if text.strip() in key), count)
        if found >= count:
            raise ValueError(
                f"no entry is numbered or named {text!r}: give a number below {count}, or part of a key"
            )
        self.bench.choice.entry = found
        self._filter = _FILTERS[0]

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self.bench
        self._boxes = bench.band.sprites.boxes
        clips = bench.band.sprites.clips
        self._lost = self._lost[:0] if clips is None else clips < self.profile.width
        top, bottom = self._boxes[:, 1], self._boxes[:, 3]
        choices = {
            "all": np.arange(self.profile.oam_entries),
            "in use": np.flatnonzero(bench.latch.entries["enabled"]),
            "on the line": np.flatnonzero(
                self._counted(self._boxes) & (top <= bench.line) & (bench.line < bottom)
            ),
            "dropped": np.flatnonzero(self._lost.any(axis=1)),
        }
        bar = Toolbar(canvas, rect.x, rect.y)
        for name, numbers in choices.items():
            choose = partial(setattr, self, "_filter", name)
            bar.button(f"{name}: {len(numbers):,}", choose, on=name == self._filter, name=name)
        bar.x = max(bar.x, rect.right - _CHART_WIDTH)
        bar.label("find")
        bar.field("number or key", rect.right - bar.x, self._go_to)
        self._listed = choices[self._filter]
        if self.newly((bench.choice.entry, self._filter)):
            self._list.reveal(int(self._listed.searchsorted(bench.choice.entry)))
        upper = Rect(rect.x, rect.y + 28, rect.width, rect.height - 28 - _DETAIL_HEIGHT - 6)
        table, chart = split(upper, rect.width - _CHART_WIDTH - 12)
        self._draw_table(canvas, table)
        self._draw_chart(canvas, chart)
        self._draw_entry(canvas, below(rect, rect.bottom - _DETAIL_HEIGHT), bench.choice.entry)

    def _state(self, number: int) -> tuple[str, theme.Color]:
        if not self._entry(number)["enabled"]:
            return "unused", theme.FAINT
        if number < len(self._lost) and self._lost[number].any():
            return "dropped", theme.RED
        left, top, right, bottom = self._boxes[number].tolist()
        seen = right > 0 and bottom > 0 and left < self.profile.width and top < self.profile.height
        return ("", theme.TEXT) if seen else ("unseen", theme.QUIET)

    def _draw_table(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self.bench
        state_x = rect.right - 10 - 7 * font.WIDTH
        first_x = state_x - (sum(_COLUMNS.values()) + 1) * font.WIDTH
        picture_x = rect.x + len(str(self.profile.oam_entries)) * font.WIDTH + 10

        def columns(y: int, texts: list[Any], color: theme.Color) -> None:
            line = "".join(
                str(text).rjust(width) for text, width in zip(texts, _COLUMNS.values(), strict=True)
            )
            canvas.text(first_x, y, line, color, width=state_x - first_x)

        canvas.text(picture_x - 6, rect.y, "#", theme.QUIET, right=True)
        canvas.text(picture_x + 22, rect.y, "key", theme.QUIET)
        columns(rect.y, list(_COLUMNS), theme.QUIET)
        canvas.fill((rect.x, rect.y + ROW, rect.width, 1), theme.RULE)
        for row, place in self._list.rows(
            canvas, below(rect, rect.y + ROW + 2), len(self._listed), _ROW_HEIGHT
        ):
            number = int(self._listed[row])
            entry = self._entry(number)
            state, color = self._state(number)
            y = place.y + 2
            list_row(canvas, place, number == bench.choice.entry, partial(bench.go, "oam", entry=number))
            canvas.text(picture_x - 6, y, str(number), color, right=True)
            canvas.text(state_x, y, state, color)
            if entry["enabled"]:
                draw_sprite(canvas, bench, entry, Rect(picture_x, place.y + 1, 16, 16))
                key = decode.sprite_key(bench.record, number) or ""
                canvas.text(picture_x + 22, y, key, color, width=first_x - picture_x - 22)
                size = f"{entry['width']}x{entry['height']}"
                columns(
                    y, [entry["x"], entry["y"], size, entry["tile"], entry["palette"], entry["plane"]], color
                )

    def _counted(self, boxes: NDArray[np.int32]) -> NDArray[np.bool_]:
        """Which entries take room on their lines."""
        left, right = boxes[:, 0], boxes[:, 2]
        return (left < right) & (self.profile.counts_off_side | (right > 0) & (left < self.profile.width))

    def _loads(self) -> _LineLoads:
        width, height = self.profile.width, self.profile.height
        counts = np.zeros(height, np.int64)
        pixels = np.zeros(height, np.int64)
        lost = np.zeros(height, bool)
        for band in self.bench.plan.bands:
            boxes = band.sprites.boxes
            left, top, right, bottom = boxes.T
            counted = self._counted(boxes)
            starts, ends = top[counted].clip(0, height), bottom[counted].clip(0, height)
            lines = band.lines
            for totals, weights in (counts, None), (pixels, (right - left)[counted].clip(0, width)):
                changes = np.bincount(starts, weights, height + 1) - np.bincount(ends, weights, height + 1)
                totals[lines] = changes.cumsum()[lines]
            if (clips := band.sprites.clips) is not None:
                lost[lines] = (clips[:, lines] < width).any(axis=0)
        return _LineLoads(counts, pixels, lost)

    def _draw_chart(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self.bench
        counts, pixels, lost = self._loads()
        limit = self.profile.sprites_per_line
        pixel_limit = self.profile.sprite_pixels_per_line
        facts = Facts(canvas, rect, 8)
        facts.heading("Per line")
        plot = Rect(rect.x, facts.y, rect.width, rect.bottom - facts.y - 4 * ROW)
        most = max(int(counts.max()), limit or 1) * 1.1
        lines = np.arange(plot.height) * len(counts) // plot.height
        bars = np.arange(plot.width) < (counts[lines] * plot.width / most)[:, None]
        canvas.fill(plot, theme.WELL)
        canvas.stencil(plot.x, plot.y, bars & ~lost[lines, None], theme.BLUE)
        canvas.stencil(plot.x, plot.y, bars & lost[lines, None], theme.RED)
        if limit:
            canvas.fill((plot.x + int(limit * plot.width / most), plot.y, 1, plot.height), theme.QUIET)
        canvas.fill((plot.x, plot.y + bench.line * plot.height // len(counts), plot.width, 1), theme.YELLOW)
        hint = "Sprites on each line, against the limit. Click to choose a line."
        canvas.add(Control(plot, point=lambda x, y: bench.set_line(int(lines[y]))), hint)
        mouse = canvas.mouse_in(plot)
        line = int(lines[mouse[1]]) if mouse else bench.line
        facts.gap(plot.height + 8)
        facts.fact("line", line, theme.YELLOW)
        for label, used, room in ("sprites", counts[line], limit), ("pixels", pixels[line], pixel_limit):
            facts.fact(
                label, f"{used}/{room}" if room else used, theme.RED if room and used > room else theme.TEXT
            )

    def _draw_entry(self, canvas: UiCanvas, rect: Rect, number: int) -> None:
        bench = self.bench
        entry = self._entry(number)
        key = decode.sprite_key(bench.record, number)
        facts = Facts(canvas, rect)
        facts.heading(f"Entry {number} {key!r}" if key else f"Entry {number}")
        if (source := self._source(number)) and (row := facts.row()):
            bench.code.draw(canvas, row, source)
        if entry["enabled"]:
            facts.note(journey_text(Placing(bench.painter, bench.band), entry), theme.TEXT)
        facts.gap(4)
        art, rest = split(facts.rest, 112)
        self._draw_art(canvas, art, number)
        width = rest.width // len(_FIELDS)
        columns = [Rect(rest.x + column * width, rest.y, width - 12, rest.height) for column in range(3)]
        left, middle, right = (Facts(canvas, column, 10) for column in columns)
        for column, names in zip((left, middle, right), _FIELDS, strict=True):
            self._draw_fields(column, number, names)
        right.note(f"tag {entry['tag']:x}")
        facts = Facts(canvas, below(rest, left.y), 10)
        self._draw_fields(facts, number, ("transform",))
        if number < len(self._lost) and self._lost[number].any():
            lines = decode.runs_text(np.flatnonzero(self._lost[number]))
            facts.note(f"Lines {lines} had no room for all of it.", theme.RED)
        if program := bench.latch.fx.get(int(entry["effect"])):
            facts.fact("effects", decode.program_name(program), theme.VIOLET)
        if entry["blend"]:
            facts.fact("blend", blend_mode(int(entry["blend"])).name, theme.VIOLET)

    def _source(self, number: int) -> CodeLine | None:
        """Where the entry's sprite was made. If bios made it, that is where its text was."""
        sources = self.bench.record.symbols.sources
        key = decode.sprite_key(self.bench.record, number)
        if source := sprite_source(sources, key):
            return source
        entry = self._entry(number)
        text = text_at(sources, int(entry["x"]), int(entry["y"])) if key else None
        return text.source if text else None

    def _draw_art(self, canvas: UiCanvas, rect: Rect, number: int) -> None:
        bench = self.bench
        entry = self._entry(number)
        picture = Rect(rect.topleft, (rect.width, 96))
        canvas.fill(picture, theme.WELL)
        draw_sprite(canvas, bench, entry, picture)
        source = int(entry["source"])
        if sheet := bench.latch.sheet(source):
            row, column = divmod(int(entry["tile"]), sheet.width // 8)
            art = partial(bench.go, "atlas", sheet=source, sheet_point=(column * 8, row * 8))
        else:
            art = partial(bench.go, "vram", address=int(entry["tile"]) * self.profile.tile_formats[0].size)
        link(canvas, rect.x, picture.bottom + 6, f"sheet {source}" if sheet else "tiles in VRAM", art)
        palette = decode.sprite_palette(self.profile, entry)
        name = decode.palette_name(self.profile, palette)
        link(canvas, rect.x, picture.bottom + 6 + ROW, name, partial(bench.go, "palettes", palette=palette))
        bar = Toolbar(canvas, rect.x, picture.bottom + 10 + 2 * ROW)
        break_button(bar, bench, EntryBreak(number), "Pause at the line that next changes this entry.")

    def _draw_fields(self, facts: Facts, number: int, names: tuple[str, ...]) -> None:
        def commit(name: str, text: str) -> None:
            self.bench.edit(EntryEdit.parse(number, name, text, self.bench.line))

        for name in names:
            value = self._entry(number)[name]
            if facts.canvas.mouse_in(Rect(facts.rect.x, facts.y, 10 * font.WIDTH, ROW)):
                like = {"y": "x", "height": "width"}.get(name, name)
                facts.canvas.hint = f"{name}: {FIELD_HELP[like]}"
            text = " ".join(f"{part:.4g}" for part in value) if value.shape else str(value)
            facts.field(name, text, partial(commit, name))

    def draw_on_game(self, screen: Screen) -> None:
        chosen = self.bench.choice.entry
        drawn = np.flatnonzero(self._boxes[:, 0] < self._boxes[:, 2])
        if len(drawn) > _MOST_BOXES:  # They would hide the picture, so only those in the table are shown.
            drawn = np.intersect1d(drawn, self._listed[self._list.top : self._list.top + self._list.room])
        for number in drawn.tolist():
            dropped = number < len(self._lost) and self._lost[number].any()
            screen.canvas.frame(
                screen.box(*self._boxes[number].tolist()), theme.RED if dropped else theme.BLUE
            )
        if chosen < len(self._boxes) and self._boxes[chosen].any():
            screen.canvas.mark(screen.box(*self._boxes[chosen].tolist()))
