"""Frames recorded from real NES, SNES and Genesis programs, fed through each machine's own ports."""

import pytest

from tests.support.explained import assert_explained
from tests.support.needs import require_backend, unavailable
from tools.harness.console_scenes import expected_screen, load_scene, scene_folders
from vconsole.hardware.ppu import kernels
from vconsole.hardware.ppu.renderer import Renderer


@pytest.mark.parametrize("machine", ["nes", "snes", "genesis"])
def test_every_scene_is_exact_on_both_back_ends(machine):
    folders = [folder for folder in scene_folders() if folder.parent.name == machine]
    if not folders:
        unavailable("the outside test data is not in a folder `shared` beside the checkout")
    assert len(folders) >= 12
    records = {folder: load_scene(folder).record for folder in folders}
    for backend in "numpy", "native":
        require_backend(backend)
        with kernels.use(backend):
            screens = {folder: Renderer(record.profile).render(record) for folder, record in records.items()}
        wrong = {one.name: int((screens[one] != expected_screen(one)).any(axis=2).sum()) for one in folders}
        assert {name: count for name, count in wrong.items() if count} == {}, backend
    for folder, record in records.items():
        assert_explained(record, expected_screen(folder), folder.name)
