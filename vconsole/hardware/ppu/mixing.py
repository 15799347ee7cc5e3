"""Plans the lines that use priority levels, masking windows, colour math or shadow.

On such lines each pass is first drawn on an image of its own. The `mix` kernel then lays those images on the
main and sub screens, one step for each level, and combines the screens.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from vconsole.hardware.ppu.kernels.interface import ANY_LEVEL, EVERYWHERE, NOWHERE, MixStep, MixStyle

_INSIDE_WINDOW_1 = 0b1010
_INSIDE_WINDOW_2 = 0b1100


class PassMixing(NamedTuple):
    """What a pass's registers say about mixing. The defaults need no mixing."""

    main: int = EVERYWHERE
    """The area in which it shows on the main screen."""
    sub: int = NOWHERE
    takes_math: bool = False
    level_depths: tuple[int, ...] = ()
    """The depth of each priority of its cells or sprites, if they differ in depth."""
    math_palette: int = 0


class MixInput(NamedTuple):
    """One pass of a composition, as far as mixing concerns it."""

    order: tuple[int, int]
    alpha: int
    blend: int
    is_plane: bool
    mixing: PassMixing


class Mixing(NamedTuple):
    """How a composition's passes are mixed. A step's `source` is an index into the passes."""

    steps: tuple[MixStep, ...]
    """Back to front."""
    style: MixStyle
    shadow_palette: int | None
    """The sprite palette that holds the shadow and highlight colours, if shadow is on."""


def mask_area(mask: Mapping[str, int]) -> int:
    """The area that the fields of a MASK register describe."""
    first = _INSIDE_WINDOW_1 ^ EVERYWHERE * mask["invert_1"]
    second = _INSIDE_WINDOW_2 ^ EVERYWHERE * mask["invert_2"]
    if mask["use_1"] and mask["use_2"]:
        return (first | second, first & second, first ^ second, first ^ second ^ EVERYWHERE)[mask["logic"]]
    if mask["use_1"]:
        return first
    return second if mask["use_2"] else NOWHERE


def pass_mixing(
    screen: Mapping[str, int], mask: Mapping[str, int], level_depths: tuple[int, ...]
) -> PassMixing:
    """From the fields of a pass's SCREEN and MASK registers."""
    area = mask_area(mask)
    main, sub = (EVERYWHERE * screen[name] & ~(area * mask[name]) for name in ("main", "sub"))
    takes_math = bool(screen["math"])
    return PassMixing(main, sub, takes_math, level_depths, screen["math_palette"] if takes_math else 0)


def plan_mixing(
    inputs: Sequence[MixInput], math: Mapping[str, int], math_area: int, shadow: Mapping[str, int]
) -> Mixing | None:
    """None if the passes can simply be drawn on one another. `math` and `shadow` are registers' fields."""
    areas = (NOWHERE, math_area ^ EVERYWHERE, math_area, EVERYWHERE)
    any_math = bool(math["backdrop"]) or any(one.mixing.takes_math for one in inputs)
    style = MixStyle(
        black=areas[math["black"]],
        math=areas[math["forbid"]] ^ EVERYWHERE if any_math else NOWHERE,
        backdrop_takes_math=math["backdrop"],
        sub_screen=math["sub_screen"] and any_math,
        half=math["half"],
        subtract=math["subtract"],
        shadow=shadow["enabled"],
    )
    plain = all(one.mixing.main == EVERYWHERE and not one.mixing.level_depths for one in inputs)
    if plain and not (style.black or style.math or style.shadow):
        return None
    ordered = []
    for source, (order, alpha, blend, is_plane, mixing) in enumerate(inputs):
        depth, rank = order
        sub = mixing.sub if style.sub_screen else NOWHERE
        levels = enumerate(mixing.level_depths) if mixing.level_depths else [(ANY_LEVEL, depth)]
        for level, level_depth in levels if mixing.main or sub else ():
            step = MixStep(source, level, mixing.main, sub, alpha, blend, mixing.takes_math, is_plane)
            ordered.append(((level_depth, rank), step))
    steps = tuple(step for _, step in sorted(ordered, key=itemgetter(0)))
    return Mixing(steps, style, shadow["palette"] if style.shadow else None)
