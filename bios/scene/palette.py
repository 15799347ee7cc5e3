"""Colours and palettes."""

from __future__ import annotations

from collections.abc import Iterable

from vconsole.hardware.api import Color, Rgba, parse_color

MAX_COLORS = 256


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
        return self  # This is a handle, so a copied sprite still shows the same palette.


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
