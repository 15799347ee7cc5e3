"""What paths and actors tell the debugger."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bios.motion.paths.leg import Leg
from vconsole.hardware.api import RouteLeg, RouteView, Watched, running_console

if TYPE_CHECKING:
    from bios.motion.paths.level import Level

_POINTS_PER_SEGMENT = 12


def watch(thing: Watched) -> None:
    console = running_console()
    if console is not None:
        console.debug.watch(thing)


def route_view(top: Level, playing: bool, sprite_key: str | None) -> RouteView:
    levels = [top]
    while levels[-1].below is not None:
        levels.append(levels[-1].below)
    levels.reverse()
    legs = tuple(tuple(_leg_view(level, *pair) for pair in enumerate(level.route.legs)) for level in levels)
    notes = tuple(
        _note(level, "suspended" if level is not top else "" if playing else "paused") for level in levels
    )
    return RouteView(top.position, legs, notes, sprite_key)


def _leg_view(level: Level, index: int, leg: Leg) -> RouteLeg:
    segments = leg.curve.segments
    steps = len(segments) * (1 if all(len(controls) == 2 for controls in segments) else _POINTS_PER_SEGMENT)
    points = tuple(leg.curve.at(step / steps) + level.drift for step in range(steps + 1))
    return RouteLeg(leg.node.label or f"node {index}", points, index == level.index)


def _note(level: Level, state: str) -> str:
    parts = ["base" if level.below is None else level.resume.name, f"tick {level.elapsed}"]
    parts.append(repr(level.mode).removeprefix("PlaybackMode.").removesuffix("()"))
    if any(level.drift):
        parts.append(f"drift {level.drift[0]:+.0f},{level.drift[1]:+.0f}")
    parts += ["finished" if level.finished else "", state]
    return ", ".join(filter(None, parts))
