"""The time to plan and paint each recorded NES, SNES and Genesis scene. It needs the outside test data."""

from functools import partial

from tools.benchmarks.timing import Row, interleave
from tools.harness.console_scenes import load_scene, scene_folders
from vconsole.hardware.ppu.renderer import Renderer


def _draw(renderer, record):
    """A copy of the record is planned afresh. As in a running game, most of VRAM is decoded already."""
    renderer.render(record._replace())


def run() -> list[Row]:
    records = {folder.name: load_scene(folder).record for folder in scene_folders()}
    if not records:
        return []
    cases = {name: partial(_draw, Renderer(record.profile), record) for name, record in records.items()}
    times = interleave(cases, rounds=5, round_seconds=0.02)
    ranked = sorted(times, key=lambda name: -times[name].median)
    detail = "; ".join(f"{name} {times[name]}" for name in ranked[:8])
    return [
        Row("the slowest recorded scene, ms", times[ranked[0]].median * 1e3, 2, at_most=True, detail=detail)
    ]
