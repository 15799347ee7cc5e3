"""A file of recorded sound: checked at once, and decoded when its sound is wanted."""

from pathlib import Path
from typing import BinaryIO

from bios.files.reading import AssetError, read_bytes
from bios.sound import decoder, kinds, mp3
from bios.sound.decoder import Decoder, DecodingError
from bios.sound.loops import LoopPoints, tagged_loop
from bios.sound.sample import MAX_RATE, MAX_SECONDS, MIN_RATE, Sample
from bios.sound.wav import WavLayout, read_layout

MAX_MUSIC_SECONDS = 3600
MAX_MUSIC_BYTES = 2**30

_EXPORT = "export it again as a mono or stereo WAV, Ogg, FLAC or MP3 file"
_MAX_OGG_PAGE_BYTES = 65307
_MAX_PADDING = 2**14  # This is more frames than any ADPCM block holds.


class RecordingFile:
    """`head` is the start of the file. `length` counts frames at the file's own `rate`."""

    def __init__(self, file: Path, head: bytes, kind: kinds.SoundKind) -> None:
        self.file = file
        self._kind = kind
        with open(file, "rb") as stream:
            is_riff = kind is kinds.WAV and not head.startswith(b"RIFX")
            layout = read_layout(stream, file) if is_riff else WavLayout()
            if kind is kinds.OGG and not _ends_with_whole_page(stream):
                raise self.damaged("its last page is not whole")
        self.source = layout.rewritten or file
        try:
            opened = self.open()
            self.rate = opened.rate
            self.channels = opened.channels
            self.length = opened.length
            self._length_is_exact = kind is not kinds.MP3 or mp3.states_its_length(head)
            if not self._length_is_exact:
                self._measure_mp3()
            self._check_figures()
            if kind in (kinds.FLAC, kinds.MP3) and self._length_is_exact:
                opened.seek(self.length - 1)
                if not len(opened.read(1)):
                    raise DecodingError("it is shorter than its header says")
        except DecodingError as error:
            raise self.damaged(error) from None
        if layout.length and 0 < self.length - layout.length < _MAX_PADDING:
            self.length = layout.length
        self.loop = self._usable(layout.loop or tagged_loop(head, self.rate, self.length))

    def open(self) -> Decoder:
        return decoder.open_decoder(self.source)

    def damaged(self, reason: object) -> AssetError:
        cause = f"it is {self._kind.name} that is damaged, cut off or in an unusual encoding ({reason})"
        return AssetError(self.file, cause, _EXPORT)

    def to_sample(self) -> Sample:
        """Decode all of it."""
        if self.length > MAX_SECONDS * self.rate:
            cause = f"it lasts {self.length / self.rate:.0f} s, and the limit is {MAX_SECONDS} s"
            raise AssetError(self.file, cause, "shorten it, or stream it with sound.load_music")
        try:
            frames = self.open().read(self.length)
        except DecodingError as error:
            raise self.damaged(error) from None
        if len(frames) < (self.length if self._length_is_exact else 1):
            raise self.damaged(f"only {len(frames):,} of its {self.length:,} frames can be read")
        loop = self.loop if len(frames) == self.length else None
        return Sample(frames, self.rate, name=str(self.file), loop=loop)

    def _measure_mp3(self) -> None:
        data = read_bytes(self.file)
        packets = mp3.count_packets(data)
        if packets and packets.length > self.length:
            # The library stops at its own guess, so it must be told better.
            self.source = mp3.with_length_header(data, packets)
            self.length = self.open().length
        elif packets:
            self.length = packets.length

    def _check_figures(self) -> None:
        if self.channels not in (1, 2):
            raise AssetError(self.file, f"it has {self.channels} channels", _EXPORT)
        if not MIN_RATE <= self.rate <= MAX_RATE:
            cause = f"the rate is {self.rate:,} Hz, and must be from {MIN_RATE:,} to {MAX_RATE:,}"
            raise AssetError(self.file, cause, "export it at a usual rate")
        if self.length <= 0:
            raise AssetError(self.file, "it holds no sound", _EXPORT)
        if self.length > MAX_MUSIC_SECONDS * self.rate:
            cause = f"it lasts longer than the limit of {MAX_MUSIC_SECONDS:,} s, or does not state its length"
            raise AssetError(self.file, cause, "export it again, in shorter parts if need be")

    def _usable(self, loop: LoopPoints | None) -> LoopPoints | None:
        """Editors leave old loop points in a file that they shorten, so those are no fault."""
        if loop is None or loop.start >= min(loop.stop, self.length):
            return None
        return LoopPoints(loop.start, min(loop.stop, self.length))


def _ends_with_whole_page(stream: BinaryIO) -> bool:
    """The library plays a cut-off Ogg file as if it were a shorter one."""
    stream.seek(max(0, stream.seek(0, 2) - _MAX_OGG_PAGE_BYTES))
    tail = stream.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27:
        return False
    segments = page[26]
    return len(page) >= 27 + segments + sum(page[27 : 27 + segments])
