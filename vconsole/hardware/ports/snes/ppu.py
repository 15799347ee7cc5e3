"""The Super NES PPU's ports that can be written, and those that read its memories back."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from vconsole.hardware.machine import Machine
from vconsole.hardware.ports.bus import PortValue
from vconsole.hardware.ports.picture_writer import PictureWriter
from vconsole.hardware.ports.snes import addresses as snes
from vconsole.hardware.ports.snes.layers import SETTING_PORTS, check_mode, named_settings
from vconsole.hardware.ports.snes.line_ports import LINE_PORTS, LinePorts
from vconsole.hardware.ports.snes.sprites import SnesOam
from vconsole.hardware.ports.snes.vram import VramPort
from vconsole.hardware.profiles.machines import SNES
from vconsole.hardware.record.oam_entry import ENTRY
from vconsole.hardware.register_map.video import NORMAL_BRIGHTNESS

_FORCED_BLANK = 0x80
_FULL_BRIGHTNESS = 15


class SnesPpu:
    """Making one hands the picture to the ports. A display that was off is now in forced blank."""

    def __init__(self, machine: Machine) -> None:
        self.picture = picture = PictureWriter(machine, SNES)
        self._written = dict.fromkeys(snes.PPU_WRITE_PORTS, 0)
        self._color_address = 0
        """It counts bytes, so its lowest bit says which half of a colour comes next."""
        self._color_low_byte = 0
        self._shown_settings: Mapping[str, int] = {}
        picture.latch()
        self.vram = VramPort(machine)
        self.oam = SnesOam(machine)
        self.lines = LinePorts(picture)
        self._writers: dict[int, Callable[[int, int], None]] = {
            **dict.fromkeys(SETTING_PORTS, self._write_setting),
            **dict.fromkeys(LINE_PORTS, self.lines.write),
            **dict.fromkeys(range(snes.OBJSEL, snes.OAMDATA + 1), self.oam.write),
            **dict.fromkeys(range(snes.VMAIN, snes.VMDATAH + 1), self.vram.write),
            **dict.fromkeys([snes.CGADD, snes.CGDATA], self._write_color),
            snes.INIDISP: self._write_display,
            snes.COLDATA: self._write_fixed_color,
        }
        picture.set_fields("QUIRKS", wrap_tiles=1, wrap_lines=1, far_left=1)
        picture.set("FIXED_COLOR", 0)
        self._show_settings()
        self.write(snes.INIDISP, _FULL_BRIGHTNESS if machine.beam.display_on else _FORCED_BLANK)
        machine.state.translator = self

    def port_values(self) -> list[PortValue]:
        """The last value written to each port. One that is written twice gives both bytes."""
        values = self._written | self.lines.values
        return [PortValue(name, f"${port:04X}", values[port]) for port, name in snes.PORT_NAMES.items()]

    def offset(self, port: int) -> int:
        """For the event log: where in its memory the next byte for a data port goes."""
        if port == snes.OAMDATA:
            address = self.oam.address
            # Four bytes describe a sprite, and then each byte from 512 on has the high bits of four.
            return (address // 4 if address < 512 else address % 32 * 4) * ENTRY.itemsize
        return self._color_address if port == snes.CGDATA else self.vram.offset()

    def write(self, port: int, value: int) -> None:
        """Store a byte at one of `PPU_WRITE_PORTS`."""
        self._writers[port](port, value)
        self._written[port] = value

    def read(self, port: int) -> int:
        """The next byte of a memory, or a byte of the product of M7A and M7B's high byte."""
        if port == snes.OAMDATAREAD:
            return self.oam.read()
        if port == snes.CGDATAREAD:
            number, is_high = self._take_color_address()
            return self.picture.color(number) >> 8 * is_high & 0xFF
        if port in (snes.VMDATALREAD, snes.VMDATAHREAD):
            return self.vram.read(is_high=port == snes.VMDATAHREAD)
        product = self.picture.get("M7_A") * (self.picture.get("M7_B") >> 8)
        return product >> 8 * (port - snes.MPYL) & 0xFF

    def translate_sprites(self) -> None:
        """Bring OAM up to date."""
        self.oam.translate()

    def translate_lines(self, first: int, ahead: bool) -> None:
        """The backdrop is colour 0, however that was written."""
        self.picture.translate_backdrop(0)

    def _write_display(self, port: int, value: int) -> None:
        is_blank = bool(value & _FORCED_BLANK)
        level = 0 if is_blank else value & _FULL_BRIGHTNESS
        self.oam.follow_vblank()
        self.picture.set("BRIGHTNESS", round(NORMAL_BRIGHTNESS * level / _FULL_BRIGHTNESS))
        self.picture.set_blank(is_blank)

    def _write_setting(self, port: int, value: int) -> None:
        if value == self._written[port]:
            return
        check_mode(port, value)
        self._written[port] = value
        self._show_settings()

    def _show_settings(self) -> None:
        settings = named_settings(bytes([self._written[port] for port in SETTING_PORTS]))
        for name, value in settings.items() - self._shown_settings.items():
            self.picture.set(name, value)
        self._shown_settings = settings

    def _write_fixed_color(self, port: int, value: int) -> None:
        channels = 0x1F * (value >> 5 & 1 | (value >> 6 & 1) << 5 | value >> 7 << 10)
        grey = (value & 0x1F) * 0x421
        self.picture.set("FIXED_COLOR", self.picture.get("FIXED_COLOR") & ~channels | grey & channels)

    def _write_color(self, port: int, value: int) -> None:
        if port == snes.CGADD:
            self._color_address = 2 * value
            return
        number, is_high = self._take_color_address()
        if is_high:
            self.picture.set_color(number, (value & 0x7F) << 8 | self._color_low_byte)
            self.picture.follow_backdrop(0)
        else:
            self._color_low_byte = value

    def _take_color_address(self) -> tuple[int, int]:
        """The number of the next colour, and 1 if its high byte is next."""
        address = self._color_address
        self._color_address = (address + 1) % 512
        return divmod(address, 2)
