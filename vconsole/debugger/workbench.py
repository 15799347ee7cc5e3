"""What the panels share: the frame being looked at, the line, what is chosen, and the edits."""

from __future__ import annotations

import linecache
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.cartridge.pictures import Picture
from vconsole.debugger import decode
from vconsole.debugger.code_links import CodeLinks
from vconsole.debugger.edits import Edit
from vconsole.debugger.event_sources import StepSources
from vconsole.debugger.explanation import Contribution, Explanation
from vconsole.debugger.latest import Latest
from vconsole.debugger.past import Past
from vconsole.debugger.pixel_trace import trace
from vconsole.debugger.probe import Hit, Probe
from vconsole.debugger.timeline import Overruns
from vconsole.debugger.ui.layout import clamp
from vconsole.hardware import Console, FrameRecord, Profile
from vconsole.hardware.ppu.painter import Painter
from vconsole.hardware.ppu.plan import Planner
from vconsole.host.desktop.capture.pictures import save_capture
from vconsole.host.session.session import Session


@dataclass
class Choice:
    """What each panel has chosen. A link from another panel changes it."""

    address: int = 0
    layer: str = "BG0"
    cell: tuple[int, int] = (0, 0)
    entry: int = 0
    palette: int = 0
    slot: int = 0
    sheet: int = 1
    sheet_point: tuple[int, int] = (0, 0)
    register: str = "DISPLAY"

    def follow(self, part: Contribution) -> None:
        """Choose, in every panel, what drew a pixel."""
        if part.entry is not None:
            self.entry = part.entry
        if part.cell is not None and part.unit:
            self.layer = part.unit
            self.cell = part.cell
        if part.tile_address is not None:
            self.address = part.tile_address
        if part.sheet is not None and part.sheet_point is not None:
            self.sheet = part.sheet
            self.sheet_point = part.sheet_point
        if part.palette is not None and part.slot is not None:
            self.palette = part.palette
            self.slot = part.slot
        self.register = f"{part.unit}_{'X' if part.cell else 'CONTROL'}" if part.unit else "BACKDROP"


class _Moment(NamedTuple):
    """When one of these changes, another frame is shown."""

    console: Console
    cycle: int
    position: int
    mid_step: bool
    rewound: bool


class Workbench:
    """Panels read `record`, never the console, so that all of them show the same frame."""

    def __init__(self, session: Session, panel: str) -> None:
        self.session = session
        self.panel = panel
        self.past = Past(session)
        self.probe = Probe(session)
        self.code = CodeLinks(session.notify)
        self.overruns = Overruns()
        self._use_profile(session.console.profile)
        self.edits: list[Edit] = []
        self._moment: _Moment | None = None
        self._console = session.console
        self._followed_hit: Hit | None = None
        self._explanation: Latest[Explanation] = Latest()
        self.refresh()

    def _use_profile(self, profile: Profile) -> None:
        self.profile = profile
        self.planner = Planner(profile)
        self.painter = Painter(profile)
        self.choice = Choice()
        self.probe.breakpoints.clear()  # They name another machine's registers and memories.
        self.line = 0
        self.pixel: tuple[int, int] | None = None
        self.hidden: frozenset[str] = frozenset()

    def refresh(self) -> None:
        """Catch up with the session."""
        session = self.session
        console = session.console
        self.probe.catch_up()
        if console is not self._console:
            self._console = console
            linecache.checkcache()  # A reload has read the files again.
        if console.profile != self.profile:
            self._use_profile(console.profile)
        moment = _Moment(console, console.cycle, session.position, session.mid_step, session.rewound)
        if moment != self._moment:
            self._moment = moment
            self.drop_edits()
            self._unedited = console.record_so_far() if session.mid_step else session.record
            self.lines_drawn = self._lines_drawn()
            self._rebuild()
        if self.hit and self.hit is not self._followed_hit:
            self._follow_hit(self.hit)
        self.band = self.plan.band_on(self.line)
        self.latch = self.record.latch_on(self.line)

    @property
    def hit(self) -> Hit | None:
        """The breakpoint that stopped the step which is shown."""
        hit = self.probe.hit
        return hit if hit and hit.step == self.step and not self.session.playing else None

    @property
    def step(self) -> int:
        """The step that is shown, even if it has only begun."""
        return self.session.position + 1 if self.session.mid_step else self.session.position

    def _follow_hit(self, hit: Hit) -> None:
        self._followed_hit = hit
        self.pixel = None
        if hit.line is not None and hit.line < self.profile.height:
            self.line = hit.line
        if hit.entry is not None:
            self.choice.entry = hit.entry

    def event_sources(self) -> StepSources | None:
        """The line behind each write of the step. None if that is not known, and `past.waiting` says why."""
        if (sources := self.probe.event_sources.by_step.get(self.step)) is not None:
            return sources
        return {} if self.session.playing or self.session.mid_step else self.past.event_sources()

    def _lines_drawn(self) -> int:
        if not self.session.mid_step:
            return self.profile.height
        line, _ = self.session.console.position
        return 0 if line >= self.profile.timing.vblank_line else min(line, self.profile.height)

    def _rebuild(self) -> None:
        session = self.session
        record = self._unedited
        for edit in self.edits:
            record = edit.patched(record)
        self.record = record
        self.plan = self.planner.plan(record)
        self.painter.load(self.plan)
        plain = record is session.console.record and not self.hidden
        picture = session.picture() if plain else session.picture_of(record, self.hidden)
        self.drawn = picture is not None
        blank = np.zeros((self.profile.height, self.profile.width, 3), np.uint8)
        self.picture: Picture = blank if picture is None else picture

    @property
    def previous(self) -> FrameRecord:
        """The step before the one shown; at the start of the history, the same one."""
        session = self.session
        if session.mid_step:
            return session.record
        if session.position - 1 not in session.history:
            return self.record
        return session.history[session.position - 1]

    def set_line(self, line: int) -> None:
        self.line = clamp(line, self.profile.height)
        self.refresh()

    def go(self, panel: str, **chosen: object) -> None:
        self.panel = panel
        vars(self.choice).update(chosen)

    def export(self, subject: str, pixels: NDArray[np.uint32]) -> None:
        """Save some of the PPU's pixels as a PNG, with their holes clear."""
        rgba = np.ascontiguousarray(pixels, "<u4").view(np.uint8).reshape(*pixels.shape, 4)
        save_capture(self.session, rgba, subject)

    def toggle_hidden(self, pass_name: str) -> None:
        self.hidden ^= {pass_name}
        self._rebuild()

    def ask(self, x: int, y: int) -> None:
        """Pause, and explain a pixel."""
        self.session.pause()
        self.pixel = clamp(x, self.profile.width), clamp(y, self.profile.height)
        self.set_line(y)
        if explanation := self.explanation():
            for part in reversed(explanation.contributions):
                if part is explanation.top or (part.fate != "hole" and part.kind == "layer"):
                    self.choice.follow(part)
            for part in explanation.dropped[:1] or filter(None, [explanation.top]):
                self.choice.follow(part)

    def explanation(self) -> Explanation | None:
        if self.pixel is None:
            return None
        x, y = self.pixel
        try_effects = self.drawn and not self.session.playing

        def explain() -> Explanation:
            red, green, blue = self.picture[y, x].tolist()
            return trace(self.record, x, y, (red, green, blue), self.hidden, try_effects=try_effects)

        return self._explanation.get((self.plan, self.hidden, self.pixel, try_effects), explain)

    def edit(self, edit: Edit) -> None:
        self.session.pause()
        self.edits.append(edit)
        self._rebuild()

    def undo(self) -> None:
        if self.edits:
            self.edits.pop()
            self._rebuild()

    @property
    def why_edits_lapse(self) -> str:
        """Why edits cannot go into the console, if they cannot: input alone must reproduce a recording."""
        session = self.session
        if session.recording or session.replay_left:
            return "this run is being recorded" if session.recording else "this run is a replay"
        return "this frame is in the past" if session.rewound or session.fault else ""

    def settle_edits(self) -> None:
        """Call before time moves on."""
        if self.why_edits_lapse:
            self.drop_edits()
        for edit in self.edits:
            edit.write(self.session.console)
        self._clear_edits()

    def drop_edits(self) -> None:
        if self.edits:
            reason = self.why_edits_lapse or "another frame is shown"
            self.session.notify(f"{decode.counted(len(self.edits), 'edit')} dropped: {reason}")
            self._clear_edits()

    def _clear_edits(self) -> None:
        self.edits = []
        self._moment = None
