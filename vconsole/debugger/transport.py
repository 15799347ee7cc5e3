"""Control over time: pause, steps, speed, and the scrub bar."""

from __future__ import annotations

from pygame import Rect

from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import Control, UiCanvas
from vconsole.debugger.ui.widgets import Toolbar
from vconsole.debugger.workbench import Workbench

_SPEEDS = {0.0625: "1/16", 0.125: "1/8", 0.25: "1/4", 0.5: "1/2", 1.0: "1x", 2.0: "2x", 4.0: "4x", 8.0: "8x"}
_SPAN_WIDTH = 196


class Transport:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._session = bench.session

    def toggle_pause(self) -> None:
        if self._session.playing:
            self._session.pause()
        else:
            self._bench.settle_edits()
            self._session.play_on()

    def step_frame(self, count: int = 1) -> None:
        self._bench.settle_edits()
        for _ in range(count):
            self._session.step_once(self._session.read_pads())
            if self._bench.hit:
                break

    def step_back(self, count: int = 1) -> None:
        self.seek(self._bench.step - count)

    def seek(self, step: int) -> None:
        self._bench.drop_edits()
        self._session.seek(step)

    def step_line(self, count: int = 1) -> None:
        """Draw so many more lines. After the last, the step is finished."""
        bench = self._bench
        session = self._session
        if session.rewound or session.fault or session.rerun:
            session.notify("Lines can be stepped only at the newest frame of a running cartridge")
            return
        bench.settle_edits()
        bench.refresh()
        frame = session.console.frame
        line = count + (bench.lines_drawn if session.mid_step else 0)
        timing = bench.profile.timing
        beam_line, _ = session.console.position
        if line >= bench.profile.height or bench.profile.height <= beam_line < timing.vblank_line:
            session.step_once(session.read_pads())
        else:
            session.run_to(line, session.read_pads())
            # Back in VBlank, a handler has outlasted the frame, which ends the step.
            beam_line, _ = session.console.position
            if session.console.frame != frame and beam_line >= timing.vblank_line:
                session.step_once(session.read_pads())
        bench.refresh()
        bench.set_line(bench.lines_drawn - 1)

    def change_speed(self, step: int) -> None:
        speeds = list(_SPEEDS)
        place = sum(speed < self._session.speed for speed in speeds) + step
        self._session.speed = speeds[min(max(place, 0), len(speeds) - 1)]

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        session = self._session
        bar = Toolbar(canvas, rect.x, rect.y)
        word = "Pause" if session.playing else "Play on" if session.rewound else "Play"
        hint = "Gives up the frames after this one." if session.rewound else ""
        bar.button(word.ljust(7), self.toggle_pause, on=not session.playing, key="P", hint=hint, name="play")
        bar.button("Back", self.step_back, key="F5", hint="One frame back; ten with Shift.")
        bar.button(
            "Frame", self.step_frame, key="F6", hint="One frame on, with the buttons held; ten with Shift."
        )
        bar.button("Line", self.step_line, key="F7", hint="Draw one more line; eight with Shift.")
        bar.gap(6)
        bar.label("G H", theme.YELLOW)
        bar.stepper("speed", _SPEEDS.get(session.speed, f"{session.speed:g}x"), 4, self.change_speed)
        track = Rect(bar.x, rect.y, rect.right - _SPAN_WIDTH - bar.x, rect.height)
        canvas.fill(track, theme.WELL)
        if session.rerun:
            share = session.rerun.progress
            canvas.fill((*track.topleft, int(track.width * share), track.height), theme.GREEN)
            canvas.text(
                rect.right, rect.y + 3, f"re-running your input: {share:4.0%}", theme.GREEN, right=True
            )
            return
        self._draw_scrub_bar(canvas, track)
        history = session.history
        span = f"{history.seconds:.1f} s kept, in {history.size_bytes / 2**20:.1f} MiB"
        canvas.text(rect.right, rect.y + 3, span, theme.QUIET, right=True)

    def _draw_scrub_bar(self, canvas: UiCanvas, track: Rect) -> None:
        session = self._session
        history = session.history
        if not len(history):
            return
        first = history.first
        steps = max(len(history) - 1, 1)
        travel = track.width - 4

        def step_at(x: int) -> int:
            return first + round((x - 2) * steps / travel)

        mouse = canvas.mouse_in(track)
        hint = f"Drag to rewind: step {step_at(mouse[0])}. Marks are overruns of VBlank." if mouse else ""
        canvas.add(Control(track, "rewind", point=lambda x, y: self.seek(step_at(x)), wheel=self._turn), hint)
        x = track.x + (session.position - first) * travel // steps
        canvas.fill((track.x, track.y, x - track.x, track.height), theme.CHOSEN)
        overruns = self._bench.overruns.of(history)
        marks = {((step - first) * travel // steps, lagged) for step, lagged in overruns.items()}
        for across, lagged in sorted(marks):
            canvas.fill((track.x + across, track.y, 4, 9), theme.RED if lagged else theme.ORANGE)
        canvas.fill((x, track.y - 1, 4, track.height + 2), theme.YELLOW)
        canvas.text(track.x + 8, track.y + 4, f"step {first}", theme.QUIET)
        canvas.text(track.right - 8, track.y + 4, str(history.last), theme.QUIET, right=True)

    def _turn(self, turn: int) -> None:
        self.seek(self._session.position + turn)
