"""Applies the settings file to a window, and stores the player's changes."""

from collections.abc import Mapping

from vconsole.host.desktop.input.remapping import Layout, bindings_of
from vconsole.host.desktop.settings.file import Settings, SettingsFile
from vconsole.host.desktop.sound_card import SdlCard
from vconsole.host.desktop.window import Window
from vconsole.host.session.listener import Action, Listener
from vconsole.host.session.speaker import Speaker


class Preferences(Listener):
    """The window and the speaker hold the live values, so a change made by a shortcut is stored too."""

    def __init__(self, window: Window) -> None:
        self._window = window
        speakers = (listener for listener in window.session.listeners if isinstance(listener, Speaker))
        self._speaker = next(speakers, None) or Speaker(SdlCard)
        self._file = SettingsFile(window.session.warn)
        self._stored = self._file.load()
        self._controls: Layout = self._stored.controls
        self.apply(self._stored)

    @property
    def settings(self) -> Settings:
        return Settings(
            volume=self._speaker.volume,
            muted=self._speaker.muted,
            smooth=self._window.smooth,
            lcd_grid=self._window.lcd_grid,
            lcd_colors=self._window.lcd_colors,
            controls=self._controls,
        )

    def apply(self, settings: Settings) -> None:
        self._speaker.volume = settings.volume
        self._speaker.muted = settings.muted
        self._window.smooth = settings.smooth
        self._window.lcd_grid = settings.lcd_grid
        self._window.lcd_colors = settings.lcd_colors
        self._window.controls.bind(bindings_of(settings.controls))
        self._controls = settings.controls

    def between_ticks(self) -> None:
        if (settings := self.settings) != self._stored:
            self._stored = settings
            self._file.store(settings)

    def actions(self) -> Mapping[str, Action]:
        return {"settings": self._open_screen, "lcd": self._toggle_lcd}

    def _open_screen(self) -> None:
        from vconsole.host.desktop.settings.screen import SettingsScreen

        self._window.show_dialog(SettingsScreen(self.settings, self.apply))

    def _toggle_lcd(self) -> str:
        window = self._window
        window.lcd_grid = window.lcd_colors = not (window.lcd_grid or window.lcd_colors)
        return f"LCD look {'on' if window.lcd_grid else 'off'}"
