"""Thousands of sprites on one route, with no Python per sprite."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bios.motion import checks
from bios.motion.animation import AnimationTrack
from bios.motion.cursor import Cursor
from bios.motion.paths.leg import Tracks
from bios.motion.paths.nodes import SpritePathMove, SpritePathNode, check_nodes
from bios.motion.swarms.route import Places, SwarmRoute
from bios.motion.swarms.tables import ENDLESS, Floats, SwarmTrack
from bios.motion.timing import Cadence, PlaybackMode
from bios.motion.tween import TweenTrack

_KEEP_TILE = -1


class PathSwarm(Cursor):
    """`count` paths with the same nodes. Member i leaves from `start[i]`, `offset_ticks[i]` ticks ahead.

    `start` and `offset_ticks` may each be one value for all.
    """

    def __init__(
        self,
        nodes: Iterable[SpritePathNode],
        count: int,
        *,
        start: ArrayLike = (0, 0),
        offset_ticks: ArrayLike = 0,
        profile: Cadence | None = None,
    ) -> None:
        super().__init__(profile)
        self._nodes = check_nodes(nodes)
        count = checks.count(count, "count")
        self._start = _per_member(start, (count, 2), "start", "an (x, y) pair", "iuf").astype(float)
        if not np.isfinite(self._start).all():
            raise ValueError("start must be finite, but holds NaN or infinity")
        offsets = _per_member(offset_ticks, (count,), "offset_ticks", "a whole number", "iu")
        if count and not 0 <= int(offsets.min()) <= int(offsets.max()) < ENDLESS // 2:
            raise ValueError("offset_ticks must not be negative, nor reach 2**60")
        self._offsets = offsets.astype(np.int64)
        self._places: Places | None = None
        self._positions: Floats | None = None
        self._reload()

    def __len__(self) -> int:
        return len(self._offsets)

    @property
    def nodes(self) -> tuple[SpritePathNode, ...]:
        """The route that every member follows."""
        return self._nodes

    @property
    def positions(self) -> Floats:
        """A read-only (count, 2) array, which later ticks never change."""
        if self._positions is None:
            self._positions = self._route.positions(self._locate())
            self._positions.flags.writeable = False
        return self._positions

    @property
    def finished(self) -> bool:
        """Whether every member's movement is over."""
        return bool(self._locate().finished.all())

    def apply_to(self, batch: Any) -> None:
        """Write a SpriteBatch's `x` and `y`, and whichever of its other arrays the nodes drive."""
        self._check_fits(batch)
        places = self._locate()
        route = self._route
        batch.x[:], batch.y[:] = _lround(self.positions).T
        if self._tiles:
            tiles = self._play(self._tiles, _KEEP_TILE)
            batch.tile[:] = np.where(tiles == _KEEP_TILE, batch.tile, tiles)
        if self._mirrors:
            batch.flip_x[:] = route.bearings(places, sideways=True) != 0
        if self._transforms:
            angles = self._play(self._rotations, 0.0)
            if self._aims.any():
                angles += route.bearings(places, sideways=False) * self._aims.take(places.node)
            batch.angle[:] = angles
            batch.scale[:] = self._play(self._scales, 1.0)

    def _bake(self) -> None:
        # No nodes behave as one that takes no time.
        nodes = self._nodes or (SpritePathNode(SpritePathMove.stay()),)
        self._route = SwarmRoute(nodes, self._start, self._period)
        tracks = [Tracks(node, self._period) for node in nodes]
        self._mirrors = any(track.mirrors for track in tracks)
        self._transforms = any(track.transforms for track in tracks)
        self._aims = np.array([track.aims for track in tracks], float)
        pairs = list(zip(nodes, tracks, strict=True))
        self._rotations = _group([(n.rotation_degrees, n.rotation_mode, t.rotation) for n, t in pairs])
        self._scales = _group([(n.scale, n.scale_mode, t.scale) for n, t in pairs])
        self._tiles = _group([(n.animation, n.animation_mode, t.animation) for n, t in pairs])
        self._checked_art: dict[str, Any] | None = None

    def _resample(self) -> None:
        self._places = self._positions = None

    def _locate(self) -> Places:
        if self._places is None:
            if self._elapsed >= ENDLESS // 2:
                raise ValueError("a swarm's clock must stay below 2**60 ticks: restart it")
            self._places = self._route.places(self._offsets + self._elapsed, self._mode)
        return self._places

    def _play(self, tracks: list[SwarmTrack], otherwise: float) -> Floats:
        values = np.full(len(self), otherwise, float)
        places = self._locate()
        for track in tracks:
            track.write(values, places.node, places.clock)
        return values

    def _check_fits(self, batch: Any) -> None:
        """A batch has less to set than a Sprite. Refuse what it would draw differently."""
        if not isinstance(getattr(batch, "x", None), np.ndarray):
            raise TypeError(f"a swarm applies to a SpriteBatch, not {checks.describe(batch)}")
        if len(batch.x) != len(self):
            raise ValueError(
                f"the swarm has {len(self)} members and the batch {len(batch.x)}: make them equal"
            )
        art = {"atlas": batch.atlas, "palette": batch.palette, "size": tuple(batch.size)}
        if self._checked_art == art:
            return
        for index, node in enumerate(self._nodes):
            problem = _misfit(node, art)
            if problem:
                raise ValueError(f"node {node.label or index!r} {problem}: change it, or use SpritePaths")
        self._checked_art = art


def _misfit(node: SpritePathNode, art: dict[str, Any]) -> str:
    for frame in node.animation or ():
        for name, value in art.items():
            if getattr(frame, name) is not None and getattr(frame, name) != value:
                return f"has a frame with its own {name}, but a batch has one {name} for all"
    if node.pivot not in (None, (art["size"][0] / 2, art["size"][1] / 2)):
        return "has its own pivot, but a batch turns about each sprite's centre"
    if node.scale is not None:
        values = (node.scale.start, *(segment.to for segment in node.scale.segments))
        if any(isinstance(value, tuple) and value[0] != value[1] for value in values):
            return "scales x and y differently, but a batch has one scale for both"
    return ""


def _group(uses: list[tuple[Hashable, PlaybackMode, TweenTrack | AnimationTrack | None]]) -> list[SwarmTrack]:
    """One SwarmTrack for all the nodes that play the same content in the same mode."""
    groups: dict[Hashable, SwarmTrack] = {}
    for index, (content, mode, track) in enumerate(uses):
        if track is not None:
            if (content, mode) not in groups:
                groups[content, mode] = SwarmTrack(track, mode, _reader(track), len(uses))
            groups[content, mode].plays[index] = True
    return list(groups.values())


def _reader(track: TweenTrack | AnimationTrack) -> Callable[[int], float]:
    def read(tick: int) -> float:
        if isinstance(track, TweenTrack):
            value = track.at(tick)
            return float(value[0] if isinstance(value, tuple) else value)
        tile = track.frames[track.index_at(tick)].tile
        return _KEEP_TILE if tile is None else tile

    return read


def _per_member(value: ArrayLike, shape: tuple[int, ...], name: str, one: str, kinds: str) -> NDArray[Any]:
    wanted = f"{name} must be {one}, or an array of {shape[0]} of them"
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{wanted}, but its rows differ in length") from None
    if array.size and array.dtype.kind not in kinds:
        raise TypeError(f"{wanted}, but it holds {array.dtype}")
    if array.shape not in (shape, shape[1:]):
        raise ValueError(f"{wanted}, but its shape is {array.shape}")
    return np.broadcast_to(array, shape)


def _lround(values: Floats) -> Floats:
    # The last float below a half: adding it carries exactly those values that are a half or more.
    rounded: Floats = np.trunc(values + np.copysign(0.49999999999999994, values))
    return rounded
