"""The frames that can be rewound to."""

from collections import deque
from collections.abc import Iterator

from vconsole.hardware import FrameRecord

BUDGET_BYTES = 256 << 20
MOST_STEPS = 3600  # A minute. Beyond it, small records would only make the garbage collector pause.
_SHARE_DROPPED = 100  # Weighing a whole record is slow, so the oldest go a hundredth at a time.


class History:
    """The records of the latest steps, within a budget of memory. Step 1 is the first after power-on."""

    def __init__(self, step_seconds: float, budget_bytes: int = BUDGET_BYTES, first: int = 1) -> None:
        self.first = first
        self._step_seconds = step_seconds
        self._budget_bytes = budget_bytes
        # Each record, with the bytes that it does not share with the one before.
        self._entries: deque[tuple[FrameRecord, int]] = deque()
        self.size_bytes = 0

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, step: int) -> bool:
        return self.first <= step <= self.last

    def __getitem__(self, step: int) -> FrameRecord:
        if step not in self:
            raise IndexError(f"step {step} is not in the history, which holds {self.first} to {self.last}")
        return self._entries[step - self.first][0]

    def __iter__(self) -> Iterator[FrameRecord]:
        return (record for record, _ in self._entries)

    @property
    def last(self) -> int:
        return self.first + len(self) - 1

    @property
    def seconds(self) -> float:
        return len(self) * self._step_seconds

    def append(self, record: FrameRecord) -> None:
        size = record.footprint(self._entries[-1][0] if self._entries else None)
        self._entries.append((record, size))
        self.size_bytes += size
        while len(self) > MOST_STEPS or (self.size_bytes > self._budget_bytes and len(self) > 1):
            self._drop_oldest()

    def make_room(self, size_bytes: int, kept_step: int) -> None:
        """Leave so much of the budget to another history, giving up only steps before `kept_step`."""
        while self.size_bytes + size_bytes > self._budget_bytes and self.first < kept_step:
            self._drop_oldest(kept_step - self.first)

    def _drop_oldest(self, most: int = MOST_STEPS) -> None:
        for _ in range(min(1 + len(self) // _SHARE_DROPPED, most)):
            self.size_bytes -= self._entries.popleft()[1]
            self.first += 1
        # The next record now answers for the memory that they shared.
        record, shared_size = self._entries[0]
        self._entries[0] = record, record.footprint(None)
        self.size_bytes += self._entries[0][1] - shared_size

    def drop_after(self, step: int) -> None:
        while self._entries and self.last > step:
            self.size_bytes -= self._entries.pop()[1]
