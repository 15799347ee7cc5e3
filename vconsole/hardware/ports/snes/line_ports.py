"""The Super NES ports that are cheap to change on every line: scroll, the matrix and the windows' edges."""

from __future__ import annotations

from typing import Any

from vconsole.hardware.ports.picture_writer import PictureWriter
from vconsole.hardware.ports.snes import addresses as snes

_SCROLL_PORTS = range(snes.BG1HOFS, snes.BG4VOFS + 1)
_MATRIX_PORTS = range(snes.M7A, snes.M7Y + 1)
EDGE_PORTS = range(snes.WH0, snes.WH3 + 1)
"""These take one byte. The others are written twice, low byte first."""
LINE_PORTS = frozenset([*_SCROLL_PORTS, *_MATRIX_PORTS, *EDGE_PORTS])

_REGISTERS = {
    **dict(zip(_SCROLL_PORTS, [f"BG{layer}_{axis}" for layer in range(4) for axis in "XY"], strict=True)),
    **dict(zip(_MATRIX_PORTS, ["M7_A", "M7_B", "M7_C", "M7_D", "M7_CENTER_X", "M7_CENTER_Y"], strict=True)),
    **dict(zip(EDGE_PORTS, ["MASK1_LEFT", "MASK1_RIGHT", "MASK2_LEFT", "MASK2_RIGHT"], strict=True)),
}
_MODE_7_SCROLL = {snes.BG1HOFS: "M7_X", snes.BG1VOFS: "M7_Y"}


def _signed(value: Any, bits: int) -> Any:
    sign = 1 << bits - 1
    return (value & 2 * sign - 1 ^ sign) - sign


def _is_vertical_scroll(port: int) -> bool:
    return (port - snes.BG1HOFS) % 2 == 1


def named_values(port: int, value: Any) -> dict[str, Any]:
    """The named registers that a port's whole value sets. It may be a number, or an array of them."""
    name = _REGISTERS[port]
    if port in EDGE_PORTS:
        return {name: value}
    if port in _MATRIX_PORTS:
        return {name: _signed(value, 16 if port <= snes.M7D else 13)}
    # The top row of the picture is the real machine's line 1.
    values = {name: (value & 0x3FF) + _is_vertical_scroll(port)}
    if port in _MODE_7_SCROLL:
        values[_MODE_7_SCROLL[port]] = _signed(value, 13)
    return values


class LinePorts:
    """A port that is written twice joins each byte to the one before, at any port of its kind."""

    def __init__(self, picture: PictureWriter) -> None:
        self._picture = picture
        self.values = dict.fromkeys(LINE_PORTS, 0)
        self._last_scroll_byte = 0
        self._last_horizontal_byte = 0
        self._last_matrix_byte = 0
        for port in LINE_PORTS:
            self._show(port, 0)

    def write(self, port: int, value: int) -> None:
        """Store a byte at one of `LINE_PORTS`."""
        if port in EDGE_PORTS:
            self._show(port, value)
        elif port in _MATRIX_PORTS:
            self._show(port, value << 8 | self._last_matrix_byte)
            self._last_matrix_byte = value
        else:
            low_byte = self._last_scroll_byte
            if not _is_vertical_scroll(port):
                low_byte = low_byte & ~7 | self._last_horizontal_byte & 7
                self._last_horizontal_byte = value
            self._show(port, value << 8 | low_byte)
            self._last_scroll_byte = value

    def _show(self, port: int, value: int) -> None:
        self.values[port] = value
        for name, named_value in named_values(port, value).items():
            self._picture.set(name, named_value)
