"""Frame animations, with named pivots that move as they play."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from bios.geometry.primitives import FrameSize, Vec2
from bios.motion import checks
from bios.motion.checks import Number, Point
from bios.motion.cursor import Cursor
from bios.motion.timing import LOOP, UNSTARTED, Cadence, PlaybackMode, check_mode, locate, period_of, to_ticks

if TYPE_CHECKING:
    from bios.scene.sprite import Sprite


@dataclass(frozen=True)
class AnimationFrame:
    """Art shown for `duration` seconds. A field left at None keeps whatever the sprite has."""

    duration: Number
    _: KW_ONLY
    atlas: Any = None
    tile: int | None = None
    size: tuple[int, int] | None = None
    palette: Any = None
    label: str = ""

    def __post_init__(self) -> None:
        checks.store(self, duration=checks.amount(self.duration, "duration"))
        if self.tile is not None:
            checks.store(self, tile=checks.count(self.tile, "tile"))
        if self.size is not None:
            checks.store(self, size=FrameSize(*checks.size(self.size, "size")))
        checks.instance(self.label, str, "label")


def show_frame(frame: AnimationFrame, sprite: Sprite) -> None:
    if frame.atlas is not None:
        sprite.atlas = frame.atlas
    if frame.tile is not None:
        sprite.tile = frame.tile
    if frame.size is not None:
        sprite.size = frame.size
    if frame.palette is not None:
        sprite.palette = frame.palette


class Pivots(Mapping[str, tuple[Vec2, ...]]):
    """Names and their points: read-only and hashable, as part of frozen content must be."""

    def __init__(self, pivots: object) -> None:
        if not isinstance(pivots, Mapping):
            raise TypeError(
                f"pivots must be a dict, such as {{'hat': [(8, 0)]}}, not {checks.describe(pivots)}"
            )
        self._points: dict[str, tuple[Vec2, ...]] = {}
        for name, points in pivots.items():
            self._points[checks.instance(name, str, "a pivot's name")] = checks.points(
                points, f"pivot {name!r}"
            )
            if not self._points[name]:
                raise ValueError(f"pivot {name!r} has no points: give it at least one (x, y)")

    def __getitem__(self, name: str) -> tuple[Vec2, ...]:
        return self._points[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._points)

    def __len__(self) -> int:
        return len(self._points)

    def __hash__(self) -> int:
        return hash(frozenset(self._points.items()))

    def __repr__(self) -> str:
        return repr(self._points)


def glide(points: Sequence[Vec2], elapsed: int, total: int) -> Vec2:
    """Where a pivot is after `elapsed` parts of a pass of `total`. It holds its last point."""
    index, rest = divmod(elapsed * len(points), total) if total else (len(points), 0)
    if index >= len(points) - 1:
        return points[-1]
    (x, y), (next_x, next_y) = points[index : index + 2]
    return Vec2(x + (next_x - x) * rest / total, y + (next_y - y) * rest / total)


class AnimationSample(NamedTuple):
    """What an animation shows on one tick. `frame` is None if it has no frames."""

    frame_index: int
    frame: AnimationFrame | None
    finished: bool


@dataclass(frozen=True, init=False)
class Animation:
    """Frames in order. `pivots` maps names to art points, spread evenly over one pass.

    With a `repeat` above 0, it ends after that many passes where it would otherwise loop for ever.
    """

    frames: tuple[AnimationFrame, ...]
    pivots: Mapping[str, tuple[Vec2, ...]]
    repeat: int = 0

    def __init__(
        self,
        frames: Sequence[AnimationFrame],
        pivots: Mapping[str, Sequence[Point]] | None = None,
        *,
        repeat: int = 0,
    ) -> None:
        checks.store(self, frames=checks.instances(frames, AnimationFrame, "frames"))
        checks.store(self, pivots=Pivots({} if pivots is None else pivots))
        checks.store(self, repeat=checks.count(repeat, "repeat"))

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: int) -> AnimationFrame:
        return self.frames[index]

    def __iter__(self) -> Iterator[AnimationFrame]:
        return iter(self.frames)

    def index_of(self, label: str) -> int | None:
        """The first frame with this label."""
        checks.instance(label, str, "label")
        return next((index for index, frame in enumerate(self.frames) if frame.label == label), None)

    def total_ticks(self, profile: Cadence | None = None) -> int:
        """The ticks in one pass."""
        return AnimationTrack(self, period_of(profile)).total

    def sample(
        self, ticks: int, mode: PlaybackMode = LOOP, profile: Cadence | None = None
    ) -> AnimationSample:
        """The frame that shows after `ticks` ticks."""
        track = AnimationTrack(self, period_of(profile))
        tick, finished = track.locate(check_mode(mode), checks.count(ticks, "ticks"))
        if not self.frames:
            return AnimationSample(0, None, True)
        index = track.index_at(tick)
        return AnimationSample(index, self.frames[index], finished)


class AnimationTrack:
    """An animation laid out in ticks."""

    def __init__(self, animation: Animation, period: Fraction) -> None:
        self.period = period
        self.frames = animation.frames
        self.ends = list(accumulate(to_ticks(frame.duration, period) for frame in self.frames))
        self.total = self.ends[-1] if self.ends else 0
        self.last = bisect_left(self.ends, self.total) if self.total else max(len(self.frames) - 1, 0)
        self.loop_mode = PlaybackMode(laps=animation.repeat) if animation.repeat else LOOP

    def settle_mode(self, mode: PlaybackMode) -> PlaybackMode:
        """`mode`, unless it is endless and the animation has a repeat count."""
        return self.loop_mode if mode.laps is None and mode.duration is None else mode

    def locate(self, mode: PlaybackMode, elapsed: int) -> tuple[int, bool]:
        """Which tick of a pass shows, and whether playback has finished."""
        return locate(self.settle_mode(mode), elapsed, self.total, self.period)

    def index_at(self, tick: int) -> int:
        """The frame at a tick as `locate` gives it."""
        return self.last if tick == self.total else bisect_right(self.ends, tick)

    def frame_after(self, elapsed: int, mode: PlaybackMode) -> AnimationFrame:
        """The frame that shows, in an animation that has some."""
        if mode is LOOP is self.loop_mode and self.total:
            return self.frames[bisect_right(self.ends, elapsed % self.total)]
        tick, _ = self.locate(mode, elapsed)
        return self.frames[self.index_at(tick)]


class AnimationPlayer(Cursor):
    """Plays an animation."""

    def __init__(self, animation: Animation, *, profile: Cadence | None = None) -> None:
        super().__init__(profile)
        self.animation = animation

    @property
    def animation(self) -> Animation:
        """The content. Setting it keeps the clock; call `restart` to begin the new one."""
        return self._animation

    @animation.setter
    def animation(self, animation: Animation) -> None:
        self._animation = check_animation(animation)
        self._reload()

    @property
    def frame_index(self) -> int:
        """The number of the frame that shows."""
        return self._track.index_at(self._tick)

    @property
    def frame(self) -> AnimationFrame | None:
        """The frame that shows; None if the animation has none."""
        return self._track.frames[self.frame_index] if self._track.frames else None

    def seek_frame(self, index_or_label: int | str) -> None:
        """Set the clock to a frame's first tick."""
        if isinstance(index_or_label, str):
            index = self._animation.index_of(index_or_label)
            if index is None:
                labels = [frame.label for frame in self._animation if frame.label]
                raise KeyError(f"no frame is labelled {index_or_label!r}; the labels are {labels}")
        else:
            index = checks.whole(index_or_label, "a frame's index")
            if not 0 <= index < len(self._animation):
                raise IndexError(
                    f"there is no frame {index}: the animation has {len(self._animation)}, from 0"
                )
        self.elapsed_ticks = self._track.ends[index - 1] if index else 0

    def pivot(self, name: str) -> Vec2 | None:
        """Where a named pivot is now, from the art's unflipped top-left corner."""
        points = self._animation.pivots.get(name)
        if points is None:
            return None
        if self._tick == UNSTARTED:
            return points[0]
        return glide(points, self._tick, self._track.total)

    def apply_to(self, sprite: Sprite) -> None:
        """Write the fields that the current frame sets."""
        frame = self.frame
        if frame is not None:
            show_frame(frame, sprite)

    def _bake(self) -> None:
        self._track = AnimationTrack(self._animation, self._period)

    def _resample(self) -> None:
        self._tick, finished = self._track.locate(self._mode, self._elapsed)
        self._finished = finished or not self._track.frames


def check_animation(animation: object) -> Animation:
    if hasattr(animation, "to_animation"):
        raise TypeError(
            "animation must be an Animation: call the SheetAnimation's to_animation(atlas, width)"
        )
    return checks.instance(animation, Animation, "animation")
