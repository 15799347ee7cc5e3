"""A zoomed, panned look at a picture that may be far larger than its place on the screen."""

from __future__ import annotations

from collections.abc import Callable

from pygame import Rect

from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import Control, UiCanvas
from vconsole.debugger.ui.widgets import Toolbar

_CLOSEST = 3


class Viewer:
    """`scale` screen pixels show every `stride`th pixel of `part`; one of the two is 1."""

    def __init__(self) -> None:
        self._closer = 0
        """The doublings beyond the zoom at which the whole picture fits."""
        self._middle = (0.0, 0.0)
        self.scale = 1
        self.stride = 1
        self.part = Rect(0, 0, 0, 0)
        self.rect = Rect(0, 0, 0, 0)

    def look_at(self, x: float, y: float) -> None:
        if not self.part.collidepoint(x, y) or not self._closer:
            self._middle = x, y

    def zoom(self, step: int) -> None:
        self._closer = max(self._closer + step, 0)

    def zoom_control(self, bar: Toolbar) -> None:
        bar.stepper("zoom", f"1/{self.stride}" if self.stride > 1 else f"{self.scale}x", 4, self.zoom)

    def place(
        self, canvas: UiCanvas, area: Rect, size: tuple[int, int], pick: Callable[[int, int], object]
    ) -> None:
        """Work out what is in view. A click picks, the wheel zooms, and another button pans."""
        power = _CLOSEST
        while size[0] * 2.0**power > area.width or size[1] * 2.0**power > area.height:
            power -= 1
        self._closer = min(self._closer, _CLOSEST - power)
        power += self._closer
        self.scale = 1 << max(power, 0)
        self.stride = 1 << max(-power, 0)
        seen = Rect(0, 0, area.width * self.stride // self.scale, area.height * self.stride // self.scale)
        seen.center = round(self._middle[0]), round(self._middle[1])
        self.part = seen.clamp(Rect((0, 0), size)).clip(Rect((0, 0), size))
        self.rect = Rect(
            area.topleft, [-(-side // self.stride) * self.scale for side in (self.part.w, self.part.h)]
        )

        def point(x: int, y: int) -> None:
            self._middle = self.part.center
            pick(*self.source_point(x, y))

        def pan(across: int, down: int) -> None:
            share = self.stride / self.scale
            x, y = self._middle[0] - across * share, self._middle[1] - down * share
            half_x, half_y = self.part.width / 2, self.part.height / 2
            self._middle = min(max(x, half_x), size[0] - half_x), min(max(y, half_y), size[1] - half_y)

        def wheel(turn: int) -> None:
            if turn > 0 and (mouse := canvas.mouse_in(self.rect)):
                self._middle = self.source_point(*mouse)
            self.zoom(turn)

        canvas.fill(area, theme.WELL)
        hint = "Click to choose. The wheel zooms; the right button pans."
        canvas.add(Control(self.rect, point=point, pan=pan, wheel=wheel), hint)

    def source_point(self, x: int, y: int) -> tuple[int, int]:
        part = self.part
        return (
            min(part.x + x * self.stride // self.scale, part.right - 1),
            min(part.y + y * self.stride // self.scale, part.bottom - 1),
        )

    def hovered(self, canvas: UiCanvas) -> tuple[int, int] | None:
        mouse = canvas.mouse_in(self.rect)
        return self.source_point(*mouse) if mouse else None

    def on_screen(self, x: int, y: int, width: int, height: int) -> Rect:
        scale = self.scale
        stride = self.stride
        return Rect(
            self.rect.x + (x - self.part.x) * scale // stride,
            self.rect.y + (y - self.part.y) * scale // stride,
            max(width * scale // stride, 1),
            max(height * scale // stride, 1),
        )
