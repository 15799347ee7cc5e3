"""The part of a chain of steps that moves or removes pixels, by which the debugger follows one."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from numpy.typing import ArrayLike, NDArray

from bios.effects.stock import Custom, Sampler, Transparency
from bios.submit.effects.displacement import Displacement
from bios.submit.effects.steps import Step
from vconsole.hardware.api import WHOLE, BlendMode


def _movement_of(effect: Custom, sample: Sampler, x: NDArray[Any], y: NDArray[Any]) -> ArrayLike:
    """A function that returns just what it sampled moves pixels. Any other counts as moving none."""
    samples = []

    def remembering(xs: ArrayLike, ys: ArrayLike) -> NDArray[Any]:
        pixels = sample(xs, ys)
        samples.append((pixels, pixels.copy()))
        return pixels

    result = effect.fn(remembering, x, y)
    for pixels, as_sampled in samples:
        if result is pixels:
            return as_sampled
    return sample(x, y)


def moving_steps(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """A step counts, in full, if it supplies at least half of the pixel."""
    moving = []
    for step in steps:
        effect = step.effect
        if 2 * step.opacity < WHOLE or step.blend is not BlendMode.NORMAL:
            continue
        if isinstance(effect, Custom):
            effect = replace(effect, fn=partial(_movement_of, effect))
        elif isinstance(effect, Transparency):
            if step.opacity < WHOLE:
                continue
            effect = replace(effect, feather=0)
        elif not isinstance(effect, Displacement):
            continue
        moving.append(step._replace(effect=effect, opacity=WHOLE))
    return tuple(moving)
