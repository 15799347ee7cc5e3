"""The `palettes` panel."""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.edits import ColorEdit, parse_number
from vconsole.debugger.game_view import Screen
from vconsole.debugger.panels.base import Panel, below, clamp, split
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Canvas, Control
from vconsole.debugger.ui.widgets import Bar, Facts, Scroller, list_row
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.profiles.colors import parse_color
from vconsole.hardware.record.pages import COLOR
from vconsole.hardware.register_map.addresses import PALETTE_BASE

_DETAIL_HEIGHT = 96
_MOST_COLUMNS = 8


class PalettesPanel(Panel):
    """Palette RAM on the chosen line, and who holds each slot."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._list, self._columns = Scroller(), min(self.profile.palette_size, _MOST_COLUMNS)
        self._showing_uses = False
        self._uses: tuple[object, NDArray[np.bool_]] | None = None

    def move(self, across: int, down: int) -> None:
        choice, size = self.bench.choice, self.profile.palette_size
        number = choice.palette * size + choice.slot + across + down * self._columns
        choice.palette, choice.slot = divmod(number % (size * self.profile.palette_count), size)

    def page(self, step: int) -> None:
        self.bench.choice.palette = (self.bench.choice.palette + step) % self.profile.palette_count

    def _colors(self, palette: int) -> NDArray[np.void]:
        return np.frombuffer(self.bench.latch.palettes[palette], COLOR)

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        choice, count = self.bench.choice, self.profile.palette_count
        choice.palette, choice.slot = (
            clamp(choice.palette, count),
            clamp(choice.slot, self.profile.palette_size),
        )
        area = Rect(rect.topleft, (rect.width, rect.height - _DETAIL_HEIGHT - 4))
        if count > 16:
            names, grid = split(area, area.width - 8 * 50 - 12)
            self._draw_list(canvas, names)
            self._draw_palette(canvas, grid, choice.palette)
        else:
            columns = 1 if self.profile.shared_palettes else 2
            rows, width = count // columns, (area.width + 12) // columns
            height = min(area.height // rows, 100)
            for palette in range(count):
                place = Rect(
                    area.x + palette // rows * width, area.y + palette % rows * height, width - 12, height - 6
                )
                self._draw_palette(canvas, place, palette)
        self._draw_detail(canvas, below(rect, rect.bottom - _DETAIL_HEIGHT))

    def _draw_list(self, canvas: Canvas, rect: Rect) -> None:
        bench = self.bench
        if self.newly(bench.choice.palette):
            self._list.reveal(bench.choice.palette)
        for palette, place in self._list.rows(canvas, rect, self.profile.palette_count):
            list_row(
                canvas, place, palette == bench.choice.palette, partial(bench.go, "palettes", palette=palette)
            )
            canvas.text(place.x + 24, place.y + 1, str(palette), theme.QUIET, right=True)
            strip = self._colors(palette)["pixel"][:16].copy().view(np.uint8).reshape(1, -1, 4)[..., :3]
            canvas.picture(place.x + 30, place.y + 2, strip.repeat(3, 0), 4)
            owner = bench.record.symbols.palette_owners.get(palette, "")
            canvas.text(place.x + 100, place.y + 1, owner, width=place.width - 100)

    def _draw_palette(self, canvas: Canvas, rect: Rect, palette: int) -> None:
        bench, rows = self.bench, self.profile.palette_size // self._columns
        x = canvas.text(rect.x, rect.y, decode.palette_name(self.profile, palette) + " ")
        owner = bench.record.symbols.palette_owners.get(palette, "")
        canvas.text(x, rect.y, owner, theme.GREEN, width=rect.right - x)
        width, height = rect.width // self._columns, (rect.height - ROW) // rows
        grid = Rect(rect.x, rect.y + ROW, width * self._columns, height * rows)

        def slot_at(x: int, y: int) -> int:
            return y // height * self._columns + x // width

        def place(slot: int) -> Rect:
            row, column = divmod(slot, self._columns)
            return Rect(grid.x + column * width, grid.y + row * height, width - 1, height - 1)

        colors, mouse = self._colors(palette).tolist(), canvas.mouse_in(grid)
        hint = (
            f"colour {slot_at(*mouse)}: {decode.hex_color(decode.rgba_of(colors[slot_at(*mouse)][0]))}"
            if mouse
            else ""
        )
        canvas.add(
            Control(grid, point=lambda x, y: bench.go("palettes", palette=palette, slot=slot_at(x, y))), hint
        )
        versions = {latch.palettes[palette] for latch in bench.record.latches}
        words = np.frombuffer(b"".join(versions), np.uint64).reshape(len(versions), -1)
        varying = (words != words[0]).any(axis=0).tolist()
        for slot, (pixel, raw) in enumerate(colors):
            color, cell, text = decode.rgba_of(pixel), place(slot), f"{raw:0{2 * self.profile.color.size}x}"
            canvas.swatch(cell, color)
            x, y = cell.centerx - len(text) * font.WIDTH // 2, cell.centery - font.HEIGHT // 2
            canvas.text(x, y, text, theme.ink_on(color) if any(color[:3]) else theme.FAINT)
            if varying[slot]:
                canvas.frame(cell, theme.ORANGE)
        if palette == bench.choice.palette:
            canvas.mark(place(bench.choice.slot))

    def _draw_detail(self, canvas: Canvas, rect: Rect) -> None:
        bench, form, (palette, slot) = (
            self.bench,
            self.profile.color,
            (self.bench.choice.palette, self.bench.choice.slot),
        )
        pixel, raw = self._colors(palette)[slot].tolist()
        color = decode.rgba_of(pixel)

        def store(rgb: tuple[int, ...], alpha: int) -> None:
            bench.edit(ColorEdit(palette, slot, (rgb[0], rgb[1], rgb[2], alpha), bench.line))

        facts = Facts(canvas, rect)
        facts.heading(f"Colour {slot} of {decode.palette_name(self.profile, palette)}, on line {bench.line}")
        canvas.swatch(Rect(rect.x, facts.y, 72, 72), color)
        fields, rest = split(Rect(rect.x + 84, facts.y + 1, rect.width - 84, rect.bottom - facts.y), 130)
        facts = Facts(canvas, fields, 7)
        facts.field("colour", decode.hex_color(color), lambda text: store(_parse_hex(text), color[3]))
        raw_text, raw_count = f"{raw:#0{2 + 2 * form.size}x}", 256**form.size
        facts.field("raw", raw_text, lambda text: store(form.decode(_parse_below(text, raw_count)), color[3]))
        facts.field("alpha", str(color[3]), lambda text: store(color, _parse_below(text, 256)))
        facts.fact("bus", f"{PALETTE_BASE + (palette * self.profile.palette_size + slot) * form.size:#x}")
        bar = Bar(canvas, rest.x, rest.y - 1)
        toggle = partial(setattr, self, "_showing_uses", not self._showing_uses)
        bar.button("Show where", toggle, on=self._showing_uses, hint="Outline the pixels that depend on it.")
        bar.label(
            bench.record.symbols.palette_owners.get(palette, "no owner named"),
            theme.GREEN,
            rest.right - bar.x,
        )
        strip, height = Rect(rest.x, rest.y + 26, rest.width, 24), self.profile.height
        values = set()
        for latch, end in bench.record.spans():
            left, right = (strip.x + line * strip.width // height for line in (latch.line, end))
            values.add(word := latch.palettes[palette][8 * slot : 8 * slot + 4])
            canvas.fill((left, strip.y, right - left, strip.height), tuple(word))
        canvas.fill(
            (strip.x + bench.line * strip.width // height, strip.y - 3, 1, strip.height + 6), theme.YELLOW
        )
        canvas.add(
            Control(strip, point=lambda x, y: bench.set_line(x * height // strip.width)), "Choose a line."
        )
        text = f"Down the frame it has {decode.counted(len(values), 'value')}. Colours: {form.name}."
        canvas.text(strip.x, strip.bottom + 5, text, theme.ORANGE if len(values) > 1 else theme.QUIET)

    def draw_on_game(self, screen: Screen) -> None:
        """The pixels that depend on a colour are those that change when it is made its opposite."""
        bench, choice = self.bench, self.bench.choice
        if not self._showing_uses:
            return
        key = (bench.plan, bench.hidden, choice.palette, choice.slot, bench.line)
        if self._uses is None or self._uses[0] != key:
            red, green, blue, alpha = decode.rgba_of(self._colors(choice.palette)["pixel"][choice.slot])
            edit = ColorEdit(
                choice.palette, choice.slot, (red ^ 128, green ^ 128, blue ^ 128, alpha), bench.line
            )
            other = bench.session.picture_of(edit.patched(bench.record), bench.hidden)
            self._uses = key, (bench.picture != (bench.picture if other is None else other)).any(axis=2)
        screen.canvas.shade(*screen.rect.topleft, ~self._uses[1], screen.scale)
        screen.outline(self._uses[1], theme.PINK)


def _parse_hex(text: str) -> tuple[int, ...]:
    try:
        return parse_color("#" + text.strip().removeprefix("#"))
    except ValueError:
        raise ValueError(f"{text!r} is not a colour: write six hexadecimal digits, as in #ff8800") from None


def _parse_below(text: str, count: int) -> int:
    number = parse_number(text)
    if not isinstance(number, int) or not 0 <= number < count:
        raise ValueError(f"the field takes a whole number 0..{count - 1}, not {text!r}")
    return number
