"""What a test does when the machine lacks something that it needs."""

import os
import shutil

import pytest


def unavailable(reason):
    """CI must not pass by skipping."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_programs(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        unavailable(f"needs {' and '.join(missing)}")


def require_backend(name):
    from vconsole.hardware.ppu import kernels

    if name not in kernels.available():
        unavailable("the C extension is not built")
