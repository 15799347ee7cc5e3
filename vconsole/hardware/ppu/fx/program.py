"""What the FX unit asks of a pixel program."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vconsole.hardware.plain_data import read_only_data
from vconsole.hardware.ppu.fx.box import PixelBox
from vconsole.hardware.ppu.kernels.interface import Image, Light

MAX_SPRITE_PIXELS = 1024 * 1024
"""The FX unit passes over a sprite whose quad is larger."""

Weights = NDArray[np.uint16]
Points = tuple[NDArray[np.float64], NDArray[np.float64]]


class Halo(NamedTuple):
    """Light that a sprite gives off: four planes over `box` of its quad, to be blurred once placed."""

    light: Light
    box: PixelBox
    radius: float
    alpha_rule: int


class Shaded(NamedTuple):
    """A sprite after its program: pixels over `box`, which may reach past the quad, and its halos."""

    pixels: Image
    box: PixelBox
    halos: tuple[Halo, ...] = ()


@read_only_data
class LensView:
    """What one lens sees. `scene` is the screen as it stood before the lens's plane, and is read-only."""

    scene: Image
    box: PixelBox
    """The pixels that are wanted."""
    quad_points: Callable[[PixelBox], Points]
    """For screen pixels, gives the centre of the quad pixel that is shown at each."""
    all_lenses: PixelBox
    """The box around every lens of the plane."""
    shared: dict[Hashable, Any]
    """A place for work that those lenses can share."""


class PixelProgram:
    """Goes in a slot of `console.fx`. It must be immutable, since frame records keep it and run it later.

    Images are (h, w) uint32 of straight RGBA8, red lowest. Each default leaves the picture alone.
    """

    is_lens = False
    """On a sprite, `refract` is called in place of `shade`, and the art is not drawn."""
    cacheable = False
    """On a sprite, the same art always gives the same result."""
    overhang = 0
    """On a sprite, the furthest that `shade` reaches past the quad."""
    changes_layer = True
    """On a layer, `run_on_layer` does something."""

    def movement(self) -> PixelProgram | None:
        """A program that moves and removes pixels as this one does, but changes no colour.

        The debugger runs it on numbered pixels to learn where each came from. None if all stay in place.
        """
        return None

    @property
    def holdings(self) -> Mapping[int, int]:
        """About how many bytes it keeps alive, by the `id` of each part. Rewinding budgets with it."""
        return {id(self): 400}

    def shade(self, art: Image) -> Shaded:
        """Work on a sprite's oriented art, which is read-only."""
        return Shaded(art, PixelBox.of(art))

    def refract(self, view: LensView) -> tuple[Image, Weights | None]:
        """A lens's opaque pixels for `view.box`, and how strongly each shows (of 1024; None for fully)."""
        return view.scene[view.box.top : view.box.bottom, view.box.left : view.box.right], None

    def run_on_layer(self, image: Image) -> None:
        """Change a layer's own image in place, before it is blended onto the scene."""

    def run_on_scene(self, scene: Image, backdrop: Image) -> None:
        """Change the scene in place, and leave it opaque. `backdrop` is a column: one colour a line."""


def program_in(slots: Mapping[int, Any], slot: int) -> PixelProgram | None:
    """An empty slot has no effect."""
    program = slots.get(slot)
    if program is None or isinstance(program, PixelProgram):
        return program
    raise TypeError(f"FX slot {slot} holds {program!r}; a slot takes a vconsole.hardware.ppu.fx.PixelProgram")
