"""Being told to end."""

import contextlib
import signal
from collections.abc import Iterator


@contextlib.contextmanager
def ending_as_ctrl_c() -> Iterator[None]:
    """SIGTERM raises KeyboardInterrupt, so that files are finished or cleared away."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
