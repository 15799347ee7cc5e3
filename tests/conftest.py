import sys

import pytest

from tests.support.needs import require_backend, require_programs, unavailable
from tools.folders import ROOT
from tools.harness.display import Desktop

SHARED = ROOT.parent / "shared"


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("VCONSOLE_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(params=["numpy", "native"])
def backend(request):
    from vconsole.hardware.ppu import kernels

    require_backend(request.param)
    with kernels.use(request.param):
        yield request.param


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "gbc-scenes").is_dir() or not (SHARED / "art").is_dir():
        unavailable("the outside test data is not in a folder `shared` beside the checkout")
    return SHARED


@pytest.fixture
def desktop(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("needs an X server")
    require_programs("Xvfb", "xdotool")
    desktop = Desktop(tmp_path_factory.mktemp("desktop"))
    yield desktop
    desktop.close()
