"""The `pixel` panel."""

from __future__ import annotations

from functools import partial

from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.explanation import FATES, Contribution, Effect, Explanation
from vconsole.debugger.game_view import Screen
from vconsole.debugger.panels.base import Panel, draw_sprite
from vconsole.debugger.pixel_links import FATE_COLORS, links_of, open_effect
from vconsole.debugger.placing import Placing, journey_text
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import ROW, Control, UiCanvas
from vconsole.debugger.ui.layout import below, split
from vconsole.debugger.ui.widgets import Facts, Scroller
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.register_map.video import NORMAL_BRIGHTNESS

_LENS_PIXELS = 15
_LENS_SCALE = 8
_CARD_HEIGHT = 108
_MOST_OUTLINED = 16


class PixelPanel(Panel):
    """Everything that bears on the chosen pixel, front to back."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._list = Scroller()

    def move(self, across: int, down: int) -> None:
        x, y = self.bench.pixel or (self.profile.width // 2, self.profile.height // 2)
        self.bench.ask(x + across, y + down)

    def page(self, step: int) -> None:
        self._list.scroll(step * self._list.room)

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        if (answer := self.bench.explanation()) is None:
            facts = Facts(canvas, rect)
            facts.heading("No pixel is chosen")
            facts.note(
                "Click the game to see what drew a pixel, what that covered, and what was dropped there."
            )
            return
        side = _LENS_PIXELS * _LENS_SCALE
        lens, summary = split(Rect(rect.topleft, (rect.width, side)), side)
        self._draw_lens(canvas, lens, answer)
        self._summarise(Facts(canvas, summary, 11), answer)
        cards: list[Effect | Contribution] = [*answer.effects, *answer.contributions]
        for row, place in self._list.rows(canvas, below(rect, lens.bottom + 12), len(cards), _CARD_HEIGHT):
            if isinstance(card := cards[row], Effect):
                self._draw_effect(canvas, place, card, answer)
            else:
                self._draw_part(canvas, place, card)

    def _draw_lens(self, canvas: UiCanvas, rect: Rect, answer: Explanation) -> None:
        part = Rect(answer.x - _LENS_PIXELS // 2, answer.y - _LENS_PIXELS // 2, _LENS_PIXELS, _LENS_PIXELS)
        part.clamp_ip((0, 0, self.profile.width, self.profile.height))
        canvas.picture(
            rect.x, rect.y, self.bench.picture[part.top : part.bottom, part.left : part.right], _LENS_SCALE
        )
        x, y = rect.x + (answer.x - part.x) * _LENS_SCALE, rect.y + (answer.y - part.y) * _LENS_SCALE
        canvas.frame(rect.inflate(2, 2), theme.RULE)
        canvas.mark(Rect(x, y, _LENS_SCALE, _LENS_SCALE))

        def pick(x: int, y: int) -> None:
            self.bench.ask(part.x + x // _LENS_SCALE, part.y + y // _LENS_SCALE)

        canvas.add(Control(rect, point=pick), "Click to ask about a neighbour.")

    def _summarise(self, facts: Facts, answer: Explanation) -> None:
        facts.heading(f"Pixel ({answer.x}, {answer.y}) of frame {answer.frame}")
        facts.fact("on screen", decode.hex_color(answer.color))
        if answer.top is None:
            facts.link(
                "because", "the display is off", partial(self.bench.go, "registers", register="DISPLAY")
            )
            return
        facts.fact("drawn by", answer.top.name)
        if answer.brightness != NORMAL_BRIGHTNESS:
            text = f"{answer.brightness}, where 128 is normal"
            facts.link("BRIGHTNESS", text, partial(self.bench.go, "registers", register="BRIGHTNESS"))
        for step in answer.processing:
            facts.fact("then", step, theme.TEAL)
        if answer.recomputed != answer.color:
            facts.fact("effects", f"changed it from {decode.hex_color(answer.recomputed)}", theme.VIOLET)
        if answer.dropped:
            facts.fact("dropped", ", ".join(part.name for part in answer.dropped), theme.RED)
        if self.bench.hidden:
            facts.fact("hidden", ", ".join(sorted(self.bench.hidden)), theme.ORANGE)

    def _draw_effect(self, canvas: UiCanvas, rect: Rect, effect: Effect, answer: Explanation) -> None:
        facts = Facts(canvas, Rect(rect.x + 76, rect.y, rect.width - 80, rect.height - 4), 8)
        canvas.swatch(Rect(rect.x, rect.y + 2, 32, 64), effect.without or answer.color)
        canvas.swatch(Rect(rect.x + 32, rect.y + 2, 32, 64), answer.color)
        facts.heading(f"Effect {effect.name}", theme.VIOLET)
        facts.link("on", f"{effect.owner}, FX slot {effect.slot}", partial(open_effect, self.bench, effect))
        if effect.without not in (None, answer.color):
            facts.fact("without", f"it, the pixel would be {decode.hex_color(effect.without or ())}")
        elif effect.without or answer.color == answer.recomputed:
            facts.note("It makes no difference here.")

    def _draw_part(self, canvas: UiCanvas, rect: Rect, part: Contribution) -> None:
        picture = Rect(rect.x, rect.y + 2, 64, 64)
        canvas.fill(picture, theme.WELL)
        if part.entry is not None:
            draw_sprite(canvas, self.bench, self.bench.latch.entries[part.entry], picture)
        if part.fate != "hole":
            swatch = picture if part.entry is None else Rect(picture.right - 14, picture.bottom - 14, 14, 14)
            canvas.swatch(swatch, part.color)
        canvas.frame(picture.inflate(2, 2), theme.RULE)
        facts = Facts(canvas, Rect(rect.x + 76, rect.y, rect.width - 80, rect.height - 4))
        facts.heading(f"{part.name}: {FATES[part.fate]}", FATE_COLORS[part.fate])
        links = links_of(self.bench, part)
        width = facts.rect.width // 2
        for column, some in enumerate((links[:2], links[2:])):
            half = Facts(canvas, Rect(facts.rect.x + column * width, facts.y, width - 8, 2 * ROW), 9)
            for item in some:
                half.link(item.label, item.full, item.open)
        facts.gap(min(len(links), 2) * ROW)
        about = [] if part.index is None else [f"index {part.index}"]
        if part.fate != "hole":
            about += [decode.hex_color(part.color), part.mixing or "opaque"]
        facts.fact("value", ", ".join(about))
        if part.source and (row := facts.row("made at")):
            self.bench.code.draw(canvas, row, part.source, chosen=part.fate != "hole")
        if part.entry is not None:
            placing = Placing(self.bench.painter, self.bench.band)
            facts.fact("place", journey_text(placing, self.bench.latch.entries[part.entry]))

    def draw_on_game(self, screen: Screen) -> None:
        answer = self.bench.explanation()
        if answer is None:
            return
        for part in answer.contributions[:_MOST_OUTLINED]:
            if part.entry is not None:
                box = self.bench.band.sprites.boxes[part.entry].tolist()
                screen.canvas.frame(screen.box(*box), FATE_COLORS[part.fate])
