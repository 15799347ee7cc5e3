"""The `events` panel."""

from __future__ import annotations

from collections import Counter
from functools import partial

from pygame import Rect

from vconsole.debugger import decode, event_log, machine_names, timeline
from vconsole.debugger.code_links import short_name
from vconsole.debugger.event_log import WRITES, LogRow
from vconsole.debugger.game_view import Screen
from vconsole.debugger.latest import Latest
from vconsole.debugger.panels.base import Panel
from vconsole.debugger.panels.event_chart import KIND_COLORS, EventChart
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Control, UiCanvas
from vconsole.debugger.ui.layout import above, below, clamp, split
from vconsole.debugger.ui.widgets import Facts, Scroller, Toolbar, list_row, table_head
from vconsole.debugger.workbench import Workbench
from vconsole.hardware import FrameRecord
from vconsole.hardware.record.events import EVENT_LIMIT, Event
from vconsole.hardware.record.oam_entry import ENTRY

_LABELS_WIDTH = 28
_CHART_HEIGHT = 524
_BUDGET_HEIGHT = 100
_DETAIL_HEIGHT = 168
_POSITION_WIDTH = 9 * font.WIDTH


class EventsPanel(Panel):
    """What the program did in the frame, dot by line, and which of its lines did it."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._list = Scroller()
        self._chosen = 0
        self._frame = 0
        """Which of a lagging step's frames is shown."""
        self._record = bench.record
        self._rows: list[LogRow] = []
        self._cached_rows: Latest[list[LogRow]] = Latest()
        self._followed_hit: Latest[None] = Latest()

    @property
    def _frames(self) -> tuple[FrameRecord, ...]:
        return (*self.bench.record.lag_records, self.bench.record)

    def move(self, across: int, down: int) -> None:
        self._frame = clamp(self._frame + across, len(self._frames))
        self._choose(self._chosen + down)

    def page(self, step: int) -> None:
        self.move(0, step * self._list.room)

    def _choose(self, number: int) -> None:
        self._chosen = clamp(number, len(self._rows))

    def _find_overrun(self, direction: int) -> None:
        session = self.bench.session
        overruns = list(self.bench.overruns.of(session.history))[::direction]
        if steps := [step for step in overruns if (step - session.position) * direction > 0]:
            session.seek(steps[0])
            self._frame = 0
        else:
            session.notify(f"No {'later' if direction > 0 else 'earlier'} step in the history overran VBlank")

    def _read_rows(self) -> None:
        bench = self.bench
        self._frame = clamp(self._frame, len(self._frames))
        self._record = self._frames[self._frame]
        previous = (bench.previous, *self._frames)[self._frame]
        sources = bench.event_sources()
        key = (bench.plan, self._frame, sources is None, bench.session.playing)
        self._rows = self._cached_rows.get(
            key, lambda: event_log.rows_of(self._record, previous, sources or {})
        )
        self._choose(self._chosen)

    def _choose_hit(self) -> None:
        hit = self.bench.hit
        if hit is None or hit.event is None:
            return
        self._frame = sum(frame.clock.end <= hit.event.cycle for frame in self._frames)
        self._read_rows()
        self._choose(next((number for number, row in enumerate(self._rows) if row.event == hit.event), 0))

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        self._followed_hit.get(self.bench.hit, self._choose_hit)
        self._read_rows()
        self._draw_bar(Toolbar(canvas, rect.x, rect.y))
        left, side = split(below(rect, rect.y + 24), rect.width * 9 // 20)
        self._draw_chart(canvas, left)
        side = above(side, side.bottom - ROW)
        self._draw_budget(canvas, above(side, side.y + _BUDGET_HEIGHT))
        detail = below(side, side.bottom - _DETAIL_HEIGHT)
        self._draw_list(canvas, above(below(side, side.y + _BUDGET_HEIGHT), detail.y - 6))
        if self._rows:
            self._describe(Facts(canvas, detail, 8), self._rows[self._chosen])

    def _draw_bar(self, bar: Toolbar) -> None:
        bench = self.bench
        hint = "Rewind to the last step whose work did not fit VBlank."
        bar.button("Previous overrun", partial(self._find_overrun, -1), hint=hint)
        bar.button("Next overrun", partial(self._find_overrun, 1))
        bar.gap()
        if bench.record.lag_records:
            bar.stepper("frame", str(self._record.frame), 6, lambda step: self.move(step, 0))
            lags = bench.record.frame - bench.record.lag_records[0].frame
            bar.label(f"This step had {decode.counted(lags, 'lag frame')}.", theme.RED)
        else:
            total = decode.counted(bench.session.console.lag_frames, "lag frame")
            bar.label(f"No lag now; {total} since power-on.")

    def _draw_chart(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self.bench
        is_last_frame = self._record is bench.record
        plan = bench.plan if is_last_frame else bench.planner.plan(self._record)
        place = Rect(rect.x + _LABELS_WIDTH, rect.y + ROW, rect.width - _LABELS_WIDTH, _CHART_HEIGHT)
        chart = EventChart(place, plan, self._rows)
        chart.draw(canvas, bench.line, self._chosen)
        chart.draw_legend(canvas, rect.x, rect.bottom - 2 * ROW + 2)
        if bench.session.mid_step and is_last_frame:
            canvas.fill((place.x, chart.y_of(bench.lines_drawn), place.width, 1), theme.GREEN)

        def pick(x: int, y: int) -> None:
            line, _ = chart.position_at(x, y)
            if line < self.profile.height:
                bench.set_line(line)
            if (number := chart.row_at(x, y)) is not None:
                self._choose(number)

        hint = ""
        if mouse := canvas.mouse_in(chart.rect):
            line, dot = chart.position_at(*mouse)
            hint = f"line {line}, dot {dot}"
            if (number := chart.row_at(*mouse)) is not None:
                hint += f": {event_log.describe_row(self._rows[number])}"
        canvas.add(Control(chart.rect, "chart", point=pick), hint)

    def _draw_budget(self, canvas: UiCanvas, rect: Rect) -> None:
        record = self._record
        budget = timeline.vblank_budget(record)
        share = (budget.spent + budget.overrun) / budget.cycles
        facts = Facts(canvas, rect)
        title = f"VBlank: {share:.0%} of {budget.cycles:,} cycles spent"
        facts.heading(title, theme.RED if budget.overrun else theme.TEXT)
        canvas.fill((rect.x, facts.y, rect.width, 10), theme.WELL)
        color = theme.RED if budget.overrun else theme.GREEN
        canvas.fill((rect.x, facts.y, int(rect.width * min(share, 1)), 10), color)
        facts.gap(14)
        if budget.overrun:
            line, _ = record.clock.position(record.clock.start + budget.cycles + budget.overrun)
            facts.note(f"The work overran it, to line {line}.", theme.RED)
        if record.lagged:
            facts.note(
                "A lag frame: it repeats the last picture." if record.held else "A lag frame.", theme.RED
            )
        moved: Counter[str] = Counter()
        for row in self._rows:
            if row.event.kind != "hdma":  # Only some of HDMA's writes are listed.
                moved[row.event.target] += row.event.length
        if amounts := [f"{target} {length:,}" for target, length in moved.items() if length]:
            facts.note(f"Bytes: {', '.join(amounts)}.")
        if self.profile.expanded:
            facts.note("Expanded, so transfers take no time.")

    def _draw_list(self, canvas: UiCanvas, rect: Rect) -> None:
        count = decode.counted(len(self._rows), "event")
        if len(self._record.raw_events) >= EVENT_LIMIT:
            count = f"the first {EVENT_LIMIT:,}"
        body = table_head(canvas, rect, {"line dot": rect.x, count: rect.x + _POSITION_WIDTH})
        if self.newly(self._chosen):
            self._list.reveal(self._chosen)
        for number, place in self._list.rows(canvas, body, len(self._rows)):
            row = self._rows[number]
            list_row(canvas, place, number == self._chosen, partial(self._choose, number))
            line, dot = self._record.clock.position(row.event.cycle)
            canvas.text(place.x, place.y + 1, f"{line:4}{dot:4}", theme.QUIET)
            x = place.x + _POSITION_WIDTH
            end = place.right
            text = event_log.describe_row(row)
            if row.source:
                code_line = short_name(row.source)
                if (len(text) + len(code_line) + 1) * font.WIDTH > end - x:
                    code_line = f":{row.source.line}"
                canvas.text(place.right - 2, place.y + 1, code_line, theme.TEAL, right=True)
                end -= (len(code_line) + 1) * font.WIDTH
            canvas.text(x, place.y + 1, text, KIND_COLORS[row.event.kind], width=end - x)

    def _describe(self, facts: Facts, row: LogRow) -> None:
        bench = self.bench
        record = self._record
        event = row.event
        facts.heading(event_log.describe(event).strip(), KIND_COLORS[event.kind])
        line, dot = record.clock.position(event.cycle)
        facts.fact("at", f"line {line}, dot {dot}, for {decode.counted(event.cycles, 'cycle')}")
        if own_name := self._own_name(event):
            facts.fact("port" if event.length == 0 else "address", own_name)
        if row.values:
            facts.fact("set", row.values)
        if event.kind in WRITES and not event.target.startswith(("NR", "PCM", "WAVE")):
            first = None if record.held else timeline.first_line_after(record, event.cycle)
            facts.fact("shows", "in a later frame" if first is None else f"from line {first}", theme.YELLOW)
        self._link_to_target(facts, event)
        if row.source:
            bench.code.fact(facts, "made at" if event.kind == "entry" else "by", row.source)
        elif event.kind in WRITES and bench.event_sources() is None:
            facts.note(bench.past.waiting, theme.ORANGE)

    def _own_name(self, event: Event) -> str:
        if event.target == "vram" and event.length:
            return machine_names.vram_address(self.profile, int(event.value))
        return machine_names.own_name(self.profile, event.target)

    def _link_to_target(self, facts: Facts, event: Event) -> None:
        bench = self.bench
        if event.kind in ("register", "hdma") and event.target != "palette":
            facts.link("see", event.target, partial(bench.go, "registers", register=event.target))
            return
        offset = int(event.value)
        if event.kind == "entry" or (event.kind == "write" and event.target == "oam"):
            entry = offset if event.kind == "entry" else offset // ENTRY.itemsize
            name = f"entry {entry} {decode.sprite_key(self._record, entry) or ''}".strip()
            facts.link("see", name, partial(bench.go, "oam", entry=entry))
        elif event.length and event.target == "vram":
            owners = (*self._record.symbols.vram_owners, *bench.record.symbols.vram_owners)[::-1]
            holders = (name for start, end, name in owners if start <= offset < end)
            facts.link("see", next(holders, f"vram {offset:#06x}"), partial(bench.go, "vram", address=offset))
        elif event.length and event.target == "palette":
            palette, slot = divmod(offset // self.profile.color.size, self.profile.palette_size)
            name = decode.palette_name(self.profile, palette)
            facts.link("see", name, partial(bench.go, "palettes", palette=palette, slot=slot))

    def draw_on_game(self, screen: Screen) -> None:
        """A rule above the first line that the chosen write reaches."""
        if not self._rows:
            return
        event = self._rows[self._chosen].event
        if event.kind in WRITES and (line := timeline.first_line_after(self._record, event.cycle)):
            screen.canvas.fill((*screen.point(0, line), screen.rect.width, 1), KIND_COLORS[event.kind])
