"""`Video`: art goes in once, and a `Frame` on each pass of the game's loop."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Unpack

from numpy.typing import ArrayLike

from bios.lazy import import_ahead
from bios.scene.atlas import Atlas, TransparentIndices
from bios.scene.layers import Frame
from bios.scene.palette import Palette, replace_colors
from bios.submit.submitter import submitter_of
from vconsole.hardware.api import Color, Console

if TYPE_CHECKING:
    from bios.assets.art import Art, ArtOptions
    from bios.assets.map_loading import MapOptions
    from bios.assets.maps.level import Level
    from bios.files.reading import PathLike


class Video:
    """Draws frames on a console. With `flicker`, sprites past a line's limit take turns to be dropped."""

    def __init__(self, console: Console, *, flicker: bool = False) -> None:
        if not isinstance(console, Console):
            raise TypeError(f"Video takes the console that `main` was given, not {console!r}")
        import_ahead(console.names_in_code)
        self.console = console
        self._submitter = submitter_of(console)
        if flicker:
            self._submitter.uploader.flicker = True
            console.debug.report_drops = False  # The report's advice has been taken.

    def upload_atlas(
        self,
        indices: ArrayLike,
        transparent: TransparentIndices | Iterable[int] = TransparentIndices.NONE,
        *,
        name: str = "",
    ) -> Atlas:
        """Copy a sheet of palette indices, `[row, column]`. The debugger shows its `name`."""
        atlas = Atlas(indices, transparent, name)
        self._submitter.sheets.add(atlas)
        return atlas

    def release_atlas(self, atlas: Atlas) -> None:
        """Give up an atlas that is no longer on screen. Submitting it again is an error."""
        self._submitter.sheets.release(atlas)

    def upload_palette(self, colors: Iterable[Color], *, name: str = "") -> Palette:
        """Make a palette of 1 to 256 colours. It takes a slot in palette RAM only while it is shown."""
        return Palette(colors, name)

    def update_palette(self, palette: Palette, colors: Iterable[Color]) -> None:
        """Replace a palette's colours with as many others. It shows without another `submit`."""
        replace_colors(palette, colors)
        self._submitter.show_new_colors()

    def load(
        self, path: PathLike, frame_size: tuple[int, int] | None = None, **options: Unpack[ArtOptions]
    ) -> Art:
        """Load a picture, Aseprite file or JSON sheet from beside the cartridge, fitted to the profile."""
        from bios.assets.art import load_art

        return load_art(self, path, frame_size, **options)

    def load_map(self, path: PathLike, **options: Unpack[MapOptions]) -> Level:
        """Load a Tiled map or an LDtk `level=` from beside the cartridge, fitted to the profile."""
        from bios.assets.map_loading import load_level

        return load_level(self, path, **options)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Submissions made inside upload with the display off, which takes no time however large they are."""
        self._submitter.loading_depth += 1
        try:
            yield
        finally:
            self._submitter.loading_depth -= 1

    def submit(self, frame: Frame) -> None:
        """Show a snapshot of `frame` from the next step on. If this raises, the last frame stays in force."""
        self._submitter.submit(frame)
