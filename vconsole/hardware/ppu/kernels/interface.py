"""The data that the kernels work on. The headers in `c/` lay out the same structures and numbers."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint32]
"""[line, column] of pixels whose bytes are R, G, B and straight alpha."""
Light = NDArray[np.int32]
"""[channel, line, column] of premultiplied light, in which WHITE_LIGHT is white."""
PriorityBuffer = NDArray[np.uint8]
"""What the tile layers have left on each pixel: TILE_NONE, TILE_LOW or TILE_HIGH."""
Buffer = bytes | memoryview | NDArray[Any]

FAINTEST_PIXEL = 1 << 24
"""A pixel below this value has no alpha, and is a hole."""
OPAQUE_ALPHA = 0xFF000000

TIE_BIAS = 2.0**-20
"""Added before a mapped point is floored, so that a point exactly on an edge falls as in real arithmetic."""
FAR = 2.0**30
"""Points this far out are not drawn."""

TILE_NONE, TILE_LOW, TILE_HIGH = range(3)
WRAP_REPEAT, WRAP_CLAMP, WRAP_BLANK = range(3)
WRAP_TILE_ZERO = 4
EDGE_BLANK, EDGE_STRETCH, EDGE_OPEN = range(3)

# The bits of a pixel's attributes, which `mix` reads: its priority level, whether it refuses colour math, and
# what a sprite's pixel does under shadow.
LEVEL_BITS = 3
NO_MATH = 4
LIGHT_BITS = 24
KEEPS_LIGHT, HIGHLIGHTS, SHADOWS = 8, 16, 24
ANY_LEVEL = -1

# An area has a bit for each region of a line: in no masking window, in the first, in the second, in both.
NOWHERE = 0
EVERYWHERE = 0b1111

WHOLE = 1024
"""An opacity or a weight of one."""
UNIT_GAIN = 4096
MAX_GAIN = 256 * UNIT_GAIN
CROSS_FADE = 7
"""A mode for `combine` beside the seven blend modes. It replaces the target, alpha included."""
WHITE_LIGHT = 1020
"""Light is two bits finer than a colour, so that faint tails add up."""
MAX_LIGHT = 16383
KEEP_ALPHA, SCREEN_ALPHA, ADD_ALPHA = range(3)
ON_OUTLINE = 1e-9
"""A point on an outline counts as inside. This tolerance keeps rounding errors from putting it outside."""

OVERSAMPLING = 8
FRACTION_BITS = 12
GRID_PER_TICK = 375
"""A tick of the APU, in 4096ths of a point of a grid with OVERSAMPLING points to each output sample."""
TAPS = 32
HIGH_PASS_MEMORY = 128
"""After so many samples, an edge has decayed to under a quarter of the last bit."""

PLACEMENT = np.dtype([("x", "<i8"), ("y", "<i8"), ("matrix", "<f8", 9)])
"""A layer's or plane's scroll and transform: its registers X, Y and M00 to M22, as stored."""


class Paint(NamedTuple):
    """What a pass is drawn with."""

    tiles: NDArray[np.uint8]
    """All of VRAM as [tile, row, column] of colour indices."""
    colors: NDArray[np.uint32]
    """Rows of 256 pixels."""
    palette_rows: NDArray[np.int32]
    """Each palette's row of `colors`, as [line, palette]. One line stands for all if none changes."""

    def palette_on(self, line: int, palette: int) -> NDArray[np.uint32]:
        """The pixels of one palette, as a line was drawn with it."""
        pixels: NDArray[np.uint32] = self.colors[self.palette_rows[line % len(self.palette_rows), palette]]
        return pixels


class LayerStyle(NamedTuple):
    """How a tile layer is drawn."""

    solid_zero: int
    wrap: int
    edge: int
    wrap_columns: int
    wrap_rows: int
    mosaic: int
    alpha: int
    blend: int
    is_inverse: bool = False
    """Whether the matrices already lead from the screen to the layer."""
    marks_levels: bool = False
    """Whether the priority buffer just gets a 1 for each pixel of a cell with priority, holes included."""
    column_origin: int = 0
    """The screen column from which column scroll counts."""


class PlaneStyle(NamedTuple):
    """Which entries are drawn, and how."""

    number: int
    alpha: int
    first_palette: int
    palettes: int
    tile_order: int
    left: int = 0
    """The first column that is drawn on."""

    def palette_of(self, sprite_palette: int) -> int:
        """The place in palette RAM that an entry's `palette` names."""
        return self.first_palette + sprite_palette % self.palettes


class Outline(NamedTuple):
    """All within `radius` of a point, a segment or a polygon; or a band along that outline.

    With no points it covers nothing, and so, if it is inverted, everything.
    """

    points: tuple[tuple[float, float], ...]
    radius: float = 0
    stroke_width: float = 0
    feather: float = 0
    inverted: bool = False
    nudge: float = 0
    """Each pixel is measured this far to the left, and twice as far up. It is a small part of a pixel."""


class PlacedLight(NamedTuple):
    """A halo's light with its corner at (left, top). Only the part on lines `first` to `end - 1` shines."""

    light: Light
    left: int
    top: int
    first: int
    end: int
    opacity: int


class MixStep(NamedTuple):
    """One level of one pass, and the areas of the two screens on which it is laid."""

    source: int
    level: int
    main: int
    sub: int
    alpha: int
    blend: int
    takes_math: bool
    is_plane: bool


class MixStyle(NamedTuple):
    """How the two screens are combined. `black` and `math` are areas."""

    black: int
    math: int
    backdrop_takes_math: int
    sub_screen: int
    half: int
    subtract: int
    shadow: int


class Jump(NamedTuple):
    """One change of level, by so much on each side."""

    tick: int
    left: float
    right: float


class Steps(NamedTuple):
    """`length` steps through a waveform from `position`. Each side's gain scales the changes of level."""

    levels: bytes
    position: int
    length: int
    first_tick: int
    step_ticks: int
    left_gain: int
    right_gain: int


class SoundFilter(NamedTuple):
    """How edges become samples."""

    kernel: NDArray[np.float64]
    """The low-pass filter, with a row for each tap and a column for each grid point within a sample."""
    leak: float
    """The share of a level that the high-pass filter keeps from one sample to the next. 0 keeps all of it."""
    scale: float


BatchArrays = tuple[NDArray[Any], ...]
"""By element: x and y (float64), tile (int64), flip_x (bool), alpha (float64) and generation (int64)."""
