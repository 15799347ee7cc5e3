"""The right side of the `registers` panel: one register's fields, its writes, and its value on each line."""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode, machine_names
from vconsole.debugger.breakpoints import RegisterBreak
from vconsole.debugger.edits import RegisterEdit, parse_number
from vconsole.debugger.panels.base import break_button
from vconsole.debugger.timeline import first_line_after
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Control, UiCanvas
from vconsole.debugger.ui.layout import clamp
from vconsole.debugger.ui.widgets import BUTTON, HEADING, Facts, Toolbar, field
from vconsole.debugger.workbench import Workbench
from vconsole.hardware import Button, FrameRecord
from vconsole.hardware.record.blend import blend_mode
from vconsole.hardware.record.line_table import LineTable
from vconsole.hardware.record.line_values import values_by_line
from vconsole.hardware.register_map.addresses import APU_BASE
from vconsole.hardware.register_map.layout import layout_of
from vconsole.hardware.register_map.register import Field, Register

_RUNS_LISTED = 6
_WRITES_LISTED = 4
_FIELD_X = 14 * font.WIDTH


def value_text(register: Register, value: float | None) -> str:
    if value is None:
        return "?"
    if register.kind == "real":
        return f"{value:.6g}"
    hexadecimal = register.fields or register.name.endswith(("MAP", "TILES", "BACKDROP", "PAD0", "PAD1"))
    return f"{int(value):#04x}" if hexadecimal or register.address >= APU_BASE else str(int(value))


def values_down_frame(record: FrameRecord, register: Register) -> NDArray[np.float64] | None:
    """A register's value on each line, if that varies."""
    if (slot := layout_of(record.profile).slots.get(register.name)) is None:
        return None
    words = values_by_line(record, slot, 1)
    if isinstance(words, bytes) or (words == words[0]).all():
        return None
    values = words[:, 0].view(np.float64) if register.kind == "real" else words[:, 0].astype(np.float64)
    return np.nan_to_num(values)


def edit_register(bench: Workbench, register: Register, text: str) -> None:
    bench.edit(RegisterEdit.parse(bench.profile, register.name, text, bench.line))


def _table_on_line(bench: Workbench, name: str) -> LineTable | None:
    """The HDMA table that gives a register its value on the chosen line."""
    table = bench.latch.hdma.get(layout_of(bench.profile).slots.get(name, -1))
    return table if table and 0 <= bench.line - table.first < len(table.values) else None


def draw_writes(facts: Facts, bench: Workbench, name: str, register: Register | None = None) -> None:
    """The writes to a register or a port that are nearest the chosen line, each with the game's line."""
    record = bench.record
    writes = [event for event in record.events if machine_names.with_own_target(event).target == name]
    if not writes or facts.rest.height < HEADING + 2 * ROW:
        return
    facts.heading(f"{decode.counted(len(writes), 'write')} in this frame")
    sources = bench.event_sources()
    reached = sum((first_line_after(record, event.cycle) or 0) <= bench.line for event in writes)
    is_overridden = _table_on_line(bench, name) is not None
    first = clamp(reached - _WRITES_LISTED // 2, len(writes) - _WRITES_LISTED + 1)
    for number, event in enumerate(writes[first : first + _WRITES_LISTED], first):
        line, dot = record.clock.position(event.cycle)
        value = machine_names.with_own_target(event).value
        text = value_text(register, value) if register else f"{int(value):#04x}"
        in_force = number == reached - 1 and not is_overridden
        facts.note(f"line {line}, dot {dot}: {text}", theme.YELLOW if in_force else theme.TEXT)
        if (source := (sources or {}).get(event)) and (row := facts.row()):
            bench.code.draw(facts.canvas, row, source, chosen=in_force or not reached)
    if sources is None:
        facts.note(bench.past.waiting, theme.ORANGE)
    facts.gap()


class RegisterDetail:
    def __init__(self, bench: Workbench, register: Register, value: float | None) -> None:
        self._bench = bench
        self._register = register
        self._value = value

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self._bench
        register = self._register
        facts = Facts(canvas, rect, 6)
        self._draw_head(facts)
        if self._value is None:
            facts.note(bench.past.waiting, theme.ORANGE)
            return
        slot = layout_of(bench.profile).slots.get(register.name)
        if slot is None and register.name != "LY":
            facts.note("As the step ended.")
        if register.kind != "real" and (meaning := self._meaning(int(self._value))):
            facts.fact("means", meaning, theme.GREEN)
        facts.gap(4)
        for part in register.fields:
            self._draw_field(facts, part, int(self._value))
        if slot is not None and slot in bench.latch.hdma and (source := bench.latch.hdma[slot].source):
            bench.code.fact(facts, "HDMA", source)
            facts.gap()
        draw_writes(facts, bench, register.name, register)
        values = values_down_frame(bench.record, register)
        if values is not None and facts.rest.height > 60:
            self._draw_runs(facts, values)
            self._draw_plot(canvas, facts.rest.inflate(0, -12), values)

    def _draw_head(self, facts: Facts) -> None:
        register = self._register
        if not register.read_only:
            bar = Toolbar(facts.canvas, facts.rect.right - 45, facts.y - 2)
            hint = f"Pause at the line that next writes {register.name}."
            break_button(bar, self._bench, RegisterBreak(register.name), hint)
        facts.canvas.text(facts.rect.x, facts.y, register.name)
        facts.gap(BUTTON)
        if own_name := machine_names.own_name(self._bench.profile, register.name):
            facts.note(own_name, theme.VIOLET)
        help_text = register.help.replace("`", "").removesuffix(".")
        facts.note(f"{help_text[:1].upper()}{help_text[1:]}.", theme.TEXT)
        access = "read-only " if register.read_only else ""
        size = decode.counted(register.width_bytes, f"{access}byte")
        facts.note(f"{size} at {register.address:#x}, {register.kind}")

    def _draw_field(self, facts: Facts, part: Field, value: int) -> None:
        """A field's help is shown beneath it only if there would be room for that of every field."""
        row = facts.row()
        if row is None:
            return
        canvas = facts.canvas
        span = decode.span_text(part.low_bit, part.low_bit + part.bits - 1)
        canvas.text(row.x, row.y, part.name)
        canvas.text(
            row.x + _FIELD_X + 36, row.y, f"bits {span}" if part.bits > 1 else f"bit {span}", theme.FAINT
        )
        box = Rect(row.x + _FIELD_X, row.y - 1, 30, ROW)
        field(canvas, box, part.name, str(part.read(value)), partial(self._commit_field, part, value))
        help_text = part.help.replace("`", "")
        if self._fields_height(row.width) < facts.rect.height // 2:
            inset = Rect(row.x + 8, facts.y, row.width - 8, facts.rest.height)
            facts.y = canvas.paragraph(inset, help_text)
        elif canvas.mouse_in(Rect(row.topleft, (_FIELD_X, ROW))):
            canvas.hint = f"{part.name}: {help_text}"
        facts.gap(3)

    def _fields_height(self, width: int) -> int:
        return sum(2 + len(part.help) * font.WIDTH // width for part in self._register.fields) * ROW

    def _commit_field(self, part: Field, value: int, text: str) -> None:
        if not isinstance(number := parse_number(text), int):
            raise ValueError(f"the field {part.name} takes a whole number, not {text!r}")
        edit_register(self._bench, self._register, str(part.written(value, number)))

    def _meaning(self, value: int) -> str:
        bench = self._bench
        _, _, ending = self._register.name.rpartition("_")
        if ending == "BLEND":
            return blend_mode(value).name
        if ending == "FX" and value in bench.latch.fx:
            return decode.program_name(bench.latch.fx[value])
        if ending == "TAG" and value in bench.record.symbols.layer_keys:
            return f"the layer {bench.record.symbols.layer_keys[value]!r}"
        if ending in ("PAD0", "PAD1"):
            return " ".join(str(button.name) for button in Button(value))
        return decode.hex_color(bench.profile.color.decode(value)) if ending == "BACKDROP" else ""

    def _draw_runs(self, facts: Facts, values: NDArray[np.float64]) -> None:
        bench = self._bench
        starts = [0, *(np.flatnonzero(np.diff(values)) + 1).tolist()]
        facts.heading(f"Down the frame: {len(starts)} runs")
        runs = list(zip(starts, [*starts[1:], len(values)], strict=True))
        here = sum(start <= bench.line for start in starts) - 1
        first = clamp(here - _RUNS_LISTED // 2, len(runs) - _RUNS_LISTED + 1)
        for start, end in runs[first : first + _RUNS_LISTED]:
            color = theme.YELLOW if start <= bench.line < end else theme.TEXT
            value = bench.record.register(self._register.name, start)
            span = f"line{'s' if end - start > 1 else ' '} {decode.span_text(start, end - 1)}"
            facts.note(f"{span:14} {value_text(self._register, value)}", color)

    def _draw_plot(self, canvas: UiCanvas, plot: Rect, values: NDArray[np.float64]) -> None:
        bench = self._bench
        plot.height = min(plot.height, len(values))
        if plot.height < 40:
            return
        lines = np.arange(plot.height) * len(values) // plot.height
        values = values / np.abs(values).max()
        across = ((values[lines] - values.min()) / np.ptp(values) * (plot.width - 9) + 4).astype(int)[:, None]
        canvas.fill(plot, theme.WELL)
        canvas.stencil(plot.x, plot.y, np.arange(plot.width) < across, theme.CHOSEN)
        canvas.stencil(plot.x, plot.y, np.abs(np.arange(plot.width) - across) <= 1, theme.BLUE)
        canvas.fill((plot.x, plot.y + bench.line * plot.height // len(values), plot.width, 1), theme.YELLOW)
        canvas.add(Control(plot, point=lambda x, y: bench.set_line(int(lines[y]))), "Click to choose a line.")
