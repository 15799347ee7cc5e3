"""The `events` panel."""

from __future__ import annotations

from functools import partial

import numpy as np
from pygame import Rect

from vconsole.debugger import decode, timeline
from vconsole.debugger.game_view import Screen
from vconsole.debugger.panels.base import Panel, below, clamp, split
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import ROW, Canvas, Control
from vconsole.debugger.ui.widgets import Bar, Facts, Scroller, legend, list_row
from vconsole.debugger.workbench import Workbench
from vconsole.hardware import FrameRecord
from vconsole.hardware.profiles.profile import Mode
from vconsole.hardware.record.events import EVENT_LIMIT, Event, RawEvent

_MODES = {
    Mode.VBLANK: ("VBlank", (30, 64, 56)),
    Mode.SCAN: ("scan", (56, 44, 78)),
    Mode.DRAW: ("draw", (62, 70, 98)),
    Mode.HBLANK: ("HBlank", (30, 38, 56)),
    Mode.IDLE: ("idle", (16, 17, 22)),
}
_KINDS = {
    "register": theme.BLUE,
    "write": theme.GREEN,
    "dma": theme.ORANGE,
    "wait": theme.RED,
    "interrupt": theme.VIOLET,
    "resume": theme.TEXT,
    "yield": theme.TEXT,
}
_SIDE_WIDTH, _LABELS, _CHART_HEIGHT = 308, 28, 524


class EventsPanel(Panel):
    """What the program did in the frame, dot by line."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._list, self._event, self._frame = Scroller(), 0, 0
        self._record = bench.record

    def move(self, across: int, down: int) -> None:
        self._frame = clamp(self._frame + across, len(self.bench.record.lag_records) + 1)
        self._choose(self._event + down)

    def page(self, step: int) -> None:
        self.move(0, step * self._list.room)

    def _choose(self, number: int) -> None:
        self._event = clamp(number, len(self._record.raw_events))

    def _find_overrun(self, direction: int) -> None:
        session = self.bench.session
        overruns = list(self.bench.overruns.of(session.history))[::direction]
        if steps := [step for step in overruns if (step - session.position) * direction > 0]:
            session.seek(steps[0])
            self._frame = 0
        else:
            session.notify(f"No {'later' if direction > 0 else 'earlier'} step in the history overran VBlank")

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        bench, bar = self.bench, Bar(canvas, rect.x, rect.y)
        frames = (*bench.record.lag_records, bench.record)
        record = self._record = frames[clamp(self._frame, len(frames))]
        self._choose(self._event)
        hint = "Rewind to the last step whose work did not fit VBlank."
        bar.button("Previous overrun", partial(self._find_overrun, -1), hint=hint)
        bar.button("Next overrun", partial(self._find_overrun, 1))
        bar.gap()
        if len(frames) > 1:
            bar.stepper("frame", str(record.frame), 6, lambda step: self.move(step, 0))
            lags = bench.record.frame - frames[0].frame
            bar.label(f"This step had {decode.counted(lags, 'lag frame')}.", theme.RED)
        else:
            total = decode.counted(bench.session.console.lag_frames, "lag frame")
            bar.label(f"No lag in this step; {total} since power-on.")
        left, side = split(below(rect, rect.y + 26), rect.width - _SIDE_WIDTH - 12)
        chart = Rect(left.x + _LABELS, left.y + ROW, left.width - _LABELS, _CHART_HEIGHT)
        chart.height -= chart.height % self.profile.timing.lines
        self._draw_chart(canvas, chart, record)
        modes = [mode for mode in _MODES if mode is not Mode.IDLE]
        legend(canvas, left.x, chart.bottom + 6, dict(_MODES[mode] for mode in modes) | {"HDMA": theme.PINK})
        kinds = {"DMA" if kind == "dma" else kind: color for kind, color in list(_KINDS.items())[:5]}
        legend(canvas, left.x, chart.bottom + 6 + ROW, kinds)
        self._draw_budget(canvas, Rect(side.topleft, (side.width, 112)), record)
        detail = below(side, side.bottom - 100)
        self._draw_list(canvas, Rect(side.x, side.y + 114, side.width, detail.y - side.y - 120), record)
        if record.raw_events:
            self._describe(Facts(canvas, detail, 7), record, Event(*record.raw_events[self._event]))

    def _draw_chart(self, canvas: Canvas, chart: Rect, record: FrameRecord) -> None:
        """A frame starts with its VBlank, so that is at the top."""
        bench, timing, height = self.bench, self.profile.timing, self.profile.height
        pitch = chart.height // timing.lines

        def x_of(cycles: int) -> int:
            return chart.x + min(cycles * chart.width // timing.line_cycles, chart.width)

        def y_of(line: int) -> int:
            return chart.y + (line - timing.vblank_line) % timing.lines * pitch

        canvas.fill(chart, _MODES[Mode.HBLANK][1])
        canvas.frame(chart.inflate(2, 2), theme.RULE)
        canvas.fill((*chart.topleft, chart.width, timing.vblank_lines * pitch), _MODES[Mode.VBLANK][1])
        plan = bench.plan if record is bench.record else bench.planner.plan(record)
        ends, start = timeline.hblank_starts(plan).tolist(), x_of(timing.draw_start)
        for line in range(timing.vblank_line + timing.vblank_lines - timing.lines, timing.vblank_line):
            if line >= height:
                canvas.fill((chart.x, y_of(line), chart.width, pitch), _MODES[Mode.IDLE][1])
                continue
            end = x_of(ends[line] if line >= 0 else timing.hblank_start)
            canvas.fill((chart.x, y_of(line), start - chart.x, pitch), _MODES[Mode.SCAN][1])
            canvas.fill((start, y_of(line), end - start, pitch), _MODES[Mode.DRAW][1])
        for latch, stop in record.spans():
            for first, last in {
                (table.first, table.first + len(table.values)) for table in latch.hdma.values()
            }:
                for line in range(max(first, latch.line), min(last, stop)):
                    x = x_of(ends[line - 1] if line else timing.hblank_start)
                    canvas.fill((min(x, chart.right - 2), y_of(line - 1), 2, pitch - 1), theme.PINK)
        for line in (timing.vblank_line, *range(0, height - 8, 16)):
            if line == timing.vblank_line or y_of(line) - chart.y >= 14:
                canvas.text(chart.x - 5, y_of(line) - 4, str(line), theme.QUIET, right=True)
                canvas.fill((chart.x - 3, y_of(line), 3, 1), theme.QUIET)
        for dot in range(0, timing.dots - 30, 80):
            canvas.text(x_of(timing.dot_cycle(dot)) + 2, chart.y - ROW, f"{dot or 'dot 0'}", theme.QUIET)
            canvas.fill((x_of(timing.dot_cycle(dot)), chart.y - 6, 1, 6), theme.QUIET)
        canvas.frame(Rect(chart.x - 1, y_of(bench.line) - 1, chart.width + 2, pitch + 2), theme.FAINT)
        self._draw_events(canvas, chart, record, pitch)
        if bench.session.mid_step and record is bench.record:
            canvas.fill((chart.x, y_of(bench.lines_drawn), chart.width, 1), theme.GREEN)

    def _draw_events(self, canvas: Canvas, chart: Rect, record: FrameRecord, pitch: int) -> None:
        timing = self.profile.timing
        places = []
        marks = set()
        for cycle, cycles, kind, *_ in record.raw_events:
            start = record.clock.offset(cycle)
            (row, into), end = divmod(start, timing.line_cycles), min(start + cycles, timing.frame_cycles)
            x = min(chart.x + into * chart.width // timing.line_cycles, chart.right - 3)
            places.append((x, chart.y + row * pitch))
            marks.add((*places[-1], 3, kind))
            for other in range(row, -(-end // timing.line_cycles)):
                left = max(start - other * timing.line_cycles, 0) * chart.width // timing.line_cycles
                right = min(
                    (end - other * timing.line_cycles) * chart.width // timing.line_cycles, chart.width
                )
                marks.add((chart.x + left, chart.y + other * pitch, right - left, kind))
        for x, y, width, kind in sorted(marks, key=lambda mark: (-mark[2], mark)):
            canvas.fill((x, y, width, max(pitch, 3) if width == 3 else pitch), _KINDS[kind])
        if places:
            canvas.mark(Rect(places[self._event], (3, 3)).inflate(2, 2))

        def nearest(x: int, y: int) -> int | None:
            """The event that starts right here, or else the one under way, or else one close by."""
            gaps = np.abs(np.array(places).reshape(-1, 2) + 1 - (chart.x + x, chart.y + y)).sum(axis=1)
            if places and gaps.min() > 4:
                cycle = record.clock.cycle(
                    y // pitch * timing.line_cycles + x * timing.line_cycles // chart.width
                )
                for number, event in enumerate(record.raw_events):
                    if event[0] <= cycle < event[0] + event[1]:
                        return number
            return int(gaps.argmin()) if places and gaps.min() <= 12 else None

        def line_at(y: int) -> int:
            return (y // pitch + timing.vblank_line) % timing.lines

        def pick(x: int, y: int) -> None:
            if line_at(y) < self.profile.height:
                self.bench.set_line(line_at(y))
            if (number := nearest(x, y)) is not None:
                self._choose(number)

        hint = ""
        if mouse := canvas.mouse_in(chart):
            hint = f"line {line_at(mouse[1])}, dot {mouse[0] * timing.dots // chart.width}"
            if (number := nearest(*mouse)) is not None:
                hint += f": {timeline.describe(Event(*record.raw_events[number]))}"
        canvas.add(Control(chart, "chart", point=pick), hint)

    def _draw_budget(self, canvas: Canvas, rect: Rect, record: FrameRecord) -> None:
        facts, budget = Facts(canvas, rect), timeline.vblank_budget(record)
        share = (budget.spent + budget.overrun) / budget.cycles
        facts.heading(f"VBlank: {share:.0%} spent", theme.RED if budget.overrun else theme.TEXT)
        canvas.fill((rect.x, facts.y, rect.width, 10), theme.WELL)
        color = theme.RED if budget.overrun else theme.GREEN
        canvas.fill((rect.x, facts.y, int(rect.width * min(share, 1)), 10), color)
        facts.gap(14)
        facts.note(f"{budget.spent:,} of {budget.cycles:,} cycles.")
        if budget.overrun:
            line = record.clock.position(record.clock.start + budget.cycles + budget.overrun)[0]
            facts.note(f"The work overran it, to line {line}.", theme.RED)
        if record.lagged:
            facts.note("A lag frame" + (": it repeats the last picture." if record.held else "."), theme.RED)
        moved: dict[str, int] = {}
        for _, _, kind, target, _, length in record.raw_events:
            if kind in ("dma", "write"):
                moved[target] = moved.get(target, 0) + length
        if moved:
            facts.note(
                "Bytes: " + ", ".join(f"{target} {length:,}" for target, length in moved.items()) + "."
            )
        if self.profile.expanded:
            facts.note("Expanded, so transfers take no time.")

    def _draw_list(self, canvas: Canvas, rect: Rect, record: FrameRecord) -> None:
        events = record.raw_events
        canvas.text(rect.x, rect.y, "line dot", theme.QUIET)
        count = (
            f"the first {EVENT_LIMIT:,}"
            if len(events) >= EVENT_LIMIT
            else decode.counted(len(events), "event")
        )
        canvas.text(rect.x + 70, rect.y, count, theme.QUIET)
        canvas.fill((rect.x, rect.y + ROW, rect.width, 1), theme.RULE)
        if self.newly(self._event):
            self._list.reveal(self._event)
        for row, place in self._list.rows(canvas, below(rect, rect.y + ROW + 3), len(events)):
            event: RawEvent = events[row]
            list_row(canvas, place, row == self._event, partial(self._choose, row))
            line, dot = record.clock.position(event[0])
            canvas.text(place.x, place.y + 1, f"{line:4}{dot:4}", theme.QUIET)
            text = timeline.describe(Event(*event))
            canvas.text(place.x + 70, place.y + 1, text, _KINDS[event[2]], width=place.width - 70)

    def _describe(self, facts: Facts, record: FrameRecord, event: Event) -> None:
        bench, (line, dot) = self.bench, record.clock.position(event.cycle)
        facts.heading(timeline.describe(event), _KINDS[event.kind])
        facts.fact("at", f"line {line}, dot {dot}")
        facts.fact("took", decode.counted(event.cycles, "cycle"))
        if event.kind in ("dma", "write") or event.target in bench.painter.layout.slots:
            first = None if record.held else timeline.first_line_after(record, event.cycle)
            facts.fact("shows", "in a later frame" if first is None else f"from line {first}", theme.YELLOW)
        offset = int(event.value) if event.kind != "register" else 0
        if event.kind == "register":
            facts.link("see", event.target, partial(bench.go, "registers", register=event.target))
        elif event.length and event.target == "vram":
            owners = (*record.symbols.vram_owners, *bench.record.symbols.vram_owners)[::-1]
            owner = next(
                (name for start, end, name in owners if start <= offset < end), f"vram {offset:#06x}"
            )
            facts.link("see", owner, partial(bench.go, "vram", address=offset))
        elif event.length and event.target == "palette":
            palette, slot = divmod(offset // self.profile.color.size, self.profile.palette_size)
            name = decode.palette_name(self.profile, palette)
            facts.link("see", name, partial(bench.go, "palettes", palette=palette, slot=slot))

    def draw_on_game(self, screen: Screen) -> None:
        """A rule above the first line that the chosen write reaches."""
        if self._record.raw_events and (event := self._record.raw_events[self._event])[2] != "resume":
            line = timeline.first_line_after(self._record, event[0])
            if line and event[2] in ("register", "write", "dma"):
                screen.canvas.fill((*screen.point(0, line), screen.rect.width, 1), _KINDS[event[2]])
