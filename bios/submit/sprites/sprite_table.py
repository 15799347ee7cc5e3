"""A frame's sprite layers as one OAM table, front to back."""

from __future__ import annotations

import math
import operator
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from bios.scene.batch import SpriteBatch
from bios.scene.layers import SpriteLayer
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite
from bios.submit.checks import check_keys, finite, limit_error, quad_size
from bios.submit.sprites.batch_entries import batch_depths, batch_entries
from bios.submit.sprites.sprite_entries import ENTRY_PARTS, Packer, check_place, sprite_entries
from bios.submit.tags import Tags
from vconsole.hardware.api import Profile

# Whole entries copy many times faster as opaque blocks than field by field.
_BLOCK = np.dtype((np.void, ENTRY_PARTS.size))


class _Run(NamedTuple):
    """Entries, front to back. The keys are a list, or a batch's key with each entry's element."""

    table: bytes
    keys: Sequence[str] | tuple[str, NDArray[np.int64]]
    anchors: Mapping[int, Any]
    depths: float | NDArray[np.float64]


class EntryKeys(Sequence[str]):
    """Each OAM entry's key, for the debugger. A batch's are spelt out only when asked for."""

    __slots__ = ("_groups", "_order", "_starts")

    def __init__(self, runs: Sequence[_Run], order: NDArray[np.intp] | None = None) -> None:
        self._groups, self._order = [run.keys for run in runs], order
        self._starts = [0, *accumulate([len(run.table) // ENTRY_PARTS.size for run in runs])]

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[one] for one in range(len(self))[index]]
        place = range(len(self))[index] if self._order is None else int(self._order[index])
        number = bisect_right(self._starts, place) - 1
        names, place = self._groups[number], place - self._starts[number]
        return f"{names[0]}[{names[1][place]}]" if isinstance(names, tuple) else str(names[place])


class SpriteTable:
    """Finds what sprites need, then packs them. `layers` is back to front; a layer's place is its plane."""

    def __init__(self, profile: Profile, layers: Sequence[SpriteLayer], tags: Tags) -> None:
        self.palettes: dict[Palette, str] = {}
        """Those in use, each with one of its users."""
        groups = [_groups(layer) for layer in layers]
        keys: list[str] = []
        for plane in groups:
            for group in plane:
                keys += [one.key for one in group] if isinstance(group, list) else [group.key]
        if keys != tags.keys:
            check_keys(keys, "sprite")
        self.tags = tags.renewed(keys)
        self._drawn: list[list[tuple[Any, ...]]] = []
        counts, done = [], 0
        for plane in groups:
            self._drawn.append([])
            counts.append(0)
            for group in plane:
                if isinstance(group, list):
                    counts[-1] += self._add_sprites(group, slice(done, done := done + len(group)))
                else:
                    counts[-1] += self._add_batch(group, self.tags.numbers[done])
                    done += 1
        if sum(counts) > profile.oam_entries:
            raise limit_error(
                profile,
                f"{sum(counts)} OAM entries, one for each sprite",
                str(profile.oam_entries),
                [f"layer {layer.key!r} ({count})" for layer, count in zip(layers, counts, strict=True)],
                "Leave out sprites that are off screen, join small ones into larger ones, draw some as tiles",
            )

    def _use(self, palette: object, owner: str) -> None:
        if not isinstance(palette, Palette):
            raise TypeError(
                f"{owner}: palette must come from video.upload_palette or video.load, not {palette!r}"
            )
        self.palettes.setdefault(palette, owner)

    def _add_batch(self, batch: SpriteBatch, number: int) -> int:
        shown = batch.visible.nonzero()[0]
        if not len(shown) or batch.atlas is None or batch.palette is None:
            return 0
        self._use(batch.palette, f"batch {batch.key!r}")
        self._drawn[-1].append((batch, number, shown[::-1].astype(np.int64)))
        return len(shown)

    def _add_sprites(self, sprites: list[Sprite], where: slice) -> int:
        keys, numbers = self.tags.keys[where], self.tags.numbers[where]
        palette, undrawn = None, set()
        for one in sprites:
            if (
                one.atlas is None or one.palette is None
            ):  # It takes no entry, but its faults are still faults.
                quad_size(one.size, f"sprite {one.key!r}")
                check_place(one)
                undrawn.add(one.key)
            elif one.palette is not palette:
                self._use(palette := one.palette, f"sprite {one.key!r}")
        if undrawn:
            drawn = [at for at, key in enumerate(keys) if key not in undrawn]
            sprites, keys = [sprites[at] for at in drawn], [keys[at] for at in drawn]
            numbers = [numbers[at] for at in drawn]
        if sprites:
            self._drawn[-1].append((sprites, numbers, keys))
        return len(sprites)

    def pack(self, packer: Packer) -> tuple[bytes, EntryKeys, Mapping[int, Any]]:
        """The table, each entry's key, and the anchors of those entries that have some."""
        runs: list[_Run] = []
        for plane in reversed(range(len(self._drawn))):
            found, groups = [], self._drawn[plane]
            for group, number, names in reversed(groups):
                if isinstance(group, list):
                    found.append(_sprite_run(group, number, names, plane, packer, len(groups) == 1))
                else:
                    table = batch_entries(group, names, number, plane, packer)
                    found.append(_Run(table, (group.key, names), {}, batch_depths(group, names)))
            runs += found if len(found) == 1 and isinstance(found[0].depths, float) else _by_depth(found)
        table, anchors = _joined(runs)
        return table, EntryKeys(runs), anchors


def _sprite_run(
    sprites: list[Sprite], numbers: list[int], keys: list[str], plane: int, packer: Packer, alone: bool
) -> _Run:
    """Sprites that are `alone` on their plane are sorted here, which is quicker than sorting entries."""
    depths = _depths(sprites)
    if not (level := depths.count(depths[0]) == len(depths)) and alone:
        order = operator.itemgetter(*sorted(range(len(depths)), key=depths.__getitem__))
        sprites, numbers, keys = list(order(sprites)), list(order(numbers)), list(order(keys))
    table, anchors = sprite_entries(sprites, numbers, plane, packer)
    return _Run(
        table, keys[::-1], anchors, float(depths[0]) if level or alone else np.array(depths[::-1], float)
    )


def _depths(sprites: list[Sprite]) -> list[float]:
    depths = [one.z for one in sprites]
    try:
        if math.isfinite(sum(depths)):
            return depths
    except (OverflowError, TypeError):
        pass
    return [finite(one.z, f"sprite {one.key!r}", "z") for one in sprites]


def _joined(runs: list[_Run]) -> tuple[bytes, dict[int, Any]]:
    anchors, start = {}, 0
    for run in runs:
        for index, points in run.anchors.items():
            anchors[start + index] = points
        start += len(run.table) // ENTRY_PARTS.size
    return b"".join([run.table for run in runs]), anchors


def _by_depth(runs: list[_Run]) -> list[_Run]:
    """One plane's runs with the highest z first. Ties keep their order."""
    if all(isinstance(run.depths, float) for run in runs):
        return sorted(runs, key=lambda run: -float(run.depths))
    depths = [
        np.full(len(run.table) // ENTRY_PARTS.size, run.depths)
        if isinstance(run.depths, float)
        else run.depths
        for run in runs
    ]
    order = (-np.concatenate(depths)).argsort(kind="stable")
    table, anchors = _joined(runs)
    if anchors:
        places = order.argsort().tolist()
        anchors = {places[index]: points for index, points in anchors.items()}
    return [_Run(np.frombuffer(table, _BLOCK).take(order).tobytes(), EntryKeys(runs, order), anchors, 0.0)]


def _groups(layer: SpriteLayer) -> list[list[Sprite] | SpriteBatch]:
    """A layer's list as batches and runs of sprites."""
    if isinstance(layer.sprites, (Sprite, SpriteBatch)):
        raise TypeError(f"layer {layer.key!r}: sprites is a list; write SpriteLayer({layer.key!r}, [sprite])")
    groups: list[list[Sprite] | SpriteBatch] = []
    for kind, run in groupby(layer.sprites, type):
        if issubclass(kind, Sprite):
            groups.append(list(run))
        elif issubclass(kind, SpriteBatch):
            groups += run
        else:
            hint = ": a Text goes in the Frame's list" if kind.__name__ == "Text" else ""
            raise TypeError(f"layer {layer.key!r} holds a {kind.__name__}, not a Sprite or SpriteBatch{hint}")
    return groups
