"""Run a child process on Windows so that it ends when this one is killed."""

import ctypes
import signal
import subprocess
import sys
from ctypes.wintypes import DWORD, HANDLE, LARGE_INTEGER

assert sys.platform == "win32"

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_SILENT_BREAKAWAY_OK = 0x1000  # A program that the game itself starts, such as a browser, may outlive it.
_PROCESS_TERMINATE_AND_SET_QUOTA = 0x0101


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = (
        ("time_limits", LARGE_INTEGER * 2),
        ("flags", DWORD),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("process_limit", DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_limits", ctypes.c_size_t * 4),
    )


def run_as_job(command: list[str]) -> int:
    """Wait for the command, and return its exit status. Ctrl+C is left to the child."""
    kernel32 = ctypes.WinDLL("kernel32")
    kernel32.CreateJobObjectW.restype = kernel32.OpenProcess.restype = HANDLE
    # Windows closes this handle when we end, however that happens, and then ends what is in the job.
    job = HANDLE(kernel32.CreateJobObjectW(None, None))
    limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE | _SILENT_BREAKAWAY_OK)
    kernel32.SetInformationJobObject(
        job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
    )
    signal.signal(signal.SIGINT, lambda number, frame: None)
    child = subprocess.Popen(command)
    process = HANDLE(kernel32.OpenProcess(_PROCESS_TERMINATE_AND_SET_QUOTA, False, child.pid))
    kernel32.AssignProcessToJobObject(job, process)
    return child.wait()
