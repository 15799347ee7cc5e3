"""End a cartridge that has stopped yielding."""

import _thread
import os
import signal
import sys
import threading
import traceback
from types import FrameType

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.loader import Interrupted

STEP_LIMIT_S = 5.0
START_LIMIT_S = 60.0
_TICKS_PER_LIMIT = 20  # to the step limit
_GRACE_TICKS = 6
_SIGNAL = getattr(signal, "SIGALRM", None) or signal.Signals["SIGBREAK"]


def _debugger_attached(frame: FrameType) -> bool:
    monitoring = getattr(sys, "monitoring", None)
    if "pydevd" in sys.modules or (monitoring and monitoring.get_tool(monitoring.DEBUGGER_ID)):
        return True
    return any(
        caller.f_globals.get("__name__") in ("bdb", "pdb")
        or type(getattr(caller.f_trace, "__self__", None)).__module__ in ("bdb", "pdb")
        for caller, _ in traceback.walk_stack(frame)
    )


class Watchdog:
    """Times each stretch of cartridge code on the main thread. It acts only inside its `with` block."""

    def __init__(self, step_limit_s: float = STEP_LIMIT_S, start_limit_s: float = START_LIMIT_S) -> None:
        self._step_limit_s = step_limit_s
        self._start_limit_s = start_limit_s
        self._stopping = threading.Event()
        # A new list for each stretch, so that the thread can tell one from the next. It holds the limit.
        self._stretch: list[float] | None = None
        self._overdue: list[float] | None = None
        self.cartridge_folder = ""

    def __enter__(self) -> "Watchdog":
        self._earlier_handler = signal.signal(_SIGNAL, self._interrupt)
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        signal.signal(_SIGNAL, self._earlier_handler)

    def arm(self, starting: bool) -> None:
        self._stretch = [self._start_limit_s if starting else self._step_limit_s]

    def disarm(self) -> None:
        self._stretch = None

    def _watch(self) -> None:
        # Ticks are counted, and the clock is not read, so that a suspended process is not taken as stuck.
        tick_s = self._step_limit_s / _TICKS_PER_LIMIT
        main = threading.main_thread().ident or 0
        watched, ticks = None, 0
        while not self._stopping.wait(tick_s):
            stretch = self._stretch
            ticks = ticks + 1 if stretch is watched else 0
            watched = stretch
            if stretch is None or ticks * tick_s < stretch[0]:
                continue
            frame = sys._current_frames()[main]
            if _debugger_attached(frame):
                ticks = 0
            elif (ticks - _GRACE_TICKS) * tick_s >= stretch[0]:
                self._end_process(frame, stretch[0])
            else:
                self._overdue = stretch
                if sys.platform == "win32":
                    _thread.interrupt_main(_SIGNAL)
                else:
                    signal.pthread_kill(main, _SIGNAL)  # A real signal also ends a sleep or a read.

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self._stretch is not None and self._stretch is self._overdue:
            raise Interrupted(_stuck(self._stretch[0]))

    def _end_process(self, frame: FrameType, limit_s: float) -> None:
        """The last resort, for a cartridge that swallows the interruption with a bare `except`."""
        from vconsole.cartridge.faults import places_in

        stack = list(traceback.walk_stack(frame))[::-1]
        files = {
            caller.f_code.co_filename for caller, _ in stack if caller.f_globals.get("__name__") != "__main__"
        }
        own = {file for file in files if os.path.dirname(file) == self.cartridge_folder}
        stuck = _stuck(limit_s)
        places = places_in(stack, own)
        print(CartridgeError(stuck.cause, stuck.remedy, places), file=sys.stderr, flush=True)
        os._exit(1)


def _stuck(limit_s: float) -> CartridgeError:
    return CartridgeError(
        f"The cartridge ran for {limit_s:g} s without finishing a frame, and was stopped here.",
        'Put a bare "yield" in any loop that waits or takes long: the pad changes only between frames.',
    )
