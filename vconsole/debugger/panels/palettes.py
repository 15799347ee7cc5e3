"""The `palettes` panel."""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.breakpoints import ColorBreak
from vconsole.debugger.edits import ColorEdit, parse_below
from vconsole.debugger.game_view import Screen
from vconsole.debugger.latest import Latest
from vconsole.debugger.panels.base import Panel, break_button
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Control, UiCanvas
from vconsole.debugger.ui.layout import below, clamp, split
from vconsole.debugger.ui.widgets import Facts, Scroller, Toolbar, list_row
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
        self._list = Scroller()
        self._columns = min(self.profile.palette_size, _MOST_COLUMNS)
        self._showing_uses = False
        self._uses: Latest[NDArray[np.bool_]] = Latest()

    def move(self, across: int, down: int) -> None:
        choice = self.bench.choice
        size = self.profile.palette_size
        number = choice.palette * size + choice.slot + across + down * self._columns
        choice.palette, choice.slot = divmod(number % (size * self.profile.palette_count), size)

    def page(self, step: int) -> None:
        self.bench.choice.palette = (self.bench.choice.palette + step) % self.profile.palette_count

    def _colors(self, palette: int) -> NDArray[np.void]:
        return np.frombuffer(self.bench.latch.palettes[palette], COLOR)

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        choice = self.bench.choice
        count = self.profile.palette_count
        choice.palette = clamp(choice.palette, count)
        choice.slot = clamp(choice.slot, self.profile.palette_size)
        area = Rect(rect.topleft, (rect.width, rect.height - _DETAIL_HEIGHT - 4))
        if count > 16:
            names, grid = split(area, area.width - 8 * 50 - 12)
            self._draw_list(canvas, names)
            self._draw_palette(canvas, grid, choice.palette)
        else:
            columns = 1 if self.profile.shared_palettes else 2
            rows = count // columns
            width = (area.width + 12) // columns
            height = min(area.height // rows, 100)
            for palette in range(count):
                place = Rect(
                    area.x + palette // rows * width, area.y + palette % rows * height, width - 12, height - 6
                )
                self._draw_palette(canvas, place, palette)
        self._draw_detail(canvas, below(rect, rect.bottom - _DETAIL_HEIGHT))

    def _draw_list(self, canvas: UiCanvas, rect: Rect) -> None:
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

    def _draw_palette(self, canvas: UiCanvas, rect: Rect, palette: int) -> None:
        bench = self.bench
        rows = self.profile.palette_size // self._columns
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

        colors = self._colors(palette)
        hint = ""
        if mouse := canvas.mouse_in(grid):
            pointed = slot_at(*mouse)
            hint = f"colour {pointed}: {decode.hex_color(decode.rgba_of(colors['pixel'][pointed]))}"
        canvas.add(
            Control(grid, point=lambda x, y: bench.go("palettes", palette=palette, slot=slot_at(x, y))), hint
        )
        versions = {latch.palettes[palette] for latch in bench.record.plain_latches()}
        words = np.frombuffer(b"".join(versions), np.uint64).reshape(len(versions), -1)
        varying = (words != words[0]).any(axis=0).tolist()
        for slot, (pixel, raw) in enumerate(colors.tolist()):
            color = decode.rgba_of(pixel)
            cell = place(slot)
            text = f"{raw:0{2 * self.profile.color.size}x}"
            canvas.swatch(cell, color)
            x, y = cell.centerx - len(text) * font.WIDTH // 2, cell.centery - font.HEIGHT // 2
            canvas.text(x, y, text, theme.ink_on(color) if any(color[:3]) else theme.FAINT)
            if varying[slot]:
                canvas.frame(cell, theme.ORANGE)
        if palette == bench.choice.palette:
            canvas.mark(place(bench.choice.slot))

    def _draw_detail(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self.bench
        palette = bench.choice.palette
        slot = bench.choice.slot
        facts = Facts(canvas, rect)
        facts.heading(f"Colour {slot} of {decode.palette_name(self.profile, palette)}, on line {bench.line}")
        swatch, rest = split(below(rect, facts.y + 1), 72)
        canvas.swatch(Rect(swatch.topleft, (72, 72)), decode.rgba_of(self._colors(palette)["pixel"][slot]))
        fields, rest = split(rest, 130)
        self._draw_fields(Facts(canvas, fields, 7), palette, slot)
        bar = Toolbar(canvas, rest.x, rest.y - 1)
        break_button(bar, bench, ColorBreak(palette, slot), "Pause at the line that next writes this colour.")
        toggle = partial(setattr, self, "_showing_uses", not self._showing_uses)
        bar.button("Show where", toggle, on=self._showing_uses, hint="Outline the pixels that depend on it.")
        owner = bench.record.symbols.palette_owners.get(palette, "no owner named")
        bar.label(owner, theme.GREEN, rest.right - bar.x)
        self._draw_strip(canvas, Rect(rest.x, rest.y + 26, rest.width, 24), palette, slot)

    def _draw_fields(self, facts: Facts, palette: int, slot: int) -> None:
        color_format = self.profile.color
        pixel, raw = self._colors(palette)[slot].tolist()
        color = decode.rgba_of(pixel)
        *_, alpha = color

        def store(rgb: tuple[int, ...], new_alpha: int = alpha) -> None:
            red, green, blue, *_ = rgb
            self.bench.edit(ColorEdit(palette, slot, (red, green, blue, new_alpha), self.bench.line))

        def store_raw(text: str) -> None:
            store(color_format.decode(parse_below(text, 256**color_format.size)))

        facts.field("colour", decode.hex_color(color), lambda text: store(_parse_hex(text)))
        facts.field("raw", f"{raw:#0{2 + 2 * color_format.size}x}", store_raw)
        facts.field("alpha", str(alpha), lambda text: store(color, parse_below(text, 256)))
        number = palette * self.profile.palette_size + slot
        facts.fact("bus", f"{PALETTE_BASE + number * color_format.size:#x}")

    def _draw_strip(self, canvas: UiCanvas, strip: Rect, palette: int, slot: int) -> None:
        """The colour on each line, from left to right."""
        bench = self.bench
        height = self.profile.height
        colors = set()
        for latch, end in bench.record.spans():
            left, right = (strip.x + line * strip.width // height for line in (latch.line, end))
            color = decode.rgba_of(np.frombuffer(latch.palettes[palette], COLOR)["pixel"][slot])
            colors.add(color)
            canvas.fill((left, strip.y, right - left, strip.height), color)
        x = strip.x + bench.line * strip.width // height
        canvas.fill((x, strip.y - 3, 1, strip.height + 6), theme.YELLOW)
        choose = Control(strip, point=lambda x, y: bench.set_line(x * height // strip.width))
        canvas.add(choose, "Choose a line.")
        text = f"{decode.counted(len(colors), 'value')} down the frame. Colours: {self.profile.color.name}."
        canvas.text(strip.x, strip.bottom + 5, text, theme.ORANGE if len(colors) > 1 else theme.QUIET)

    def draw_on_game(self, screen: Screen) -> None:
        if self._showing_uses:
            bench = self.bench
            key = (bench.plan, bench.hidden, bench.choice.palette, bench.choice.slot, bench.line)
            uses = self._uses.get(key, self._find_uses)
            screen.canvas.shade(*screen.rect.topleft, ~uses, screen.scale)
            screen.outline(uses, theme.PINK)

    def _find_uses(self) -> NDArray[np.bool_]:
        """The pixels that depend on a colour are those that change when it is made its opposite."""
        bench = self.bench
        choice = bench.choice
        red, green, blue, alpha = decode.rgba_of(self._colors(choice.palette)["pixel"][choice.slot])
        edit = ColorEdit(choice.palette, choice.slot, (red ^ 128, green ^ 128, blue ^ 128, alpha), bench.line)
        other = bench.session.picture_of(edit.patched(bench.record), bench.hidden)
        differs = bench.picture != (bench.picture if other is None else other)
        return np.asarray(differs.any(axis=2))


def _parse_hex(text: str) -> tuple[int, ...]:
    try:
        return parse_color("#" + text.strip().removeprefix("#"))
    except ValueError:
        raise ValueError(f"{text!r} is not a colour: write six hexadecimal digits, as in #ff8800") from None
