"""The frames that can be rewound to."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from vconsole.hardware import FrameRecord

BUDGET_BYTES = 256 << 20
MAX_STEPS = 3600  # This is a minute. Keeping more small records would cause long garbage collections.
# After each drop the new oldest record must be measured in full, which is slow, so 1 in 100 go at once.
_DROP_DIVISOR = 100


class _Entry(NamedTuple):
    record: FrameRecord
    own_bytes: int
    """The memory that the record does not share with the one before it."""


class History:
    """The records of the latest steps, within a memory budget. Step 1 is the first after power-on.

    With a budget of 0 it keeps no records, and only counts the steps.
    """

    def __init__(self, step_seconds: float, budget_bytes: int = BUDGET_BYTES, first: int = 1) -> None:
        self.first = first
        self.size_bytes = 0
        self._step_seconds = step_seconds
        self._budget_bytes = budget_bytes
        self._entries: deque[_Entry] = deque()

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, step: int) -> bool:
        return self.first <= step <= self.last

    def __getitem__(self, step: int) -> FrameRecord:
        if step not in self:
            raise IndexError(f"step {step} is not in the history, which holds {self.first} to {self.last}")
        return self._entries[step - self.first].record

    def __iter__(self) -> Iterator[FrameRecord]:
        return (entry.record for entry in self._entries)

    @property
    def last(self) -> int:
        return self.first + len(self) - 1

    @property
    def seconds(self) -> float:
        return len(self) * self._step_seconds

    def append(self, record: FrameRecord) -> None:
        if not self._budget_bytes:
            self.first += 1
            return
        own_bytes = record.footprint(self._entries[-1].record if self._entries else None)
        self._entries.append(_Entry(record, own_bytes))
        self.size_bytes += own_bytes
        while len(self) > MAX_STEPS or (self.size_bytes > self._budget_bytes and len(self) > 1):
            self._drop_oldest()

    def make_room(self, size_bytes: int, kept_step: int) -> None:
        """Leave `size_bytes` of the budget to another history, dropping only steps before `kept_step`."""
        while self.size_bytes + size_bytes > self._budget_bytes and self.first < kept_step:
            self._drop_oldest(kept_step - self.first)

    def skip_to(self, step: int) -> None:
        """Make `step` the next one to be appended. The steps before it are dropped."""
        self._entries.clear()
        self.size_bytes = 0
        self.first = step

    def drop_after(self, step: int) -> None:
        while self._entries and self.last > step:
            self.size_bytes -= self._entries.pop().own_bytes

    def _drop_oldest(self, limit: int = MAX_STEPS) -> None:
        for _ in range(min(1 + len(self) // _DROP_DIVISOR, limit)):
            self.size_bytes -= self._entries.popleft().own_bytes
            self.first += 1
        # The memory that the dropped records shared with the next one now counts as its own.
        oldest = self._entries[0]
        whole_bytes = oldest.record.footprint(None)
        self._entries[0] = _Entry(oldest.record, whole_bytes)
        self.size_bytes += whole_bytes - oldest.own_bytes
