"""The `vconsole` command."""

import gc
import os
import sys

__all__ = ["main"]


def main() -> int:
    """The program's entry point. It may start Python again, so tests call `commands.dispatch` instead."""
    _fix_hash_seed()
    prepare_process()
    from vconsole.cli.commands import dispatch

    return dispatch(sys.argv[1:])


def prepare_process() -> None:
    """What the command and a packaged player both do before their heavy imports."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Nothing here needs threaded linear algebra, whose idle threads slow the start and then spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and little garbage: collecting after every 700 would only cost time.
    gc.set_threshold(50_000)


def _fix_hash_seed() -> None:
    """The hash seed orders sets of strings, so replays depend on it, and it can be set only at start-up.

    This comes before any other import, which keeps the cost to that of an empty interpreter.
    """
    if not sys.flags.hash_randomization or os.environ.get("PYTHONHASHSEED") == "0":
        return
    if (
        getattr(sys, "frozen", False)
        or sys.gettrace()
        or sys.getprofile()
        or {"pdb", "pydevd"} & set(sys.modules)
    ):
        return  # A debugger or profiler would be left behind.
    os.environ["PYTHONHASHSEED"] = "0"
    command = [sys.executable, *sys.orig_argv[1:]]
    if sys.platform == "win32":
        import signal
        import subprocess

        # There, exec would return to the shell at once. Ctrl+C is for the child to handle.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
