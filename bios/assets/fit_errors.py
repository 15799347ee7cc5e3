"""The errors for art that has more colours than a profile can show."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bios.assets.colors import ColorSet, describe_colors
from bios.files.reading import AssetError
from vconsole.hardware.api import Profile

ART_COMMAND_HINT = " (`vconsole art` marks each place)"


class ArtLocation(NamedTuple):
    """A box in a picture or a map, and what a message calls it."""

    x: int
    y: int
    width: int
    height: int
    name: str
    frame: int = 0

    def __str__(self) -> str:
        return f"{self.name} at pixel ({self.x}, {self.y})"


class FitError(AssetError):
    """Art does not fit a profile. `locations` are the places at fault."""

    locations: Sequence[ArtLocation] = ()


def too_many_colors(
    path: Path, profile: Profile, colors: ColorSet, locations: Sequence[ArtLocation]
) -> FitError:
    """Some blocks have more colours than a palette holds. `colors` are those of the first."""
    cause = (
        f"{locations[0]} has {len(colors)} colours ({describe_colors(colors)}), "
        f"and a palette of the {profile_label(profile)} holds {profile.palette_size}"
    )
    if len(locations) > 1:
        cause += f" ({len(locations)} places are over the limit)"
    return _fit_error(path, cause, "merge some of its colours", locations)


def too_many_palettes(
    path: Path, profile: Profile, need: str, limit: int, colors: ColorSet, locations: Sequence[ArtLocation]
) -> FitError:
    """No palette is left for some blocks. `colors` are those of the first."""
    cause = (
        f"{need} of {profile.palette_size} colours, and the {profile_label(profile)} has {limit}: "
        f"none is left for {locations[0]} with its {len(colors)} colours ({describe_colors(colors)})"
    )
    return _fit_error(path, cause, "repaint it in the colours of other tiles", locations)


def _fit_error(path: Path, cause: str, remedy: str, locations: Sequence[ArtLocation]) -> FitError:
    remedies = f"{remedy}, or load it with lossy=True, or set EXPANDED = True"
    error = FitError(path, cause, remedies + ART_COMMAND_HINT)
    error.locations = locations
    return error


def describe_need(palettes: int, proven: bool) -> str:
    """Claim that art needs so many palettes only if the search proved that fewer cannot do."""
    return f"it needs {palettes} palettes" if proven else f"the best split found takes {palettes} palettes"


def profile_label(profile: Profile) -> str:
    label = f"{profile.name.upper()} profile"
    return f"expanded {label}" if profile.expanded else label
