"""Follows a screen pixel back through the effects that moved it, to the point that each pass supplied.

A program's `movement` is run on an image whose pixels are numbered, and the number that arrives at a point
says where its pixel came from.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from vconsole.hardware.ppu.bands import Band
from vconsole.hardware.ppu.fx.box import PixelBox
from vconsole.hardware.ppu.fx.lenses import lenses_of
from vconsole.hardware.ppu.fx.program import PixelProgram
from vconsole.hardware.ppu.fx.sprites import FxPlane, FxSprite
from vconsole.hardware.ppu.fx.stages import Stage, frame_programs, stages_of
from vconsole.hardware.ppu.kernels.interface import FAINTEST_PIXEL, OPAQUE_ALPHA, WHOLE, Image
from vconsole.hardware.ppu.passes import LayerPass, PlanePass
from vconsole.hardware.ppu.renderer import Renderer

Point = tuple[int, int]


@dataclass
class Visit:
    """One pass, and the point of it that reaches the pixel."""

    band: Band
    draw_pass: LayerPass | PlanePass
    point: Point
    lenses: set[int] = field(default_factory=set)
    """The plane's OAM entries that are lenses."""
    moved_art: dict[int, Point | None] = field(default_factory=dict)
    """For entries whose effects move their art, the point of the quad that shows here, if any."""


@dataclass
class PixelRoute:
    """The passes that bear on a pixel from back to front, and the line whose backdrop lies behind them."""

    visits: list[Visit]
    backdrop_line: int
    moved: bool
    start: Point | None = None
    """The point of the scene on which the passes are drawn, unless an effect has cut it away."""


def _numbered(shape: tuple[int, ...]) -> Image:
    return np.arange(shape[0] * shape[1], dtype=np.uint32).reshape(shape) | np.uint32(OPAQUE_ALPHA)


def _origin(pixel: np.uint32, shape: tuple[int, ...]) -> Point | None:
    """Where a numbered pixel began. None for a hole, or for a number that the image does not have."""
    y, x = divmod(int(pixel) & ~OPAQUE_ALPHA, shape[1])
    return (x, y) if pixel >= FAINTEST_PIXEL and y < shape[0] else None


def _contains(box: PixelBox, point: Point) -> bool:
    return box.left <= point[0] < box.right and box.top <= point[1] < box.bottom


def _art_point(plane: FxPlane, sprite: FxSprite, movement: PixelProgram, point: Point) -> Point | None:
    art = sprite.art.art
    shaded = movement.shade(_numbered(art.shape) * (art >= FAINTEST_PIXEL))
    mapping = plane.map_to_screen(sprite, shaded.box)
    if mapping is None or not _contains(mapping.box, point):
        return None
    x, y = point
    return _origin(mapping.apply(shaded.pixels)[y - mapping.box.top, x - mapping.box.left], art.shape)


class _Walk:
    """Goes from the front of the scene to the back. `point` is None once only the backdrop is left."""

    def __init__(self, renderer: Renderer, point: Point) -> None:
        self._renderer = renderer
        self._shape = renderer.painter.profile.height, renderer.painter.profile.width
        self.point: Point | None = point
        self.route = PixelRoute([], point[1], moved=False)

    def _move_to(self, point: Point | None) -> None:
        self.route.moved |= point != self.point
        self.point = point
        if point is not None:
            self.route.backdrop_line = point[1]

    def through_scene_program(self, program: PixelProgram | None, bands: list[Band]) -> None:
        movement = program and program.movement()
        if movement is None or self.point is None:
            return
        x, y = self.point
        if any(band.first <= y < band.end for band in bands):
            scene = _numbered(self._shape)
            movement.run_on_scene(scene, np.full((len(scene), 1), 0xFFFFFFFF, np.uint32))
            self._move_to(_origin(scene[y, x], self._shape))

    def through_stage(self, stage: Stage) -> None:
        self.through_scene_program(stage.program, [band for band, _ in stage.parts])
        if self.point is None or (part := stage.part_on(self.point[1])) is None:
            return
        own_point = self._point_in_own_image(stage, self.point)
        self.route.moved |= own_point != self.point
        if own_point is not None and (own_part := stage.part_on(own_point[1])):
            self.route.visits.insert(0, self._visit(Visit(*own_part, own_point)))
        self._through_lenses(self._fx_planes(*part, self.point), self.point)

    def _point_in_own_image(self, stage: Stage, point: Point) -> Point | None:
        movement = stage.program and stage.program.movement()
        if movement is None or not stage.isolated:
            return point
        image = _numbered(self._shape)
        movement.run_on_layer(image)
        return _origin(image[point[1], point[0]], self._shape)

    def _fx_planes(self, band: Band, draw_pass: LayerPass | PlanePass, point: Point) -> list[FxPlane]:
        if not band.latch.fx:
            return []
        planes = self._renderer.compositor.fx_planes(band, draw_pass)
        return [plane for plane in planes if _contains(plane.area, point)]

    def _visit(self, visit: Visit) -> Visit:
        for plane in self._fx_planes(visit.band, visit.draw_pass, visit.point):
            for sprite in plane.sprites:
                if sprite.program.is_lens:
                    visit.lenses.add(sprite.number)
                elif movement := sprite.program.movement():
                    visit.moved_art[sprite.number] = _art_point(plane, sprite, movement, visit.point)
        return visit

    def _through_lenses(self, planes: list[FxPlane], point: Point) -> None:
        """No lens sees another of its plane, so only the frontmost that counts moves the point."""
        x, y = point
        for lens in reversed(lenses_of(planes)):
            box = lens.mapping.box
            if not _contains(box, point):
                continue
            movement = lens.sprite.program.movement() or PixelProgram()
            pixels, weights = lens.refract(movement, _numbered(self._shape), box, {})
            here = y - box.top, x - box.left
            if 2 * int(weights[here]) * lens.opacity >= WHOLE * WHOLE:
                self._move_to(_origin(pixels[here], self._shape))
                return


def route_of(renderer: Renderer, point: Point) -> PixelRoute:
    """The route of a pixel of the plan that the renderer's painter has loaded."""
    plan = renderer.painter.plan
    walk = _Walk(renderer, point)
    for program, bands in frame_programs(plan):
        if plan.band_on(point[1]) in bands:
            walk.through_scene_program(program, bands)
    for stage in reversed(stages_of(plan)):
        walk.through_stage(stage)
    walk.route.start = walk.point
    return walk.route
