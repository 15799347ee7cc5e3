import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def unavailable(reason):
    """CI must not pass by skipping."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("VCONSOLE_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(params=["numpy", "native"])
def backend(request):
    from vconsole.hardware.ppu import kernels

    if request.param not in kernels.available():
        unavailable("the C extension is not built")
    with kernels.use(request.param):
        yield request.param


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "gbc-scenes").is_dir() or not (SHARED / "art").is_dir():
        unavailable("the outside test data is not in a folder `shared` beside the checkout")
    return SHARED
