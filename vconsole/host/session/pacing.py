"""When the next step is due."""

# The game catches up after a delay of up to this. After a longer one it just continues from the present.
_STALL_S = 0.07


class Pacer:
    """Counts from when a step was due, never from when it ran, so that error does not build up."""

    def __init__(self, now: float) -> None:
        self.due_at = now
        self._step_s = 0.0

    def due(self, now: float) -> bool:
        if now - self.due_at > _STALL_S:
            self.due_at = now
        return now >= self.due_at

    def spend(self, seconds: float) -> None:
        """Account for a step that has been played, and that lasts so many seconds."""
        self.due_at += seconds
        self._step_s = seconds

    def rest(self, now: float) -> None:
        """Call this while nothing is being played, so that there is nothing to catch up afterwards."""
        self.due_at = now
        self._step_s = 0.0

    def phase(self, now: float) -> float:
        """How much of the last step's time has gone by, from 0 to 1."""
        if not self._step_s:
            return 1.0
        return min(max(1 - (self.due_at - now) / self._step_s, 0.0), 1.0)
