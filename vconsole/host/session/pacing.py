"""When the next step is due."""

# Lateness up to this is jitter, and is made up. Anything longer is a stall, and is written off.
_STALL_S = 0.07


class Pacer:
    """Counts from when a step was due, never from when it ran, so that error does not build up."""

    def __init__(self, now: float) -> None:
        self.due_at = now
        self._span_s = 0.0

    def due(self, now: float) -> bool:
        if now - self.due_at > _STALL_S:
            self.due_at = now
        return now >= self.due_at

    def spend(self, seconds: float) -> None:
        """A step was played that lasts so long."""
        self.due_at += seconds
        self._span_s = seconds

    def rest(self, now: float) -> None:
        """Nothing is being played, so no step is owed."""
        self.due_at, self._span_s = now, 0.0

    def phase(self, now: float) -> float:
        """How much of the last step's time has gone by, from 0 to 1."""
        if not self._span_s:
            return 1.0
        return min(max(1 - (self.due_at - now) / self._span_s, 0.0), 1.0)
