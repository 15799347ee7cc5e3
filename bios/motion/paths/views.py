"""What paths and actors tell the debugger."""

from __future__ import annotations

from bios.motion.paths.leg import Leg
from bios.motion.paths.playback import Playback
from vconsole.hardware.api import RouteLeg, RouteView, Watched, running_console

_POINTS_PER_SEGMENT = 12


def watch(thing: Watched) -> None:
    console = running_console()
    if console is not None:
        console.debug.watch(thing)


def route_view(top: Playback, playing: bool, sprite_key: str | None) -> RouteView:
    stack = [top]
    while stack[-1].below is not None:
        stack.append(stack[-1].below)
    stack.reverse()
    legs = tuple(_leg_views(playback) for playback in stack)
    top_state = "" if playing else "paused"
    notes = tuple(_note(playback, top_state if playback is top else "suspended") for playback in stack)
    return RouteView(top.position, legs, notes, sprite_key)


def _leg_views(playback: Playback) -> tuple[RouteLeg, ...]:
    return tuple(_leg_view(playback, index, leg) for index, leg in enumerate(playback.route.legs))


def _leg_view(playback: Playback, index: int, leg: Leg) -> RouteLeg:
    segments = leg.curve.segments
    steps = len(segments) * (1 if all(len(controls) == 2 for controls in segments) else _POINTS_PER_SEGMENT)
    points = tuple(leg.curve.at(step / steps) + playback.drift for step in range(steps + 1))
    return RouteLeg(leg.node.label or f"node {index}", points, index == playback.index)


def _note(playback: Playback, state: str) -> str:
    parts = ["base" if playback.below is None else playback.resume.name, f"tick {playback.elapsed}"]
    parts.append(repr(playback.mode).removeprefix("PlaybackMode.").removesuffix("()"))
    if any(playback.drift):
        parts.append(f"drift {playback.drift[0]:+.0f},{playback.drift[1]:+.0f}")
    parts += ["finished" if playback.finished else "", state]
    return ", ".join(filter(None, parts))
