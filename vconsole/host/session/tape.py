"""A session's buttons: where they come from, and where they are kept."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from vconsole.cartridge.recording import InputLog, Pads, Recording, RecordingWriter, Start


class Tape:
    """The input since power-on, fed by a replay while that lasts and mirrored to a recording if asked."""

    def __init__(self, replay: Recording | None, record_to: Path | None, warn: Callable[[str], None]) -> None:
        self.inputs = InputLog()
        self.replay = replay
        self.record_to = record_to
        self.checking = replay is not None
        self.matched = 0  # pictures compared with the replay's and found the same
        self.write_failed = False
        self._warn = warn
        self._writer: RecordingWriter | None = None

    @property
    def replay_left(self) -> int:
        return max(len(self.replay.inputs) - len(self.inputs), 0) if self.replay else 0

    @property
    def wants_checksum(self) -> bool:
        return self._writer is not None or self._expected() is not None

    def rewrite(self, start: Start) -> None:
        """Make the recording hold exactly the input so far."""
        assert self.record_to is not None
        self.close()
        try:
            self._writer = RecordingWriter(self.record_to, start, self.inputs)
        except OSError as error:
            self._give_up(error)

    def begin_step(self, live: Pads) -> Pads:
        pads = self.replay.inputs[len(self.inputs)] if self.replay and self.replay_left else live
        self.inputs.append(pads)
        try:
            if self._writer:
                self._writer.write_pads(pads)
        except OSError as error:
            self._give_up(error)
        return pads

    def end_step(self, checksum: int) -> bool:
        """Note the step's picture. False, once, if the replay has just parted from its recording."""
        self.inputs.set_checksum(len(self.inputs) - 1, checksum)
        try:
            if self._writer:
                self._writer.write_checksum(checksum)
        except OSError as error:
            self._give_up(error)
        self.matched += self._expected() == checksum
        if self._expected() in (None, checksum):
            return True
        self.checking = False
        return False

    def _expected(self) -> int | None:
        if self.checking and self.replay and len(self.inputs) <= len(self.replay.inputs):
            return self.replay.inputs.checksum(len(self.inputs) - 1)
        return None

    def _give_up(self, error: OSError) -> None:
        self.close()
        self.write_failed = True
        self._warn(f"Cannot write the recording {self.record_to}: {error.strerror}. Play goes on without it.")
        self.record_to = None

    def close(self) -> None:
        if self._writer:
            with contextlib.suppress(OSError):
                self._writer.close()
        self._writer = None
