"""A session's input: where each step's input comes from, and where it is kept."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from vconsole.cartridge.recording import InputLog, Recording, RecordingWriter, Start
from vconsole.hardware import StepInput


class InputTrack:
    """The input since power-on. It comes from a replay while that lasts, and is copied to a recording."""

    def __init__(self, replay: Recording | None, record_to: Path | None, warn: Callable[[str], None]) -> None:
        self.inputs = InputLog()
        self.record_to = record_to
        self.matched_pictures = 0
        self.write_failed = False
        self._replay = replay
        self._comparing = replay is not None
        self._warn = warn
        self._writer: RecordingWriter | None = None

    @property
    def replay_left(self) -> int:
        return max(len(self._replay.inputs) - len(self.inputs), 0) if self._replay else 0

    @property
    def wants_checksum(self) -> bool:
        return self._writer is not None or self._expected_checksum() is not None

    def begin_step(self, live: StepInput) -> StepInput:
        """Log and return the next step's input: the replay's if it has any left, and otherwise `live`."""
        given = (
            self._replay.inputs.step_input(len(self.inputs)) if self._replay and self.replay_left else live
        )
        self.inputs.append_input(given)
        try:
            if self._writer and self._writer.version != self.inputs.version:
                self.rewrite_recording(self._writer.start)
            elif self._writer:
                self._writer.write_input(given)
        except OSError as error:
            self._stop_recording(error)
        return given

    def end_step(self, checksum: int) -> bool:
        """Log the checksum of the step's picture. Returns False the first time that a replay's differs."""
        self.inputs.set_checksum(len(self.inputs) - 1, checksum)
        try:
            if self._writer:
                self._writer.write_checksum(checksum)
        except OSError as error:
            self._stop_recording(error)
        expected = self._expected_checksum()
        if expected == checksum:
            self.matched_pictures += 1
        elif expected is not None:
            self._comparing = False
            return False
        return True

    def truncate(self, steps: int) -> None:
        """Drop the input after so many steps. If there was any, the player has taken over from the replay."""
        if steps < len(self.inputs):
            self._replay = None
        self.inputs.truncate(steps)

    def forget_pictures(self) -> None:
        """The game has been edited, so its pictures are no longer expected to match earlier ones."""
        self.inputs.forget_checksums()
        self._comparing = False

    def rewrite_recording(self, start: Start) -> None:
        """Make the recording hold exactly the input so far."""
        assert self.record_to is not None
        self.close()
        try:
            self._writer = RecordingWriter(self.record_to, start, self.inputs)
        except OSError as error:
            self._stop_recording(error)

    def close(self) -> None:
        if self._writer:
            with contextlib.suppress(OSError):
                self._writer.close()
        self._writer = None

    def _expected_checksum(self) -> int | None:
        if self._comparing and self._replay and len(self.inputs) <= len(self._replay.inputs):
            return self._replay.inputs.checksum(len(self.inputs) - 1)
        return None

    def _stop_recording(self, error: OSError) -> None:
        self.close()
        self.write_failed = True
        self._warn(f"Cannot write the recording {self.record_to}: {error.strerror}. Play goes on without it.")
        self.record_to = None
