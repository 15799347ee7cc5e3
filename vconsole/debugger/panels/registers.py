"""The `registers` panel."""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.edits import RegisterEdit, parse_number
from vconsole.debugger.panels.base import Panel, below, clamp, split
from vconsole.debugger.timeline import first_line_after
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Canvas, Control
from vconsole.debugger.ui.widgets import Facts, Scroller, field, list_row
from vconsole.debugger.workbench import Workbench
from vconsole.hardware import Button
from vconsole.hardware.record.blend import blend_mode
from vconsole.hardware.record.line_values import values_by_line
from vconsole.hardware.register_map.addresses import APU_BASE
from vconsole.hardware.register_map.layout import layout_of
from vconsole.hardware.register_map.register import Field, Register
from vconsole.hardware.register_map.video import PLANE_NAMES, layer_names

_ROW_HEIGHT = 18
_RUNS_LISTED, _WRITES_LISTED = 6, 4


class RegistersPanel(Panel):
    """Every register as the chosen line was drawn with it."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._layout, self._list = layout_of(self.profile), Scroller()
        units = (*layer_names(self.profile), *PLANE_NAMES)
        self._groups: dict[str, list[Register]] = {name: [] for name in ("Display", *units, "Sound")}
        self._group_of: dict[str, str] = {}
        for register in self._layout.table:
            prefix = register.name.partition("_")[0]
            group = prefix if prefix in units else "Sound" if register.address >= APU_BASE else "Display"
            self._groups[group].append(register)
            self._group_of[register.name] = group
        self._live: dict[str, float] | None = None

    def move(self, across: int, down: int) -> None:
        choice, names = self.bench.choice, list(self._groups)
        group = self._group_of[choice.register]
        if across:
            self._open(names[(names.index(group) + across) % len(names)])
        else:
            members = [register.name for register in self._groups[group]]
            choice.register = members[clamp(members.index(choice.register) + down, len(members))]

    def page(self, step: int) -> None:
        self.move(0, step * self._list.room)

    def _open(self, group: str) -> None:
        """At the same register of another layer, if it has one."""
        like = f"{group}_{self.bench.choice.register.partition('_')[2]}"
        self.bench.choice.register = like if like in self._group_of else self._groups[group][0].name

    def _by_line(self, register: Register) -> NDArray[np.float64] | None:
        """Its value on each line, if that varies."""
        if (slot := self._layout.slots.get(register.name)) is None:
            return None
        words = values_by_line(self.bench.record, slot, 1)
        if isinstance(words, bytes) or (words == words[0]).all():
            return None
        values = words[:, 0].view(np.float64) if register.kind == "real" else words[:, 0].astype(np.float64)
        return np.nan_to_num(values)

    def _value(self, register: Register) -> float | None:
        bench, name = self.bench, register.name
        if name in self._layout.slots:
            return bench.record.register(name, bench.line)
        if name == "LY":
            return bench.line
        edited = [edit.value for edit in bench.edits if isinstance(edit, RegisterEdit) and edit.name == name]
        return edited[-1] if edited else None if self._live is None else self._live[name]

    def _commit(self, register: Register, text: str) -> None:
        self.bench.edit(RegisterEdit.parse(self.profile, register.name, text, self.bench.line))

    def _commit_field(self, register: Register, part: Field, value: int, text: str) -> None:
        if not isinstance(number := parse_number(text), int):
            raise ValueError(f"the field {part.name} takes a whole number, not {text!r}")
        self._commit(register, str(part.written(value, number)))

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        bench = self.bench
        chosen = self._layout.find(bench.choice.register)
        group = self._group_of[chosen.name]
        self._live = bench.past.registers() if group in ("Display", "Sound") else None
        groups, rest = split(rect, 62, 8)
        for row, name in enumerate(self._groups):
            place = Rect(groups.x, groups.y + row * 17, groups.width, 17)
            list_row(canvas, place, name == group, partial(self._open, name))
            on = name in ("Display", "Sound") or int(bench.record.register(f"{name}_CONTROL", bench.line)) & 1
            canvas.text(place.x + 4, place.y + 1, name, theme.TEXT if on else theme.FAINT)
        canvas.fill((groups.right + 3, rect.y, 1, rect.height), theme.RULE)
        table, detail = split(rest, 316)
        self._draw_table(canvas, table, self._groups[group], chosen)
        self._draw_detail(canvas, detail, chosen)

    def _draw_table(self, canvas: Canvas, rect: Rect, registers: list[Register], chosen: Register) -> None:
        bench, address_x, value_x, note_x = self.bench, rect.x + 122, rect.x + 166, rect.x + 260
        for x, title in (rect.x + 4, "name"), (address_x, "bus"), (value_x + 3, f"line {bench.line}"):
            canvas.text(x, rect.y, title, theme.QUIET)
        canvas.fill((rect.x, rect.y + ROW, rect.width, 1), theme.RULE)
        if self.newly(chosen):
            self._list.reveal(registers.index(chosen))
        written = {event[3] for event in bench.record.raw_events}
        for row, place in self._list.rows(canvas, below(rect, rect.y + ROW + 3), len(registers), _ROW_HEIGHT):
            register, y = registers[row], place.y + 2
            list_row(
                canvas, place, register is chosen, partial(bench.go, "registers", register=register.name)
            )
            value = self._value(register)
            canvas.text(
                place.x + 4, y, register.name, theme.QUIET if value == register.default else theme.TEXT
            )
            canvas.text(
                address_x, y, f"{register.address:x}", theme.QUIET if register is chosen else theme.FAINT
            )
            if register.read_only or value is None:
                canvas.text(value_x + 3, y, _text(register, value), theme.QUIET)
            else:
                box = Rect(value_x, place.y + 1, 90, ROW)
                field(canvas, box, register.name, _text(register, value), partial(self._commit, register))
            if self._layout.slots.get(register.name) in bench.latch.hdma:
                canvas.text(note_x, y, "HDMA", theme.PINK)
            elif self._by_line(register) is not None:
                canvas.text(note_x, y, "split", theme.ORANGE)
            elif register.name in written:
                canvas.text(note_x, y, "set", theme.GREEN)

    def _draw_detail(self, canvas: Canvas, rect: Rect, register: Register) -> None:
        facts, value = Facts(canvas, rect, 9), self._value(register)
        facts.heading(register.name)
        facts.note(_sentence(register.help), theme.TEXT)
        facts.gap(4)
        kind = f"{decode.counted(register.width_bytes, 'byte')}, {register.kind}"
        facts.note(kind + ", read-only" * register.read_only)
        if value is None:
            facts.note(self.bench.past.waiting, theme.ORANGE)
            return
        if register.name not in self._layout.slots and register.name != "LY":
            facts.note("Not latched by line: as the step ended.")
        if meaning := self._meaning(register, int(value) if register.kind != "real" else 0):
            facts.fact("means", meaning, theme.GREEN)
        facts.gap()
        for part in register.fields:
            if facts.full:
                break
            bits = decode.span_text(part.low_bit, part.low_bit + part.bits - 1)
            canvas.text(
                rect.x + 14 * font.WIDTH + 36, facts.y, f"bit{'s' * (part.bits > 1)} {bits}", theme.FAINT
            )
            canvas.text(rect.x, facts.y, part.name)
            commit = partial(self._commit_field, register, part, int(value))
            box = Rect(rect.x + 14 * font.WIDTH, facts.y - 1, 30, ROW)
            field(canvas, box, part.name, str(part.read(int(value))), commit)
            inset = Rect(rect.x + 8, facts.y + ROW, rect.width - 8, rect.bottom - facts.y - ROW)
            facts.y = canvas.paragraph(inset, part.help.replace("`", "")) + 3
        self._draw_writes(facts, register)
        if (values := self._by_line(register)) is not None and facts.rest.height > 60:
            self._draw_lines(facts, register, values)

    def _draw_writes(self, facts: Facts, register: Register) -> None:
        record = self.bench.record
        writes = [event for event in record.raw_events if event[3] == register.name]
        if not writes or facts.rest.height < 3 * ROW:
            return
        facts.heading(f"{decode.counted(len(writes), 'write')} in this frame")
        reached = sum((first_line_after(record, event[0]) or 0) <= self.bench.line for event in writes)
        first = clamp(reached - _WRITES_LISTED // 2, len(writes) - _WRITES_LISTED + 1)
        for cycle, _, _, _, value, _ in writes[first : first + _WRITES_LISTED]:
            line, dot = record.clock.position(cycle)
            facts.note(f"line {line}, dot {dot}: {_text(register, value)}", theme.TEXT)
        facts.gap()

    def _meaning(self, register: Register, value: int) -> str:
        bench, ending = self.bench, register.name.rpartition("_")[2]
        if ending == "BLEND":
            return blend_mode(value).name
        if ending == "FX" and value in bench.latch.fx:
            return decode.program_name(bench.latch.fx[value])
        if ending == "TAG" and value in bench.record.symbols.layer_keys:
            return f"the layer {bench.record.symbols.layer_keys[value]!r}"
        if ending in ("PAD0", "PAD1"):
            return " ".join(str(button.name) for button in Button(value))
        return decode.hex_color(self.profile.color.decode(value)) if ending == "BACKDROP" else ""

    def _draw_lines(self, facts: Facts, register: Register, values: NDArray[np.float64]) -> None:
        bench, canvas = self.bench, facts.canvas
        starts = [0, *(np.flatnonzero(np.diff(values)) + 1).tolist()]
        facts.heading(f"Down the frame: {len(starts)} runs")
        runs = list(zip(starts, [*starts[1:], len(values)], strict=True))
        here = sum(start <= bench.line for start in starts) - 1
        first = clamp(here - _RUNS_LISTED // 2, len(runs) - _RUNS_LISTED + 1)
        for start, end in runs[first : first + _RUNS_LISTED]:
            if not facts.full:
                color = theme.YELLOW if start <= bench.line < end else theme.TEXT
                value = bench.record.register(register.name, start)
                span = f"line{'s' if end - start > 1 else ' '} {decode.span_text(start, end - 1)}"
                facts.note(f"{span:14} {_text(register, value)}", color)
        plot = facts.rest.inflate(0, -12)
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


def _text(register: Register, value: float | None) -> str:
    if value is None:
        return "?"
    if register.kind == "real":
        return f"{value:.6g}"
    hexadecimal = register.fields or register.name.endswith(("MAP", "TILES", "BACKDROP", "PAD0", "PAD1"))
    return f"{int(value):#04x}" if hexadecimal or register.address >= APU_BASE else str(int(value))


def _sentence(text: str) -> str:
    return (text[:1].upper() + text[1:]).replace("`", "").removesuffix(".") + "."
