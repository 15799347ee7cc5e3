"""Scenes, and the stack that runs them."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from inspect import isgenerator
from typing import TYPE_CHECKING, Any

from bios.scene.batch import SpriteBatch
from bios.scene.layers import Frame, SpriteLayer, TileLayer
from bios.scene.panels import Widget
from bios.scene.sprite import Sprite
from bios.scene.stacking import stack_over
from bios.submit.submitter import submitter_of
from bios.ui.dialogue import PORTRAIT_KEY, Dialogue
from bios.ui.menu import Menu
from bios.ui.waiting import FADE_BRIGHTNESS, ramp_brightness
from bios.video.video import Video
from bios.world.camera import Camera
from vconsole.hardware.api import NORMAL_BRIGHTNESS

if TYPE_CHECKING:
    from vconsole.hardware.api import Color, Console


_ENDED = object()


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
            _begin_if_waiting(self, thing.prepare(self))
        return thing

    def remove(self, thing: Any) -> None:
        """Take a thing out of `objects`, if it is there. Safe during `update`."""
        self.objects[:] = [other for other in self.objects if other is not thing]

    def prepare(self) -> Any:
        """Load art and add objects. Called each time the scene goes onto the stack."""

    def update(self) -> Any:
        """Advance one frame: update each object. An `update` that yields goes on as a cut scene."""
        objects = self.objects
        for place, thing in enumerate(objects[:]):
            if hasattr(thing, "update"):
                unmoved = place < len(objects) and objects[place] is thing
                if unmoved or any(other is thing for other in objects):
                    steps = thing.update(self)
                    if steps is not None and isgenerator(steps):
                        self.start_cut_scene(steps)

    def start_cut_scene(self, steps: Iterator[Any]) -> None:
        """Run a generator in place of `update`, a step in each frame, after any that is running already."""
        if not isinstance(steps, Iterator):
            raise TypeError(f"a cut scene is what calling a function that yields returns, not {steps!r}")
        _cut_scenes(self).append(steps)

    @property
    def in_cut_scene(self) -> bool:
        """Whether a cut scene is running, or is about to."""
        return bool(_cut_scenes(self))

    def during_cut_scene(self) -> None:
        """Called in each frame that a cut scene waits for. Move here whatever should stay alive."""

    def render(self) -> Any:
        """Return what to draw: layers, sprites and `Text` in lists of any nesting, or a whole `Frame`."""
        return [thing.render(self) if hasattr(thing, "render") else thing for thing in self.objects]

    def resume(self) -> Any:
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
                self._update(self._scenes[-1])
            if self._changes:
                yield from self._change()
            else:
                self.video.submit(self._frame())
                yield

    def _update(self, scene: Scene) -> None:
        cut_scenes = _cut_scenes(scene)
        if not cut_scenes:
            steps = scene.update()
            if isgenerator(steps):
                cut_scenes.insert(0, steps)
        submitter = submitter_of(self.console)
        submitter.frame_is_coming = True
        try:
            while cut_scenes and next(cut_scenes[0], _ENDED) is _ENDED:
                del cut_scenes[0]
        finally:
            submitter.frame_is_coming = False
        if cut_scenes:
            scene.during_cut_scene()

    def _request(self, leave: bool, scene: Scene | None, fade: int, through: str) -> None:
        if through not in FADE_BRIGHTNESS:
            raise ValueError(f"cannot fade through {through!r}; use 'black' or 'white'")
        if not isinstance(fade, int) or isinstance(fade, bool) or fade < 0:
            raise ValueError(f"fade is a whole number of frames, such as 16, not {fade!r}")
        self._changes.append((leave, scene))
        if fade > self._fade_frames:
            self._fade_frames = fade
            self._fade_brightness = FADE_BRIGHTNESS[through]

    def _change(self) -> Iterator[None]:
        frames = self._fade_frames
        hidden = self._fade_brightness
        if frames and self._scenes:
            self.video.submit(self._frame())
            yield from ramp_brightness(self.console, hidden, frames)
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
        if frames:
            yield from ramp_brightness(self.console, NORMAL_BRIGHTNESS, frames)

    def _apply(self, leave: bool, scene: Scene | None) -> None:
        if leave and self._scenes:
            left = self._scenes.pop()
            for steps in _cut_scenes(left):
                if isinstance(steps, Generator):
                    steps.close()
            _cut_scenes(left).clear()
            if isgenerator(left.finish()):  # type: ignore[func-returns-value]
                raise TypeError(f"{type(left).__name__}.finish cannot yield; wait before leaving the scene")
            left.objects = []
        if scene is None:
            if self._scenes:
                _begin_if_waiting(self._scenes[-1], self._scenes[-1].resume())
            return
        if any(scene is other for other in self._scenes):
            raise ValueError(f"this {type(scene).__name__} is already on the stack; push a new one")
        scene.console = self.console
        scene.video = self.video
        scene.stack = self
        if not hasattr(scene, "camera"):
            scene.camera = Camera(self.console)
        self._scenes.append(scene)
        _begin_if_waiting(scene, scene.prepare())

    def _frame(self) -> Frame:
        first = len(self._scenes) - 1
        while first and self._scenes[first].overlay:
            first -= 1
        frame = _frame_of(self._scenes[first], 0)
        for level, scene in enumerate(self._scenes[first + 1 :], 1):
            over = _frame_of(scene, level)
            frame = replace(
                frame,
                layers=stack_over(frame.layers, over.layers),
                effects=[*frame.effects, *over.effects],
                regions=[*frame.regions, *over.regions],
            )
        return frame


def _cut_scenes(scene: Scene) -> list[Iterator[Any]]:
    # Made on demand, as `objects` is.
    cut_scenes: list[Iterator[Any]] = scene.__dict__.setdefault("_cut_scenes", [])
    return cut_scenes


def _begin_if_waiting(scene: Scene, steps: object) -> None:
    """Run a method that yields up to its first wait, so that it can be drawn. The rest is a cut scene."""
    if isgenerator(steps) and next(steps, _ENDED) is not _ENDED:
        _cut_scenes(scene).append(steps)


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


# Joining types takes longer than testing against them, so it is done once.
_FRAME_ITEMS = TileLayer | SpriteLayer | Widget
_LAYER_ITEMS = Sprite | SpriteBatch
_GROUPS = (list, tuple, Iterator)


def _gather(drawn: Any, layers: list[Any], sprites: list[Any]) -> None:
    if isinstance(drawn, _FRAME_ITEMS):
        layers.append(drawn)
    elif isinstance(drawn, _LAYER_ITEMS):
        sprites.append(drawn)
    elif isinstance(drawn, _GROUPS):
        for part in drawn:
            _gather(part, layers, sprites)
    elif isinstance(drawn, Menu | Dialogue):
        raise TypeError(f"a scene cannot draw a {type(drawn).__name__} itself; render its view()")
    elif drawn is not None and not hasattr(drawn, "update") and not hasattr(drawn, "prepare"):
        raise TypeError(f"a scene cannot draw a {type(drawn).__name__}; give layers, sprites or Text")


def _top(items: Iterable[Any]) -> float:
    """The depth of the front layer. Loose sprites go above that, but never over a dialogue's portrait."""
    layers = [item for item in items if not isinstance(item, Widget) and item.key != PORTRAIT_KEY]
    return max((layer.z for layer in layers), default=0)
