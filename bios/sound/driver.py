"""`Sound`: decides, once a frame, who has each channel."""

from __future__ import annotations

from bisect import bisect_right
from operator import attrgetter
from typing import TYPE_CHECKING

from bios.files.reading import PathLike, resolve
from bios.sound import loading
from bios.sound.instruments import check_number
from bios.sound.ready import ready_effect
from bios.sound.sample import Sample, SamplePlayer
from bios.sound.score import Music, Note, Score, SoundEffect
from bios.sound.streaming import MusicVoice
from bios.sound.voices import NoiseVoice, PulseVoice, WaveVoice

if TYPE_CHECKING:
    from collections.abc import Mapping

    from bios.sound.instruments import Instrument
    from vconsole.hardware.api import Console

_START = attrgetter("start")


class _PlayingScore:
    """A score and how far it has played."""

    def __init__(
        self, score: Score, frame_seconds: float, loop: bool, gain: float = 1, priority: int = 0
    ) -> None:
        self.score = score
        self.gain = gain
        self.priority = priority
        self.loops = loop
        self.seconds = 0.0
        # Each lap gets a new token, so that a voice triggers the same note again when it comes round.
        self.lap = object()
        self._frame_seconds = frame_seconds

    @property
    def is_over(self) -> bool:
        return self.seconds >= self.score.seconds

    def advance(self) -> None:
        self.seconds += self._frame_seconds
        if self.loops and self.seconds >= self.score.loop_end_seconds:
            start = self.score.loop_seconds
            self.seconds = start + (self.seconds - start) % (self.score.loop_end_seconds - start)
            self.lap = object()

    def note(self, channel: int) -> Note | None:
        notes = self.score.parts[channel]
        index = bisect_right(notes, self.seconds, key=_START)
        if not index:
            return None
        note = notes[index - 1]
        # A note shorter than a frame still gets one.
        return note if self.seconds < note.stop or self.seconds < note.start + self._frame_seconds else None


class Sound:
    """Plays music, effects and samples. It keeps time by itself, in a VBlank handler.

    A console has one set of channels, so `Sound(console)` gives the same object each time.
    """

    def __new__(cls, console: Console) -> Sound:
        if not hasattr(console, "system"):
            raise TypeError(f"Sound needs the console, not {console!r}: write bios.Sound(console)")
        sound = console.system.get("sound")
        if not isinstance(sound, Sound):
            sound = console.system["sound"] = super().__new__(cls)
            sound._attach(console)
        return sound

    def _attach(self, console: Console) -> None:
        self._console = console
        self._frame_seconds = float(console.profile.frame_period)
        self._voices = (
            PulseVoice(console, 1),
            PulseVoice(console, 2),
            WaveVoice(console, 3),
            NoiseVoice(console, 4),
        )
        self._samples = SamplePlayer(console)
        self._music_voice = MusicVoice(console)
        self._music: _PlayingScore | None = None
        self._music_paused = False
        self._music_volume = 1.0
        self._effects: list[_PlayingScore | None] = [None] * len(self._voices)
        console.on_vblank(self._tick)

    def load_music(
        self, path: PathLike, *, instruments: Mapping[str, Instrument] | None = None, lossy: bool = False
    ) -> Music:
        """Read MML or MIDI, or open a recording to stream. Every path here is relative to the cartridge.

        It warns of any notes of a MIDI file that do not fit the chip, unless `lossy` accepts that.
        """
        return loading.load_music(resolve(path, self._console), instruments, lossy)

    def load_effect(
        self, path: PathLike, *, priority: int = 0, instruments: Mapping[str, Instrument] | None = None
    ) -> SoundEffect:
        """Read an MML file as an effect."""
        return loading.load_effect(resolve(path, self._console), priority, instruments)

    def load_sample(self, path: PathLike) -> Sample:
        """Read a WAV, Ogg, FLAC, MP3 or AIFF file into memory."""
        return loading.load_sample(resolve(path, self._console))

    def play_music(self, music: Music, *, loop: bool = True) -> None:
        """Start a piece from its beginning, in place of any other."""
        if not isinstance(music, Music):
            raise TypeError(
                f"play_music takes Music, not {type(music).__name__}: make it with bios.Music(mml) or "
                "sound.load_music(path); a Sample plays with sound.play(sample, loop=True)"
            )
        self._music = _PlayingScore(music, self._frame_seconds, loop, self._music_volume)
        self._music_voice.load(music, loop)
        self._music_paused = False
        self._update()

    def stop_music(self) -> None:
        """End the music. Effects play on."""
        self._music = None
        self._music_voice.load(None)
        self._update()

    def pause_music(self) -> None:
        """Silence the music and hold its place. Effects still play."""
        self._music_paused = True
        self._update()

    def resume_music(self) -> None:
        """Go on from where `pause_music` held it."""
        self._music_paused = False
        self._update()

    @property
    def music(self) -> Music | None:
        """The piece that is playing or paused; None once it has ended."""
        score = self._music.score if self._music else None
        return score if isinstance(score, Music) else None

    @property
    def music_seconds(self) -> float:
        """How far into the piece the music is."""
        return self._music.seconds if self._music else 0.0

    @property
    def music_volume(self) -> float:
        """From 0 to 1. A change is heard from the next frame."""
        return self._music_volume

    @music_volume.setter
    def music_volume(self, volume: float) -> None:
        check_number("music_volume", float(volume), 0, 1)
        self._music_volume = float(volume)
        if self._music:
            self._music.gain = self._music_volume

    @property
    def full_bass(self) -> bool:
        """Whether low notes are as loud as high ones. At power-on they are weak, as on a Game Boy Color."""
        return bool(self._console.reg.get("FULL_BASS", timed=False))

    @full_bass.setter
    def full_bass(self, on: bool) -> None:
        self._console.reg.set("FULL_BASS", bool(on), timed=False)

    def play(
        self, effect: SoundEffect | Sample | str, *, volume: float = 1.0, pan: float = 0.0, loop: bool = False
    ) -> bool:
        """Start an effect, a sample, or a ready effect by name. Return False if it found no channel."""
        volume = float(volume)
        pan = float(pan)
        check_number("volume", volume, 0, 1)
        check_number("pan", pan, -1, 1)
        playable = self._playable(effect)
        if isinstance(playable, Sample):
            return self._samples.play(playable, volume, pan, loop)
        if pan:
            raise ValueError("pan is for samples: in MML, write p-1 for left or p1 for right")
        channels = [channel for channel, notes in enumerate(playable.parts) if notes]
        holders = [self._effects[channel] for channel in channels]
        if any(holder and holder.priority > playable.priority for holder in holders):
            return False
        playing = _PlayingScore(playable, self._frame_seconds, loop, volume, playable.priority)
        for channel in channels:
            self._effects[channel] = playing
        self._update()
        return True

    def is_playing(self, effect: SoundEffect | Sample | str) -> bool:
        """Whether an effect or a sample still has a channel."""
        playable = self._playable(effect)
        if isinstance(playable, Sample):
            return self._samples.is_playing(playable)
        return any(holder and holder.score is playable for holder in self._effects)

    def stop(self, effect: SoundEffect | Sample | str | None = None) -> None:
        """Stop one effect or sample, or with no argument all of them. The music goes on."""
        playable = None if effect is None else self._playable(effect)
        if playable is None or isinstance(playable, Sample):
            self._samples.stop(playable)
        for channel, holder in enumerate(self._effects):
            if holder and playable in (None, holder.score):
                self._effects[channel] = None
        self._update()

    @staticmethod
    def _playable(effect: object) -> SoundEffect | Sample:
        if isinstance(effect, str):
            return ready_effect(effect)
        if isinstance(effect, SoundEffect | Sample):
            return effect
        raise TypeError(
            f"expected a SoundEffect, a Sample or a ready effect's name, not {type(effect).__name__}: "
            "music has play_music and stop_music"
        )

    def _tick(self) -> None:
        has_effects = any(self._effects)
        if self._music is None and not has_effects:
            return
        if self._music and not self._music_paused:
            self._music.advance()
            if self._music.is_over:
                self._music = None
                self._music_voice.load(None)
        if has_effects:
            for effect in dict.fromkeys(self._effects):
                if effect:
                    effect.advance()
            self._effects = [effect if effect and not effect.is_over else None for effect in self._effects]
        self._update()

    def _update(self) -> None:
        music = None if self._music_paused else self._music
        if music:
            self._music_voice.play(music.gain)
        else:
            self._music_voice.rest()
        for channel, voice in enumerate(self._voices):
            holder = self._effects[channel] or music
            if holder is None or not holder.score.parts[channel]:
                voice.rest()
                voice.forget()
            elif note := holder.note(channel):
                voice.play(note, holder.seconds, holder.gain, holder.lap)
            else:
                voice.rest()
