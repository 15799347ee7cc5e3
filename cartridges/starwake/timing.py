"""A script is a generator that is resumed once a tick, so that it can describe events in their order."""


def wait(ticks):
    """Pause a script: `yield from wait(30)`."""
    for _ in range(ticks):
        yield
