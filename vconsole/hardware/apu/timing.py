"""The APU's two clocks: ticks, which drive the channels on every profile, and output samples."""

TICK_HZ = 4194304
SAMPLE_RATE = 48000
SEQUENCER_TICKS = TICK_HZ // 512


def sample_at(tick: int) -> int:
    """The first output sample at or after a tick."""
    return -(-tick * SAMPLE_RATE // TICK_HZ)


def tick_at(sample: int) -> int:
    """The last tick at or before an output sample."""
    return sample * TICK_HZ // SAMPLE_RATE
