"""What an editor shows of a map but tile layers cannot, so that none of it goes missing in silence."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence

from bios.assets.maps.data import NO_TINT, MapData, MapLayer
from vconsole.hardware.api import BlendMode

_HOW_TO_DRAW = {"tile": "level.sprite(object)", "text": "bios.Text"}


class UndrawnParts:
    """The parts that the game has not asked for. They are reported once, after the map's first frame."""

    def __init__(self, data: MapData, hide: Sequence[str] = ()) -> None:
        hidden = {layer.name for layer in data.layers if any(map(layer.is_named, hide))}
        self._map_name = data.path.name
        # The shape of each object that has a picture, by its place in the map's list of objects.
        self._shapes = {
            place: item.shape
            for place, item in enumerate(data.objects)
            if item.shape in _HOW_TO_DRAW and item.visible and item.layer not in hidden
        }
        with_pictures = {data.objects[place].layer for place in self._shapes}
        self._styled_layers = [
            layer.name
            for layer in data.layers
            if layer.holds_objects and layer.name in with_pictures and _is_styled(layer)
        ]
        self._has_background = data.background is not None and any(data.background[:3])
        self._first_step: int | None = None

    def background_taken(self) -> None:
        """The game has asked for the background colour, so showing it is up to the game."""
        self._has_background = False

    def objects_taken(self, places: Iterable[int]) -> None:
        """The game has asked for the objects at these places in the list, so drawing them is up to it."""
        if self._shapes:
            for place in places:
                self._shapes.pop(place, None)

    def describe(self) -> list[str]:
        """Each part, with the way to draw it."""
        parts = []
        if self._has_background:
            parts.append("its background colour (give the Frame backdrop=level.backdrop)")
        shapes = list(self._shapes.values())
        for shape, way in _HOW_TO_DRAW.items():
            if count := shapes.count(shape):
                noun = "objects" if count > 1 else "object"
                parts.append(f"{count} {shape} {noun} (draw with {way})")
        for name in self._styled_layers:
            way = "give its SpriteLayer the like, and name it in hide="
            parts.append(f"the parallax, tint or blending of layer {name!r} ({way})")
        return parts

    def report_when_due(self, step: int) -> None:
        """Call this at each view. The report waits for a second step, so that the game has time to ask."""
        if self._first_step is None:
            self._first_step = step
        elif step > self._first_step and (self._has_background or self._shapes or self._styled_layers):
            listed = ", ".join(self.describe())
            print(f"vconsole: {self._map_name} has more than level.view draws: {listed}.", file=sys.stderr)
            self._shapes.clear()
            self._styled_layers.clear()
            self._has_background = False


def _is_styled(layer: MapLayer) -> bool:
    return layer.parallax != (1, 1) or layer.tint != NO_TINT or layer.blend != BlendMode.NORMAL
