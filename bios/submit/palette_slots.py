"""Gives out the slots of palette RAM. A palette keeps its slot for as long as it is shown."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from bios.scene.palette import Palette
from bios.submit.checks import limit_error
from vconsole.hardware.api import Profile, Rgba

CLEAR: Rgba = (0, 0, 0, 0)


class PaletteUse(NamedTuple):
    """A palette as a slot holds it.

    A layer that draws colour 0 has no transparent index of its own. Its tiles with holes need a slot in which
    the colour at the index `hole` is replaced by a clear one.
    """

    palette: Palette
    hole: int | None = None

    def colors(self, size: int) -> tuple[Rgba, ...]:
        """The colours for a slot of `size`. Those past the palette's end are clear."""
        colors = [*self.palette.colors, *[CLEAR] * (size - len(self.palette))]
        if self.hole is not None:
            colors[self.hole] = CLEAR
        return tuple(colors)

    def hole_is_clear(self) -> bool:
        """Whether the palette's own colour at `hole` is clear just now."""
        return self.hole is not None and self.palette.colors[self.hole][3] == 0


Users = Mapping[PaletteUse, str]
"""The palettes that are wanted, each with the name of a layer or sprite that wants it."""
SpritesSkip = Callable[[PaletteUse], bool]
"""Tells whether no sprite with this palette draws the index `hole`."""


class PalettePlan(NamedTuple):
    """Which palette is in which slot."""

    tile_slots: Mapping[PaletteUse, int]
    sprite_slots: Mapping[Palette, int]
    sprite_users: Mapping[Palette, str]
    stored: Mapping[int, PaletteUse]
    """By index in palette RAM."""
    owners: Mapping[int, str]
    """By index in palette RAM, for the debugger."""
    shared: list[PaletteUse]
    """The uses with a hole whose slot serves the plain palette too."""

    def is_outdated(self) -> bool:
        """Whether a shared slot clears a colour that its palette would now show."""
        return bool(self.shared) and not all(use.hole_is_clear() for use in self.shared)


NO_PALETTES = PalettePlan({}, {}, {}, {}, {}, [])


def plan_palettes(
    profile: Profile,
    tile_users: Users,
    sprite_users: Mapping[Palette, str],
    sprites_skip: SpritesSkip,
    before: PalettePlan,
) -> PalettePlan:
    """Give a slot to every palette that is wanted. This returns `before` itself if that still serves."""
    if (
        tile_users.keys() == before.tile_slots.keys()
        and sprite_users.keys() == before.sprite_slots.keys()
        and not before.is_outdated()
    ):
        return before
    sprite_uses = {PaletteUse(palette): owner for palette, owner in sprite_users.items()}
    earlier_sprites = {PaletteUse(palette): slot for palette, slot in before.sprite_slots.items()}
    if profile.shared_palettes:

        def may_clear(use: PaletteUse) -> bool:
            return PaletteUse(use.palette) not in tile_users and sprites_skip(use)

        bank = _PaletteBank(profile, "palettes", 0, profile.tile_palettes)
        bank.fill({**tile_users, **sprite_uses}, {**before.tile_slots, **earlier_sprites}, may_clear)
        banks = [bank]
    else:
        banks = [
            _PaletteBank(profile, "tile palettes", 0, profile.tile_palettes),
            _PaletteBank(profile, "sprite palettes", profile.first_sprite_palette, profile.sprite_palettes),
        ]
        banks[0].fill(tile_users, before.tile_slots)
        banks[1].fill(sprite_uses, earlier_sprites)
    return PalettePlan(
        tile_slots={use: banks[0].slots[use] for use in tile_users},
        sprite_slots={use.palette: banks[-1].slots[use] for use in sprite_uses},
        sprite_users=sprite_users,
        stored=banks[0].stored | banks[-1].stored,
        owners=banks[0].owners | banks[-1].owners,
        shared=list(banks[0].stand_ins.values()),
    )


class _PaletteBank:
    """The `count` slots of palette RAM from index `first`, as one frame fills them."""

    def __init__(self, profile: Profile, name: str, first: int, count: int) -> None:
        self._profile = profile
        self._name = name
        self._first = first
        self._count = count
        self.slots: dict[PaletteUse, int] = {}
        self.stored: dict[int, PaletteUse] = {}
        self.owners: dict[int, str] = {}
        self.stand_ins: dict[PaletteUse, PaletteUse] = {}
        """For a plain palette that has no slot of its own, the use with a hole whose slot it shares."""

    def fill(
        self,
        users: Users,
        before: Mapping[PaletteUse, int],
        may_clear: Callable[[PaletteUse], bool] = lambda use: False,
    ) -> None:
        """Give out the slots. `may_clear` tells whether the plain palette's users would miss nothing."""
        self._check_sizes(users)
        doubled = [use for use in users if use.hole is not None and PaletteUse(use.palette) in users]
        self.stand_ins = {PaletteUse(use.palette): use for use in doubled if use.hole_is_clear()}
        if len(users) - len(self.stand_ins) > self._count:
            self.stand_ins |= {PaletteUse(use.palette): use for use in doubled if may_clear(use)}
        needed = {use: owner for use, owner in users.items() if use not in self.stand_ins}
        if len(needed) > self._count:
            holders = [
                f"{owner} ({use.palette.name})" if use.palette.name else owner
                for use, owner in needed.items()
            ]
            need = f"{len(needed)} {self._name}"
            remedy = "Share palettes, show fewer at once"
            raise limit_error(self._profile, need, str(self._count), holders, remedy)

        taken = self._keep_slots(users, before)
        free = (slot for slot in range(self._count) if slot not in taken)
        for use, owner in needed.items():
            if use not in self.slots:
                self.slots[use] = next(free)
            index = self._first + self.slots[use]
            self.stored[index] = use
            self.owners[index] = f"{use.palette.name}, for {owner}" if use.palette.name else owner
        for plain, stand_in in self.stand_ins.items():
            self.slots[plain] = self.slots[stand_in]

    def _keep_slots(self, users: Users, before: Mapping[PaletteUse, int]) -> set[int]:
        """Leave each palette where it was, and return the slots that this takes."""
        taken = set()
        # When two uses stop sharing a slot, the plain one keeps it, since OAM entries may name it.
        for use in sorted(users, key=lambda use: use.hole is not None):
            holder = self.stand_ins.get(use, use)
            if use in before and before[use] not in taken and holder not in self.slots:
                self.slots[holder] = before[use]
                taken.add(before[use])
        return taken

    def _check_sizes(self, users: Users) -> None:
        size = self._profile.palette_size
        for use, owner in users.items():
            if len(use.palette) > size:
                need = f"a palette of {len(use.palette)} colours"
                remedy = "Use fewer colours, split the art between palettes"
                raise limit_error(self._profile, need, f"{size} in each", [owner], remedy)
