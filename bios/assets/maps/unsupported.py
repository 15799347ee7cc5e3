"""What Tiled shows of a map and its tile layers cannot, so that none of it goes missing in silence."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence

from bios.assets.tiled.objects import MapObject
from bios.assets.tiled.reader import WHITE, TiledMap
from vconsole.hardware.api import BlendMode


class LeftOut:
    """The parts that the game has not asked for. They are reported once, after the map's first frame."""

    def __init__(self, tiled: TiledMap, hide: Sequence[str] = ()) -> None:
        hidden = {layer.name for layer in tiled.layers if any(map(layer.answers_to, hide))}
        self._name = tiled.path.name
        self._shapes = {
            id(item): item.shape
            for item in tiled.objects
            if item.shape in ("tile", "text") and item.visible and item.layer not in hidden
        }
        decorated = {item.layer for item in tiled.objects if id(item) in self._shapes}
        self._styled = [
            layer.name
            for layer in tiled.layers
            if layer.gids is None
            and layer.image is None
            and layer.name in decorated
            and (layer.parallax, layer.tint, layer.blend) != ((1, 1), WHITE, BlendMode.NORMAL)
        ]
        self.background = any((tiled.background or ())[:3])
        self._first_step: int | None = None

    def hand_over(self, objects: Iterable[MapObject]) -> None:
        """The game has these objects, so drawing them is up to it."""
        for item in objects if self._shapes else ():
            self._shapes.pop(id(item), None)

    def parts(self) -> list[str]:
        """Each part, with the way to draw it."""
        shapes = list(self._shapes.values())
        parts = ["its background colour (give the Frame backdrop=level.backdrop)"] * self.background
        for shape, way in ("tile", "level.sprite(object)"), ("text", "bios.Text"):
            if count := shapes.count(shape):
                parts.append(f"{count} {shape} object{'s' * (count > 1)} (draw with {way})")
        way = "give its SpriteLayer the like, and name it in hide="
        return parts + [f"the parallax, tint or blending of layer {name!r} ({way})" for name in self._styled]

    def viewed(self, step: int) -> None:
        """Call at each view. By a later step than the first, the game has had a whole turn to ask."""
        if self._first_step is None:
            self._first_step = step
        elif step > self._first_step and (self.background or self._shapes or self._styled):
            listed = ", ".join(self.parts())
            print(f"vconsole: {self._name} has more than level.view draws: {listed}.", file=sys.stderr)
            self._shapes, self._styled, self.background = {}, [], False
