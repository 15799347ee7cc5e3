"""Keeps a window in step with the settings file."""

from collections.abc import Mapping

from vconsole.host.desktop.input.remapping import bindings_of
from vconsole.host.desktop.settings.file import Settings, SettingsFile
from vconsole.host.desktop.sound_card import SdlCard
from vconsole.host.desktop.window import Window
from vconsole.host.session.listener import Action, Listener
from vconsole.host.session.speaker import Speaker


class Preferences(Listener):
    """The window and the speaker hold the live values, so their own keys are remembered too."""

    def __init__(self, window: Window) -> None:
        self._window = window
        speakers = (listener for listener in window.session.listeners if isinstance(listener, Speaker))
        self._speaker = next(speakers, None) or Speaker(SdlCard)
        self._file = SettingsFile(window.session.warn)
        self._stored = self._file.load()
        self.apply(self._stored)

    @property
    def settings(self) -> Settings:
        window, speaker = self._window, self._speaker
        return Settings(
            speaker.volume, speaker.muted, window.smooth, window.lcd_grid, window.lcd_colors, self._controls
        )

    def apply(self, settings: Settings) -> None:
        window, speaker = self._window, self._speaker
        speaker.volume, speaker.muted, window.smooth, window.lcd_grid, window.lcd_colors, self._controls = (
            settings
        )
        window.controls.bind(bindings_of(settings.controls))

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
