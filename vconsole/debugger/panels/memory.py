"""The `memory` panel."""

from __future__ import annotations

from functools import partial
from typing import get_args

from pygame import Rect

from vconsole.debugger import decode, machine_names
from vconsole.debugger.breakpoints import AddressBreak, Breakpoint, SaveBreak, VramBreak
from vconsole.debugger.edits import BytesEdit, MemoryName, parse_below
from vconsole.debugger.lookback import Lookback
from vconsole.debugger.panels.base import Panel, break_button
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, Control, UiCanvas
from vconsole.debugger.ui.layout import above, below, clamp
from vconsole.debugger.ui.widgets import Facts, Scroller, Toolbar, legend, table_head
from vconsole.debugger.variables import RunningGame
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.register_map.addresses import SRAM_BASE, VRAM_BASE

_ROW_BYTES = 16
_BYTE_WIDTH = 3 * font.WIDTH + 1
_DETAIL_HEIGHT = 92

_Memories = dict[MemoryName, bytes]


def _read_memories(game: RunningGame) -> _Memories:
    """Those that a record does not hold."""
    return {"work RAM": bytes(game.console.work_ram), "save": game.console.sram.dump()}


class MemoryPanel(Panel):
    """A hex editor for VRAM, work RAM and the save."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._memory: MemoryName = "vram"
        self._offsets: dict[MemoryName, int] = {"work RAM": 0, "save": 0}
        self._list = Scroller()
        self._lookback: Lookback[_Memories] = Lookback(bench)
        self._now: _Memories = {}

    @property
    def _size(self) -> int:
        return self.profile.vram_bytes if self._memory == "vram" else len(self._now.get(self._memory, b""))

    @property
    def _offset(self) -> int:
        """In VRAM it is the address that the `vram` panel shares."""
        return clamp(self._offsets.get(self._memory, self.bench.choice.address), self._size)

    def _choose(self, offset: int) -> None:
        if self._memory == "vram":
            self.bench.choice.address = clamp(offset, self._size)
        else:
            self._offsets[self._memory] = clamp(offset, self._size)

    def move(self, across: int, down: int) -> None:
        self._choose(self._offset + across + down * _ROW_BYTES)

    def page(self, step: int) -> None:
        self.move(0, step * self._list.room)

    def _read(self, start: int, length: int) -> bytes:
        if self._memory == "vram":
            return decode.read_bytes(self.bench.latch.vram, start, length)
        return self._now[self._memory][start : start + length]

    def _read_earlier(self, start: int, length: int) -> bytes:
        if self._memory == "vram":
            return decode.read_bytes(self.bench.previous.latches[-1].vram, start, length)
        return (self._lookback.earlier or self._now)[self._memory][start : start + length]

    def _with_edits(self, memories: _Memories) -> _Memories:
        edited = dict(memories)
        for edit in self.bench.edits:
            if isinstance(edit, BytesEdit) and edit.memory in edited:
                data = edited[edit.memory]
                edited[edit.memory] = data[: edit.offset] + edit.data + data[edit.offset + len(edit.data) :]
        return edited

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        if self._memory != "vram":
            self._now = self._with_edits(self._lookback.ask(_read_memories) or {})
        bar = Toolbar(canvas, rect.x, rect.y)
        for name in get_args(MemoryName):
            choose = partial(setattr, self, "_memory", name)
            bar.button(name, choose, on=name == self._memory, name=f"show {name}")
        body = below(rect, rect.y + 28)
        if not self._size:
            absent = f"The {self.profile.label} profile has no work RAM."
            Facts(canvas, body).note(absent if self._now else self.bench.past.waiting)
            return
        bar.gap()
        bar.label("go to")
        bar.field("address", 84, self._go_to)
        bar.gap()
        legend(canvas, bar.x, bar.y + 3, {"changed": theme.ORANGE})
        self._draw_rows(canvas, above(body, body.bottom - _DETAIL_HEIGHT - 6))
        self._draw_detail(canvas, below(body, body.bottom - _DETAIL_HEIGHT))

    def _go_to(self, text: str) -> None:
        """An offset in the memory, or an address of the bus that lies in it."""
        number = parse_below(text, 1 << 32)
        if number >= self._size:
            offsets = {
                "vram": machine_names.vram_offset(self.profile, number),
                "work RAM": machine_names.work_ram_offset(self.profile, number),
                "save": number - SRAM_BASE,
            }
            offset = offsets[self._memory]
            if offset is None or not 0 <= offset < self._size:
                raise ValueError(f"{self._memory} has the offsets 0 to {self._size - 1:#x}, and not {text}")
            number = offset
        self._choose(number)

    def _draw_rows(self, canvas: UiCanvas, rect: Rect) -> None:
        digits = max(len(f"{self._size - 1:x}"), 4)
        bytes_x = rect.x + (digits + 2) * font.WIDTH
        letters_x = bytes_x + _ROW_BYTES * _BYTE_WIDTH + font.WIDTH
        titles = {f"{column:2x}": bytes_x + column * _BYTE_WIDTH for column in range(_ROW_BYTES)}
        chosen = self._offset
        if self.newly((self._memory, chosen)):
            self._list.reveal(chosen // _ROW_BYTES)
        for row, place in self._list.rows(canvas, table_head(canvas, rect, titles), self._size // _ROW_BYTES):
            first = row * _ROW_BYTES
            data = self._read(first, _ROW_BYTES)
            earlier = self._read_earlier(first, _ROW_BYTES)
            canvas.text(place.x, place.y + 1, f"{first:0{digits}x}", theme.QUIET)
            for column, byte in enumerate(data):
                x = bytes_x + column * _BYTE_WIDTH
                if first + column == chosen:
                    canvas.fill((x - 3, place.y, _BYTE_WIDTH - 2, ROW), theme.CHOSEN)
                color = theme.ORANGE if byte != earlier[column] else theme.TEXT if byte else theme.FAINT
                canvas.text(x, place.y + 1, f"{byte:02x}", color)
            letters = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in data)
            canvas.text(letters_x, place.y + 1, letters, theme.QUIET)
            cells = Rect(bytes_x - 3, place.y, _ROW_BYTES * _BYTE_WIDTH, ROW)
            canvas.add(Control(cells, point=partial(self._choose_in_row, first)))

    def _choose_in_row(self, first: int, x: int, y: int) -> None:
        self._choose(first + x // _BYTE_WIDTH)

    def _draw_detail(self, canvas: UiCanvas, rect: Rect) -> None:
        offset = self._offset
        (byte,) = self._read(offset, 1)
        facts = Facts(canvas, rect, 8)
        facts.heading(f"{self._memory} {offset:#06x}: {self._addresses(offset)}")
        facts.fact("value", f"{byte}, {byte:#04x}, {byte:08b}")
        facts.field("bytes", f"{byte:02x}", self._commit)
        bar = Toolbar(canvas, rect.x, facts.y + 2)
        break_button(
            bar, self.bench, self._breakpoint(offset), "Pause at the line that next writes this byte."
        )
        if self._memory == "save":
            bar.label("An edit here also reaches the save file.", theme.ORANGE)

    def _addresses(self, offset: int) -> str:
        if self._memory == "work RAM":
            return machine_names.work_ram_address(self.profile, offset)
        if self._memory == "save":
            return f"bus {SRAM_BASE + offset:#x}"
        own = machine_names.vram_address(self.profile, offset)
        return ", ".join(filter(None, [own, f"bus {VRAM_BASE + offset:#x}"]))

    def _breakpoint(self, offset: int) -> Breakpoint:
        if self._memory == "work RAM":
            return AddressBreak(machine_names.work_ram_bus_address(self.profile, offset))
        return VramBreak(offset) if self._memory == "vram" else SaveBreak(offset)

    def _commit(self, text: str) -> None:
        try:
            data = bytes.fromhex(" ".join(word.zfill(2) for word in text.lower().replace("0x", "").split()))
        except ValueError:
            data = b""
        if not data:
            raise ValueError(f"{text!r} is not hexadecimal bytes: write them as in 3c 7e ff")
        if self._offset + len(data) > self._size:
            raise ValueError(f"{len(data)} bytes run past the end of {self._memory}")
        self.bench.edit(BytesEdit(self._memory, self._offset, data, self.bench.line))
