"""The retained state of `submit`, and the steps that a frame goes through."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from bios.scene.layers import Frame
from bios.scene.panels import Widget
from bios.scene.stacking import stack_over
from bios.submit.layer_stack import LayerStack, read_frame
from bios.submit.sheets import SharedSheets
from bios.submit.sources import sources_of
from bios.submit.submission import NOTHING, Submission
from bios.submit.text.placed import NO_TEXT
from bios.submit.translator import Translator
from bios.submit.uploader import Uploader
from vconsole.hardware.api import ENTRY, Console, HardwareLimitError

if TYPE_CHECKING:
    from bios.submit.text.placer import TextPlacer


class Submitter:
    """A console has one of these. All its `Video` objects share it, since they share its VRAM."""

    def __init__(self, console: Console) -> None:
        self._profile = console.profile
        self.sheets = SharedSheets(console)
        self.uploader = Uploader(console, self._release_old_art)
        self._translator = Translator(console.profile, self.sheets, console.hdma_tables)
        self._latest = NOTHING
        self.loading_depth = 0
        """How many `Video.loading` blocks are open."""
        self.overlays: list[Callable[[], list[Any]]] = []
        """What the waiting helpers show over every frame."""
        self.frame_is_coming = False
        """Whether a `SceneStack` is going to submit in this step."""
        self._game_frame = Frame()

    @cached_property
    def _text_placer(self) -> TextPlacer:
        from bios.submit.text.placer import TextPlacer  # A game without text need not wait for this.

        return TextPlacer(self._profile, self.sheets)

    def submit(self, frame: Frame) -> None:
        """Translate a frame and upload it. If this raises, nothing has changed."""
        stack, widgets = read_frame(frame, self._profile)
        if self.overlays:
            items = [*stack.layers, *widgets]
            for view in self.overlays:
                items = stack_over(items, view())
            stack, widgets = read_frame(replace(frame, layers=items), self._profile)
        shown = self.uploader.shown()
        if widgets:
            self._latest = self._translate_with_text(frame, stack, widgets, shown)
        else:
            self._latest = self._translator.translate(frame, stack, NO_TEXT, self._latest, shown)
        self._latest.symbols.sources = sources_of(stack, widgets, self._latest.text.stamps)
        self._game_frame = frame
        self.uploader.send(self._latest, loading=self.loading_depth > 0)

    def show_overlays(self) -> None:
        """Show the overlays as they are now, over the game's last frame if no other is on its way."""
        if not self.frame_is_coming:
            self.submit(self._game_frame)

    def show_new_colors(self) -> None:
        """Bring the screen up to date after a palette's colours have been replaced."""
        updated = self._translator.with_new_colors(self._latest)
        if updated is self._latest:
            self.uploader.write_palettes()
        else:
            self._latest = updated
            self.uploader.send(updated, loading=self.loading_depth > 0)

    def _translate_with_text(
        self, frame: Frame, stack: LayerStack, widgets: list[Widget], shown: Submission
    ) -> Submission:
        before = self._latest
        art = self._text_placer.art
        # Text in tiles would overwrite scenery that the cartridge has put in VRAM by itself.
        may_use_tiles = bool(stack.sources) or not self.uploader.cartridge_draws_scenery()

        def attempt(may_take_slots: bool) -> Submission:
            atlas_count = art.atlas_count
            try:
                with_text, text = self._text_placer.place(
                    stack, widgets, before.text, may_use_tiles=may_use_tiles, may_take_slots=may_take_slots
                )
                return self._translator.translate(frame, with_text, text, before, shown)
            except Exception:
                art.release_newest(keep=atlas_count)
                raise

        try:
            return attempt(may_take_slots=True)
        except HardwareLimitError as error:
            # Text counts one slot for each of the game's palettes, but on a layer that draws colour 0 a
            # palette can take several. Borrowing colours may still let the frame through.
            try:
                return attempt(may_take_slots=False)
            except HardwareLimitError:
                raise error from None

    def _release_old_art(self, written: Submission, replaced: Submission) -> None:
        if written.text.atlases() != replaced.text.atlases():
            self._text_placer.art.release_idle({*written.text.atlases(), *replaced.text.atlases()})
        if self.sheets.snapshots:
            entries = np.frombuffer(written.oam + replaced.oam, ENTRY)
            self.sheets.release_snapshots(set(entries["source"].tolist()))


def submitter_of(console: Console) -> Submitter:
    """A console's one `Submitter`."""
    if "video" not in console.system:
        console.system["video"] = Submitter(console)
    submitter: Submitter = console.system["video"]
    return submitter
