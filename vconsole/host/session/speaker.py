"""Play a session's sound on the host's sound card, at the player's volume."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from vconsole.host.session.audio_stream import AudioStream, NoSoundError, SoundCard
from vconsole.host.session.listener import Action, Listener, SessionView

FULL_VOLUME = 10
RETRY_STEPS = 60
"""How often to look for a device. A host whose sound system failed to start cannot announce one."""


class Speaker(Listener):
    """Plays the sound. Without a device the game runs on, silent, until one arrives."""

    def __init__(self, open_card: Callable[[], SoundCard]) -> None:
        self.volume = FULL_VOLUME
        self.muted = False
        self.stream: AudioStream | None = None
        self._open_card = open_card
        self._card: SoundCard | None = None
        self._first_sound: NDArray[np.int16] | None = None
        self._steps_until_retry = 0
        self._is_reported_silent = False

    def stepped(self, session: SessionView) -> None:
        if self._steps_until_retry:
            self._steps_until_retry -= 1
        elif session.paused or session.speed != 1:
            self.idle(session)
        elif self._first_sound is None:
            # Opening a device can be slow, so that waits until the first picture has been shown.
            self._first_sound = session.sound()
        else:
            try:
                self._play(self._first_sound, session.sound())
            except NoSoundError as error:
                self._go_silent(session, error)
            else:
                if self._is_reported_silent:
                    self._is_reported_silent = False
                    session.notify("Sound device found")

    def idle(self, session: SessionView) -> None:
        try:
            if self.stream:
                self.stream.pause()
        except NoSoundError as error:
            self._go_silent(session, error)

    def actions(self) -> Mapping[str, Action]:
        return {
            "mute": self._toggle_mute,
            "volume_up": lambda: self._change_volume(1),
            "volume_down": lambda: self._change_volume(-1),
        }

    def close(self) -> None:
        if self._card:
            self._card.close()
        self._card = self.stream = None

    def _play(self, first_sound: NDArray[np.int16], sound: NDArray[np.int16]) -> None:
        if self.stream is None:
            self._card = self._open_card()
            self.stream = AudioStream(self._card)
            if not self._is_reported_silent:
                sound = np.concatenate([first_sound, sound])
        # The gain is the volume squared, so that the volume's steps sound about even.
        self.stream.push(sound, 0.0 if self.muted else (self.volume / FULL_VOLUME) ** 2)

    def _go_silent(self, session: SessionView, error: NoSoundError) -> None:
        self._steps_until_retry = RETRY_STEPS
        self.close()
        if not self._is_reported_silent:
            self._is_reported_silent = True
            session.warn(f"No sound device, so the game is silent ({error}).")

    def _toggle_mute(self) -> str:
        self.muted = not self.muted
        return "Sound off" if self.muted else "Sound on"

    def _change_volume(self, change: int) -> str:
        self.volume = min(max(self.volume + change, 0), FULL_VOLUME)
        self.muted = False
        return f"Volume {100 * self.volume // FULL_VOLUME}%"
