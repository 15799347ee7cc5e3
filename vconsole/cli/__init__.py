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
    """The command and a packaged player both call this before their heavy imports."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Nothing here needs threaded linear algebra, whose idle threads slow the start and then spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and little garbage. This is enough to start without a collection.
    gc.set_threshold(200_000)


def _fix_hash_seed() -> None:
    """Restart Python with a fixed hash seed, which can be set only at start-up.

    The seed decides the order of a set of strings, so replays depend on it. Restarting before any other
    import keeps the cost to that of an empty interpreter.
    """
    if not sys.flags.hash_randomization or os.environ.get("PYTHONHASHSEED") == "0":
        return
    if (
        getattr(sys, "frozen", False)
        or sys.gettrace()
        or sys.getprofile()
        or {"pdb", "pydevd"} & set(sys.modules)
    ):
        return  # A restart would detach a debugger or profiler, and a packaged player has its seed built in.
    os.environ["PYTHONHASHSEED"] = "0"
    command = [sys.executable, *sys.orig_argv[1:]]
    if sys.platform == "win32":
        from vconsole.cli.windows_job import run_as_job

        sys.exit(run_as_job(command))  # On Windows exec would return to the shell at once.
    os.execv(sys.executable, command)
