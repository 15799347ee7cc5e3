"""A frame's sprite layers as one OAM table, front to back."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from bios.video.atlas import Atlas
from bios.video.batch import SpriteBatch
from bios.video.checks import check_keys, limit_error
from bios.video.layers import SpriteLayer
from bios.video.palette import Palette
from bios.video.sprite import Sprite
from bios.video.sprite_entries import Entries, Packer, batch_entries, check_undrawn, sprite_entries
from bios.video.tags import Tags
from vconsole.hardware import Profile
from vconsole.hardware.ppu.kernels.interface import ENTRY

# Whole entries copy many times faster as opaque blocks than field by field.
_BLOCK = np.dtype((np.void, ENTRY.itemsize))
# A tag is the key's number, then a batch element's generation, then its index.
_KEY_SHIFT, _GENERATION_SHIFT, _GENERATION_MASK = 40, 24, 0xFFFF

Names = Sequence[str] | tuple[str, NDArray[np.intp]]


class EntryKeys(Sequence[str]):
    """Each OAM entry's key, for the debugger. A batch's are spelt out only when asked for."""

    def __init__(self, groups: list[Names], sizes: list[int], order: NDArray[np.intp]) -> None:
        self._groups, self._starts, self._order = groups, [0, *accumulate(sizes)], order

    def __len__(self) -> int:
        return len(self._order)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[one] for one in range(len(self))[index]]
        place = int(self._order[index])
        number = bisect_right(self._starts, place) - 1
        names, place = self._groups[number], place - self._starts[number]
        return f"{names[0]}[{names[1][place]}]" if isinstance(names, tuple) else str(names[place])


class SpriteTable:
    """Checks the sprites and packs them. `layers` is back to front; a layer's place is its plane."""

    def __init__(
        self,
        profile: Profile,
        layers: Sequence[SpriteLayer],
        tags: Tags,
        source: Callable[[Atlas, str], int],
        add_program: Callable[[Sprite], int],
    ) -> None:
        self._profile, self._add_program = profile, add_program
        self._packer = Packer(source, self._palette_number)
        self.palettes: dict[Palette, str] = {}
        """Those in use, each with one of its users."""
        self._numbers: dict[Palette, int] = {}
        self._parts: list[Entries] = []
        self._depths: list[NDArray[np.float64]] = []
        self._names: list[Names] = []
        self._anchors: dict[int, Any] = {}
        self._count = 0
        groups = [(plane, group) for plane, layer in enumerate(layers) for group in _groups(layer)]
        keys: list[str] = []
        for _, group in groups:
            keys += [group.key] if isinstance(group, SpriteBatch) else [one.key for one in group]
        if keys != tags.keys:
            check_keys(keys, "sprite")
        self.tags = tags.renewed(keys)
        ends, done = [0] * len(layers), 0
        for plane, group in groups:
            if isinstance(group, SpriteBatch):
                self._add_batch(group, plane, int(self.tags.numbers[done]))
                done += 1
            else:
                self._add_sprites(
                    group, plane, keys[done : done + len(group)], self.tags.numbers[done:][: len(group)]
                )
                done += len(group)
            ends[plane:] = [self._count] * (len(layers) - plane)
        self._check_room(layers, ends)
        self._sort(ends)

    def _palette_number(self, palette: Palette, owner: str) -> int:
        if not isinstance(palette, Palette):
            raise TypeError(
                f"{owner}: palette must come from video.upload_palette or video.load, not {palette!r}"
            )
        self.palettes.setdefault(palette, owner)
        return self._numbers.setdefault(palette, len(self._numbers)) & 255  # More than 256 is refused later.

    def _add(self, entries: Entries, depths: NDArray[np.float64], names: Names, plane: int) -> None:
        entries["plane"] = plane
        self._parts.append(entries)
        self._depths.append(depths)
        self._names.append(names)
        self._count += len(entries)

    def _add_batch(self, batch: SpriteBatch, plane: int, number: int) -> None:
        shown = np.flatnonzero(batch.visible)
        if len(shown) and batch.atlas is not None and batch.palette is not None:
            entries, depths = batch_entries(batch, shown, self._packer)
            generations = (batch.generation[shown] & _GENERATION_MASK) << _GENERATION_SHIFT
            entries["tag"] = number << _KEY_SHIFT | generations | shown
            self._add(entries, depths, (batch.key, shown), plane)

    def _add_sprites(
        self, sprites: list[Sprite], plane: int, keys: list[str], numbers: NDArray[np.int64]
    ) -> None:
        if undrawn := [one for one in sprites if one.atlas is None or one.palette is None]:
            for one in undrawn:
                check_undrawn(one)
            drawn = [
                at for at, one in enumerate(sprites) if one.atlas is not None and one.palette is not None
            ]
            sprites, keys, numbers = [sprites[at] for at in drawn], [keys[at] for at in drawn], numbers[drawn]
        if not sprites:
            return
        entries, depths = sprite_entries(sprites, self._packer)
        entries["tag"] = numbers << _KEY_SHIFT
        for index in [at for at, one in enumerate(sprites) if one.effects or one.regions or one.anchors]:
            one = sprites[index]
            if one.effects or one.regions:
                entries["effect"][index] = self._add_program(one)
            if one.anchors:
                self._anchors[self._count + index] = tuple(one.anchors)
        self._add(entries, depths, keys, plane)

    def _check_room(self, layers: Sequence[SpriteLayer], ends: list[int]) -> None:
        if self._count > self._profile.oam_entries:
            counts = np.diff(ends, prepend=0)
            raise limit_error(
                self._profile,
                f"{self._count} OAM entries, one for each sprite",
                str(self._profile.oam_entries),
                [f"layer {layer.key!r} ({count})" for layer, count in zip(layers, counts, strict=True)],
                "Leave out sprites that are off screen, join small ones into larger ones, draw some as tiles",
            )

    def _sort(self, ends: list[int]) -> None:
        order = np.arange(self._count)
        self.entries: Entries = np.empty(0, ENTRY)
        if self._parts:
            depths = np.concatenate(self._depths)
            for start, end in zip([0, *ends], ends, strict=False):
                if (depths[start + 1 : end] < depths[start : max(end - 1, start)]).any():
                    order[start:end] = depths[start:end].argsort(kind="stable") + start
            order = order[::-1]
            blocks = [part.view(_BLOCK) for part in self._parts]
            self.entries = (np.concatenate(blocks) if blocks[1:] else blocks[0]).take(order).view(ENTRY)
        self.keys = EntryKeys(self._names, [len(part) for part in self._parts], order)
        self.anchors: dict[int, Any] = {}
        if self._anchors:
            places = order.argsort()
            self.anchors = {int(places[index]): anchors for index, anchors in self._anchors.items()}

    def to_bytes(self, slots: list[int]) -> bytes:
        """The table, given the sprite palette that each of `palettes` went to. Call it once."""
        if slots != list(range(len(slots))):
            self.entries["palette"] = np.array(slots, np.uint8)[self.entries["palette"]]
        return self.entries.view(_BLOCK).tobytes()


def _groups(layer: SpriteLayer) -> list[list[Sprite] | SpriteBatch]:
    """A layer's list as batches and runs of sprites."""
    if isinstance(layer.sprites, Sprite | SpriteBatch):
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
