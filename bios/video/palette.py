"""Colours and palettes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

__all__ = ["Palette"]

Color: TypeAlias = str | Sequence[int]
Rgba: TypeAlias = tuple[int, int, int, int]

MAX_COLORS = 256
_HEX = re.compile(r"#[0-9a-fA-F]{6}")


def parse_color(color: Color) -> Rgba:
    """Turn (r, g, b), (r, g, b, a) or "#rrggbb" into four plain integers."""
    if isinstance(color, str):
        if _HEX.fullmatch(color):
            red, green, blue = bytes.fromhex(color[1:])
            return (red, green, blue, 255)
    else:
        try:
            given = list(color)
            whole = [int(channel) for channel in given]
        except (TypeError, ValueError, OverflowError):
            pass
        else:
            if len(whole) in (3, 4) and whole == given and min(whole) >= 0 and max(whole) <= 255:
                return (whole[0], whole[1], whole[2], whole[3] if len(whole) == 4 else 255)
    raise ValueError(
        f'{color!r} is not a colour: write (r, g, b) or (r, g, b, a) in whole numbers 0..255, or "#rrggbb"'
    )


def _parse_colors(colors: Iterable[Color]) -> tuple[Rgba, ...]:
    if isinstance(colors, str):
        raise ValueError(f"a palette is a list of colours: write [{colors!r}]")
    return tuple(parse_color(color) for color in colors)


class Palette:
    """A handle on 1 to 256 colours. Get one from `Video.upload_palette`."""

    __slots__ = ("__weakref__", "_alphas", "colors", "name")

    def __init__(self, colors: Iterable[Color], name: str = "") -> None:
        self.colors = _parse_colors(colors)
        self.name = name
        self._alphas: tuple[tuple[Rgba, ...], bytes] | None = None
        if not 1 <= len(self.colors) <= MAX_COLORS:
            raise ValueError(f"a palette has 1 to {MAX_COLORS} colours, not {len(self.colors)}")

    def __len__(self) -> int:
        return len(self.colors)

    def __repr__(self) -> str:
        return f"<Palette {self.name + ' ' if self.name else ''}of {len(self.colors)} colours>"

    def __deepcopy__(self, memo: object) -> Palette:
        return self  # a handle: a copied sprite still shows the same palette


def replace_colors(palette: Palette, colors: Iterable[Color]) -> None:
    """Swap in new colours, or leave the palette untouched if they are refused."""
    parsed = _parse_colors(colors)
    if len(parsed) != len(palette.colors):
        raise ValueError(
            f"{palette!r} cannot take {len(parsed)} colours: keep its length, or upload a new palette"
        )
    palette.colors = parsed


def alpha_bytes(palette: Palette) -> bytes:
    """Each colour's alpha: all that a mask depends on, so colour cycling keeps masks cached."""
    if palette._alphas is None or palette._alphas[0] is not palette.colors:
        palette._alphas = (palette.colors, bytes(color[3] for color in palette.colors))
    return palette._alphas[1]
