"""Scenes, and the stack that runs them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bios.scene.batch import SpriteBatch
from bios.scene.layers import Frame, SpriteLayer, TileLayer
from bios.scene.sprite import Sprite
from bios.scene.text.text import Text
from bios.video.video import Video
from bios.world.camera import Camera
from vconsole.hardware.api import NORMAL_BRIGHTNESS

if TYPE_CHECKING:
    from vconsole.hardware.api import Color, Console


_FADE_BRIGHTNESS = {"black": 0, "white": 255}


class Scene:
    """One screen of a game. Override `prepare`, and as needed `update` and `render`.

    `objects` holds layers, sprites and `Text`, which are drawn as they are, and things of your own,
    whose `prepare(scene)`, `update(scene)` and `render(scene)` are called if they have them.
    """

    backdrop: Color = (0, 0, 0)
    overlay = False
    """Whether the scene beneath stays in view, frozen, as under a pause menu."""
    sprite_z: float | None = None
    """The depth of the layer that loose sprites are put in. None is above the scene's other layers."""

    # The stack sets these before it calls `prepare`.
    console: Console
    video: Video
    stack: SceneStack
    camera: Camera

    @property
    def objects(self) -> list[Any]:
        """What the scene updates and draws, in order. It is emptied when the scene leaves the stack."""
        # Made on demand, so that a subclass's __init__ need not call ours.
        objects: list[Any] = self.__dict__.setdefault("_objects", [])
        return objects

    @objects.setter
    def objects(self, objects: Iterable[Any]) -> None:
        self.__dict__["_objects"] = objects if isinstance(objects, list) else list(objects)

    def add(self, thing: Any) -> Any:
        """Put a thing in `objects`, prepare it, and return it."""
        self.objects.append(thing)
        if hasattr(thing, "prepare"):
            thing.prepare(self)
        return thing

    def remove(self, thing: Any) -> None:
        """Take a thing out of `objects`, if it is there. Safe during `update`."""
        self.objects[:] = [other for other in self.objects if other is not thing]

    def prepare(self) -> None:
        """Load art and add objects. Called each time the scene goes onto the stack."""

    def update(self) -> None:
        """Advance one frame: update each object."""
        objects = self.objects
        for place, thing in enumerate(objects[:]):
            if hasattr(thing, "update"):
                unmoved = place < len(objects) and objects[place] is thing
                if unmoved or any(other is thing for other in objects):
                    thing.update(self)

    def render(self) -> Any:
        """Return what to draw: layers, sprites and `Text` in lists of any nesting, or a whole `Frame`."""
        return [thing.render(self) if hasattr(thing, "render") else thing for thing in self.objects]

    def resume(self) -> None:
        """Called when the scene above this one is popped."""

    def finish(self) -> None:
        """Called when the scene leaves the stack."""


class SceneStack:
    """Runs the top scene: `yield from SceneStack(console).run(Title())`.

    A change takes effect after the current update. `fade` is the number of frames to fade out, and then
    in again; no scene is updated meanwhile.
    """

    def __init__(self, console: Console, video: Video | None = None) -> None:
        self.console = console
        self.video = Video(console) if video is None else video
        self._scenes: list[Scene] = []
        self._changes: list[tuple[bool, Scene | None]] = []
        self._fade_frames = 0
        self._fade_brightness = 0

    @staticmethod
    def of(console: Console) -> SceneStack:
        """The stack that last began to run on a console, so that a test or a bot can look at its scenes."""
        if "scenes" not in console.system:
            raise LookupError("no SceneStack has run on this console; step it first")
        stack: SceneStack = console.system["scenes"]
        return stack

    @property
    def scenes(self) -> tuple[Scene, ...]:
        """The stack, from the bottom up."""
        return tuple(self._scenes)

    def push(self, scene: Scene, fade: int = 0, through: str = "black") -> None:
        """Put a scene on top of the current one, which waits."""
        self._request(False, _checked(scene), fade, through)

    def replace(self, scene: Scene, fade: int = 0, through: str = "black") -> None:
        """End the top scene and start another in its place."""
        self._request(True, _checked(scene), fade, through)

    def pop(self, fade: int = 0, through: str = "black") -> None:
        """End the top scene and go back to the one beneath. With none beneath, `run` returns."""
        self._request(True, None, fade, through)

    def run(self, scene: Scene, fade: int = 0, through: str = "black") -> Iterator[None]:
        """The main loop, from a first scene until the stack is empty."""
        self.push(scene, fade, through)
        self.console.system["scenes"] = self
        while self._scenes or self._changes:
            if not self._changes:
                self._scenes[-1].update()
            if self._changes:
                yield from self._change()
            else:
                self.video.submit(self._frame())
                yield

    def _request(self, leave: bool, scene: Scene | None, fade: int, through: str) -> None:
        if through not in _FADE_BRIGHTNESS:
            raise ValueError(f"cannot fade through {through!r}; use 'black' or 'white'")
        if not isinstance(fade, int) or isinstance(fade, bool) or fade < 0:
            raise ValueError(f"fade is a whole number of frames, such as 16, not {fade!r}")
        self._changes.append((leave, scene))
        if fade > self._fade_frames:
            self._fade_frames = fade
            self._fade_brightness = _FADE_BRIGHTNESS[through]

    def _change(self) -> Iterator[None]:
        frames = self._fade_frames
        hidden = self._fade_brightness
        if frames and self._scenes:
            self.video.submit(self._frame())
            yield from self._fade(NORMAL_BRIGHTNESS, hidden, frames)
        elif frames:
            self.console.reg.BRIGHTNESS = hidden
        # Behind a fade through black, turning the display off for the upload cannot be seen.
        with self.video.loading() if frames and not hidden else nullcontext():
            while self._changes:
                self._apply(*self._changes.pop(0))
            self._fade_frames = 0
            if not self._scenes:
                if frames:
                    self.video.submit(Frame(backdrop=(hidden, hidden, hidden)))
                    self.console.reg.BRIGHTNESS = NORMAL_BRIGHTNESS
                return
            self.video.submit(self._frame())
        yield  # Also keeps the button press that caused the change from reaching the next scene.
        yield from self._fade(hidden, NORMAL_BRIGHTNESS, frames)

    def _apply(self, leave: bool, scene: Scene | None) -> None:
        if leave and self._scenes:
            left = self._scenes.pop()
            left.finish()
            left.objects = []
        if scene is None:
            if self._scenes:
                self._scenes[-1].resume()
            return
        if any(scene is other for other in self._scenes):
            raise ValueError(f"this {type(scene).__name__} is already on the stack; push a new one")
        scene.console = self.console
        scene.video = self.video
        scene.stack = self
        if not hasattr(scene, "camera"):
            scene.camera = Camera(self.console)
        self._scenes.append(scene)
        scene.prepare()

    def _fade(self, start: int, end: int, frames: int) -> Iterator[None]:
        for frame in range(1, frames + 1):
            self.console.reg.BRIGHTNESS = start + (end - start) * frame // frames
            yield

    def _frame(self) -> Frame:
        first = len(self._scenes) - 1
        while first and self._scenes[first].overlay:
            first -= 1
        frame = _frame_of(self._scenes[first], 0)
        for level, scene in enumerate(self._scenes[first + 1 :], 1):
            over = _frame_of(scene, level)
            frame = replace(
                frame,
                layers=[*frame.layers, *_lifted(over.layers, _top(frame.layers))],
                effects=[*frame.effects, *over.effects],
                regions=[*frame.regions, *over.regions],
            )
        return frame


def _checked(scene: Scene) -> Scene:
    if isinstance(scene, type) and issubclass(scene, Scene):
        raise TypeError(f"give a scene, not its class: write {scene.__name__}()")
    if not isinstance(scene, Scene):
        raise TypeError(f"a scene must derive from bios.Scene, and {type(scene).__name__} does not")
    return scene


def _frame_of(scene: Scene, level: int) -> Frame:
    drawn = scene.render()
    if isinstance(drawn, Frame):
        return drawn
    layers: list[Any] = []
    sprites: list[Any] = []
    _gather(drawn, layers, sprites)
    if sprites:
        z = _top(layers) + 1 if scene.sprite_z is None else scene.sprite_z
        layers.append(SpriteLayer(f"<objects {level}>", sprites, z=z, scroll=scene.camera.scroll))
    return Frame(layers, scene.backdrop)


def _gather(drawn: Any, layers: list[Any], sprites: list[Any]) -> None:
    if isinstance(drawn, TileLayer | SpriteLayer | Text):
        layers.append(drawn)
    elif isinstance(drawn, Sprite | SpriteBatch):
        sprites.append(drawn)
    elif isinstance(drawn, list | tuple | Iterator):
        for part in drawn:
            _gather(part, layers, sprites)
    elif drawn is not None and not hasattr(drawn, "update") and not hasattr(drawn, "prepare"):
        raise TypeError(f"a scene cannot draw a {type(drawn).__name__}; give layers, sprites or Text")


def _top(layers: Iterable[Any]) -> float:
    return max((layer.z for layer in layers if not isinstance(layer, Text)), default=0)


def _lifted(layers: Iterable[Any], floor: float) -> list[Any]:
    lift = floor + 1 - min((layer.z for layer in layers if not isinstance(layer, Text)), default=0)
    return [layer if isinstance(layer, Text) else replace(layer, z=layer.z + lift) for layer in layers]
