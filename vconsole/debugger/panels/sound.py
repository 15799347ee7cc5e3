"""The `sound` panel."""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger.panels.base import Panel
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import ROW, UiCanvas
from vconsole.debugger.ui.layout import clamp, split
from vconsole.debugger.ui.widgets import Facts, Toolbar, link
from vconsole.debugger.variables import RunningGame
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.apu import CHANNEL_NAMES
from vconsole.hardware.apu.status import ChannelStatus

_NOTES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
_FIRST_REGISTERS = {"pulse 1": "NR12", "pulse 2": "NR22", "wave": "NR32", "noise": "NR42"}
_FACTS_WIDTH = 330
_METER_WIDTH = 70
_SHAPE_WIDTH = 64
_TONE_PEAK = 8192
_SAMPLE_PEAK = 32768


class _ChannelSound(NamedTuple):
    status: ChannelStatus
    samples: NDArray[np.float64]
    """The step's sound from this channel alone, as mono and with no offset."""


def _listen(game: RunningGame) -> list[_ChannelSound]:
    apu = game.console.apu
    named = zip(CHANNEL_NAMES, apu.statuses(), strict=True)
    return [_ChannelSound(status, _centred(apu.mix([name]))) for name, status in named]


def _centred(sound: NDArray[np.int16]) -> NDArray[np.float64]:
    mono: NDArray[np.float64] = sound.mean(axis=1)
    return mono - mono.mean() if len(mono) else mono


def note_name(hertz: float) -> str:
    """The nearest note, and how many cents the pitch is from it, as in "A4 +3"."""
    semitones = 69 + 12 * math.log2(hertz / 440)
    octave, note = divmod(round(semitones), 12)
    return f"{_NOTES[note]}{octave - 1} {round(100 * (semitones - round(semitones))):+d}"


class SoundPanel(Panel):
    """Each channel's note, volume and waveform, with mute and solo."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._chosen = 0

    def move(self, across: int, down: int) -> None:
        """Left mutes the chosen channel, and right plays it alone."""
        self._chosen = clamp(self._chosen + down, len(CHANNEL_NAMES))
        if across:
            toggle = self._toggle_mute if across < 0 else self._toggle_solo
            toggle(CHANNEL_NAMES[self._chosen])

    def page(self, step: int) -> None:
        self.move(0, step * len(CHANNEL_NAMES))

    def _toggle_mute(self, name: str) -> None:
        self.bench.session.muted_channels ^= {name}

    def _is_solo(self, name: str) -> bool:
        return self.bench.session.muted_channels == set(CHANNEL_NAMES) - {name}

    def _toggle_solo(self, name: str) -> None:
        others = frozenset(CHANNEL_NAMES) - {name}
        self.bench.session.muted_channels = frozenset() if self._is_solo(name) else others

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        channels = self.bench.past.ask(_listen)
        if channels is None:
            facts = Facts(canvas, rect)
            facts.heading("Looking for this frame's sound")
            facts.note(self.bench.past.waiting)
            return
        height = rect.height // len(channels)
        for number, (name, channel) in enumerate(zip(CHANNEL_NAMES, channels, strict=True)):
            row = Rect(rect.x, rect.y + number * height, rect.width, height - 6)
            if number == self._chosen:
                canvas.fill((row.x - 6, row.y, 3, row.height), theme.YELLOW)
            is_muted = name in self.bench.session.muted_channels
            color = theme.FAINT if is_muted else theme.SERIES[number % len(theme.SERIES)]
            facts_place, scope = split(row, _FACTS_WIDTH, gap=6)
            self._draw_facts(canvas, facts_place, name, channel.status, color)
            peak = _TONE_PEAK if name in _FIRST_REGISTERS else _SAMPLE_PEAK
            _draw_wave(canvas, scope, channel.samples / peak, color)

    def _draw_facts(
        self, canvas: UiCanvas, rect: Rect, name: str, status: ChannelStatus, color: theme.Color
    ) -> None:
        register = _FIRST_REGISTERS.get(name, f"{name}_CONTROL")
        link(canvas, rect.x, rect.y + 3, name, partial(self.bench.go, "registers", register=register))
        bar = Toolbar(canvas, rect.x + 56, rect.y)
        is_muted = name in self.bench.session.muted_channels
        bar.button("Mute", partial(self._toggle_mute, name), on=is_muted, name=f"mute {name}")
        bar.button("Solo", partial(self._toggle_solo, name), on=self._is_solo(name), name=f"solo {name}")
        if not status.playing:
            bar.label("off", theme.FAINT)
            return
        if status.pitch_hz:
            bar.label(note_name(status.pitch_hz), theme.YELLOW)
            bar.label(f"{status.pitch_hz:,.1f} Hz")
        canvas.text(rect.x, rect.y + 24, status.detail, theme.QUIET)
        x = rect.x
        y = rect.y + 24 + ROW
        for side, volume in ("L", status.left_volume), ("R", status.right_volume):
            x = canvas.text(x, y, side, theme.QUIET) + 4
            canvas.fill((x, y + 3, _METER_WIDTH, 8), theme.WELL)
            canvas.fill((x, y + 3, round(_METER_WIDTH * min(volume, 1)), 8), color)
            x += _METER_WIDTH + 8
        if status.cycle:
            shape = Rect(rect.right - _SHAPE_WIDTH, rect.y + 24, _SHAPE_WIDTH, rect.height - 24)
            levels = np.repeat(status.cycle, _SHAPE_WIDTH // len(status.cycle))
            _draw_wave(canvas, shape, 2 * levels - 1, color)


def _draw_wave(canvas: UiCanvas, rect: Rect, levels: NDArray[np.float64], color: theme.Color) -> None:
    """`levels` run from -1 to 1, and are spread over the width."""
    canvas.fill(rect, theme.WELL)
    if not levels.any():
        canvas.fill((rect.x, rect.centery, rect.width, 1), theme.RULE)
        return
    levels = levels[:: len(levels) // (4 * rect.width) + 1]
    x = np.linspace(rect.x, rect.right - 1, len(levels))
    y = rect.centery - levels.clip(-1, 1) * (rect.height / 2 - 2)
    canvas.lines(zip(x.tolist(), y.tolist(), strict=True), color)
