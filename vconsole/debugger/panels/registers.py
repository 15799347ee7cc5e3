"""The `registers` panel."""

from __future__ import annotations

from functools import partial

from pygame import Rect

from vconsole.debugger import machine_names
from vconsole.debugger.breakpoint_text import port_break
from vconsole.debugger.edits import RegisterEdit
from vconsole.debugger.panels.base import Panel, break_button
from vconsole.debugger.panels.register_detail import (
    RegisterDetail,
    draw_writes,
    edit_register,
    value_text,
    values_down_frame,
)
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import ROW, UiCanvas
from vconsole.debugger.ui.layout import clamp, split
from vconsole.debugger.ui.widgets import BUTTON, Facts, Scroller, Toolbar, field, list_row, table_head
from vconsole.debugger.variables import RunningGame
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.ports.bus import PortValue
from vconsole.hardware.register_map.addresses import APU_BASE
from vconsole.hardware.register_map.layout import layout_of
from vconsole.hardware.register_map.register import Latching, Register
from vconsole.hardware.register_map.video import PLANE_NAMES, layer_names

_ROW_HEIGHT = 18
_GROUPS_WIDTH = 58
_TABLE_WIDTH = 258
_OWN_NAME_WIDTH = 70
_NAME_WIDTH = 114
_VALUE_WIDTH = 84
_DISPLAY = "Display"
_SOUND = "Sound"
_PORTS = "Ports"


def _unlatched_values(game: RunningGame) -> dict[str, float]:
    """The registers that a record does not hold. A sound register has its write-only bits."""
    console = game.console
    values = {}
    for register in console.reg:
        if register.latching is Latching.NONE:
            stored = console.apu.stored_byte(register.address - APU_BASE)
            values[register.name] = console.reg.get(register.name, timed=False) if stored is None else stored
    return values


def _port_values(game: RunningGame) -> list[PortValue]:
    return game.console.port_values()


class RegistersPanel(Panel):
    """Every register as the chosen line was drawn with it, and the real machine's own ports."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._layout = layout_of(self.profile)
        self._list = Scroller()
        prefixes = (*layer_names(self.profile), *PLANE_NAMES)
        self._groups: dict[str, list[str]] = {name: [] for name in (_DISPLAY, *prefixes, _SOUND)}
        self._group_of: dict[str, str] = {}
        for register in self._layout.table:
            prefix, _, _ = register.name.partition("_")
            group = prefix if prefix in prefixes else _SOUND if register.address >= APU_BASE else _DISPLAY
            self._groups[group].append(register.name)
            self._group_of[register.name] = group
        if self.profile.port_adapter:
            self._groups[_PORTS] = []
        self._unlatched: dict[str, float] | None = None
        self._chosen_port = ""
        """A port can have a register's name, as STAT does, and this says that the port is meant."""

    @property
    def _group(self) -> str:
        name = self.bench.choice.register
        return _PORTS if name == self._chosen_port else self._group_of.get(name, _PORTS)

    def move(self, across: int, down: int) -> None:
        if across:
            names = list(self._groups)
            self._open(names[(names.index(self._group) + across) % len(names)])
        elif members := self._groups[self._group]:
            chosen = self.bench.choice.register
            row = members.index(chosen) + down if chosen in members else 0
            self._choose(self._group, members[clamp(row, len(members))])

    def page(self, step: int) -> None:
        self.move(0, step * self._list.room)

    def _choose(self, group: str, name: str) -> None:
        self.bench.choice.register = name
        self._chosen_port = name if group == _PORTS else ""

    def _open(self, group: str) -> None:
        """At the same register of another layer, if it has one."""
        _, _, ending = self.bench.choice.register.partition("_")
        like = f"{group}_{ending}"
        self._choose(group, like if like in self._group_of else next(iter(self._groups[group]), _PORTS))

    def _value(self, name: str) -> float | None:
        bench = self.bench
        if name in self._layout.slots:
            return bench.record.register(name, bench.line)
        if name == "LY":
            return bench.line
        edited = [edit.value for edit in bench.edits if isinstance(edit, RegisterEdit) and edit.name == name]
        if edited:
            return edited[-1]
        return None if self._unlatched is None else self._unlatched[name]

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        groups, rest = split(rect, _GROUPS_WIDTH, 8)
        self._draw_groups(canvas, groups)
        if self._group == _PORTS:
            self._draw_ports(canvas, *split(rest, _TABLE_WIDTH, 8))
            return
        if self._group in (_DISPLAY, _SOUND):
            self._unlatched = self.bench.past.ask(_unlatched_values)
        has_room_for_own_names = rest.width > 2 * _TABLE_WIDTH + _OWN_NAME_WIDTH
        table, detail = split(
            rest, _TABLE_WIDTH + _OWN_NAME_WIDTH if has_room_for_own_names else _TABLE_WIDTH, 8
        )
        chosen = self._layout.find(self.bench.choice.register)
        self._draw_table(canvas, table, chosen)
        RegisterDetail(self.bench, chosen, self._value(chosen.name)).draw(canvas, detail)

    def _draw_groups(self, canvas: UiCanvas, rect: Rect) -> None:
        bench = self.bench
        height = min(_ROW_HEIGHT, rect.height // len(self._groups))
        for row, name in enumerate(self._groups):
            place = Rect(rect.x, rect.y + row * height, rect.width, height)
            list_row(canvas, place, name == self._group, partial(self._open, name))
            control = f"{name}_CONTROL"
            is_on = control not in self._group_of or int(bench.record.register(control, bench.line)) & 1
            canvas.text(place.x + 4, place.y + 1, name, theme.TEXT if is_on else theme.FAINT)
        canvas.fill((rect.right + 3, rect.y, 1, rect.height), theme.RULE)

    def _draw_table(self, canvas: UiCanvas, rect: Rect, chosen: Register) -> None:
        bench = self.bench
        group = self._group
        names = self._groups[group]
        own_name_width = rect.width - _TABLE_WIDTH
        value_x = rect.x + _NAME_WIDTH + own_name_width
        titles = {"name": rect.x + 4, f"line {bench.line}": value_x + 3}
        if own_name_width:
            titles[self.profile.name] = rect.x + _NAME_WIDTH
        if self.newly(chosen):
            self._list.reveal(names.index(chosen.name))
        written = {event.target for event in bench.record.events}
        for row, place in self._list.rows(canvas, table_head(canvas, rect, titles), len(names), _ROW_HEIGHT):
            register = self._layout.find(names[row])
            value = self._value(register.name)
            y = place.y + 2
            list_row(canvas, place, register is chosen, partial(self._choose, group, register.name))
            canvas.text(
                place.x + 4, y, register.name, theme.QUIET if value == register.default else theme.TEXT
            )
            if own_name_width:
                own_name, _, _ = machine_names.own_name(self.profile, register.name).partition(" ")
                canvas.text(place.x + _NAME_WIDTH, y, own_name, theme.VIOLET)
            if register.read_only or value is None:
                canvas.text(value_x + 3, y, value_text(register, value), theme.QUIET)
            else:
                box = Rect(value_x, place.y + 1, _VALUE_WIDTH, ROW)
                commit = partial(edit_register, bench, register)
                field(canvas, box, register.name, value_text(register, value), commit)
            note_x = value_x + _VALUE_WIDTH + 6
            if self._layout.slots.get(register.name) in bench.latch.hdma:
                canvas.text(note_x, y, "HDMA", theme.PINK)
            elif values_down_frame(bench.record, register) is not None:
                canvas.text(note_x, y, "split", theme.ORANGE)
            elif register.name in written:
                canvas.text(note_x, y, "set", theme.GREEN)

    def _draw_ports(self, canvas: UiCanvas, table: Rect, detail: Rect) -> None:
        bench = self.bench
        ports = bench.past.ask(_port_values)
        names = self._groups[_PORTS] = [port.name for port in ports or ()]
        if not ports:
            unused = "The cartridge has not used this machine's own ports."
            Facts(canvas, table).note(bench.past.waiting if ports is None else unused)
            return
        if bench.choice.register == _PORTS:
            self._choose(_PORTS, names[0])
        chosen = bench.choice.register
        if self.newly(chosen) and chosen in names:
            self._list.reveal(names.index(chosen))
        place_x = table.x + _NAME_WIDTH
        value_x = place_x + _OWN_NAME_WIDTH
        body = table_head(canvas, table, {"name": table.x + 4, "place": place_x, "value": value_x})
        for row, place in self._list.rows(canvas, body, len(ports), _ROW_HEIGHT):
            port = ports[row]
            list_row(canvas, place, port.name == chosen, partial(self._choose, _PORTS, port.name))
            canvas.text(place.x + 4, place.y + 2, port.name)
            canvas.text(place_x, place.y + 2, port.place, theme.VIOLET)
            canvas.text(value_x, place.y + 2, f"${port.value:02X}")
        facts = Facts(canvas, detail)
        canvas.text(detail.x, detail.y, chosen)
        facts.gap(BUTTON)
        if which := port_break(self.profile, chosen):
            bar = Toolbar(canvas, detail.right - 45, detail.y - 2)
            break_button(bar, bench, which, f"Pause at the line that next writes {chosen}.")
        facts.note("As the step ended. A write-only port shows the last value written.")
        facts.gap()
        draw_writes(facts, bench, chosen)
