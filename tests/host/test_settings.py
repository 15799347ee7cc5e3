import json
from pathlib import Path

import numpy as np
import pygame
import pytest

from vconsole import Button
from vconsole.host.desktop.input.bindings import DEFAULT_BINDINGS
from vconsole.host.desktop.input.remapping import DEFAULT_LAYOUT, bindings_of, reassigned
from vconsole.host.desktop.lcd import draw_grid, lcd_colors
from vconsole.host.desktop.settings import file as settings_module
from vconsole.host.desktop.settings.file import Settings, SettingsFile

SAMPLE = Path(__file__).parent / "samples/settings-version1.json"


def opened(tmp_path, data=None):
    if data is not None:
        (tmp_path / "settings.json").write_bytes(data)
    reports = []
    file = SettingsFile(reports.append, tmp_path / "settings.json")
    return file, file.load(), reports


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_is_still_read(tmp_path, encoding):
    _, settings, reports = opened(tmp_path, SAMPLE.read_text().replace("\n", "\r\n").encode(encoding))
    assert (settings[:5], reports) == ((7, True, False, True, True), [])
    (first, second), gamepad, actions = bindings_of(settings.controls)
    assert (first["W"], first["KP_0"], first["X"]) == (Button.UP, Button.A, Button.B)
    assert (gamepad["A"], gamepad["TRIGGERRIGHT+"], actions["TAB"]) == (Button.B, Button.A, "pause")
    assert "Z" not in first and "O" not in second and "P" not in actions


def test_a_file_typed_loosely_is_understood(tmp_path):
    _, settings, reports = opened(tmp_path, b'{"volume": 7.0, "controls": {"pad1": {"a": " tab "}}}')
    assert (repr(settings.volume), settings.controls["pad1"]["A"], reports) == ("7", ["TAB"], [])


def test_the_default_layout_is_the_default_bindings():
    assert bindings_of(DEFAULT_LAYOUT) == DEFAULT_BINDINGS


def test_a_gamepad_control_is_taken_only_from_buttons_of_the_same_console():
    layout, losers = reassigned(DEFAULT_LAYOUT, "gamepad", "R", ["LEFTSHOULDER"])
    assert losers == [("gamepad", "L")]
    assert bindings_of(layout).gamepad["LEFTSHOULDER"] == Button.R | Button.Z


def test_two_games_keep_each_others_changes_and_unknown_keys(tmp_path):
    one, settings, _ = opened(tmp_path, b'{"later": {"x": [1]}}')
    two, _, _ = opened(tmp_path)
    controls, _ = reassigned(DEFAULT_LAYOUT, "pad1", "A", ["P"])
    one.store(settings._replace(controls=controls))
    two.store(settings._replace(volume=3))
    assert opened(tmp_path)[1] == Settings(volume=3, controls=controls)
    written = json.loads(one.path.read_text())
    assert (written["later"], written["version"]) == ({"x": [1]}, 1)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'{\n"volume": }', "line 2"),
        (b"\xff\x81\x82", "not JSON"),
        (b"[" * 60_000, "nested"),
        (b'{"x": ' + b'{"x": ' * 600 + b"1" + b"}" * 601, "nested"),
        (b" " * 70_000, "larger"),
        (b'{"volume": 11}', "0 to 10"),
        (b'{"version": "1"}', "the number 1"),
        (b'{"muted": "no"}', "true or false"),
        (b'{"controls": {"pad1": {"A": ["BANANA"]}}}', "BANANA"),
        (b'{"controls": {"pad1": {"JUMP": "Z"}}}', "no button 'JUMP'"),
        (b'{"controls": {"gamepad": 1}}', "an object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained_and_never_lost(tmp_path, data, words):
    file, settings, reports = opened(tmp_path, data)
    assert settings == Settings() and words in reports[0] and str(file.path) in reports[0]
    file.store(settings._replace(muted=True))
    assert (tmp_path / "settings-damaged-1.json").read_bytes() == data
    assert opened(tmp_path)[1].muted


def test_a_newer_file_is_left_alone(tmp_path):
    file, settings, reports = opened(tmp_path, b'{"version": 2}')
    file.store(settings._replace(muted=True))
    assert "Upgrade" in reports[0] and file.path.read_bytes() == b'{"version": 2}'


def test_a_full_disk_is_reported_once(tmp_path, monkeypatch):
    def full(path, data):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(settings_module, "write_atomically", full)
    file, settings, reports = opened(tmp_path)
    for volume in (1, 2):
        file.store(settings._replace(volume=volume))
    assert len(reports) == 1 and "No space left" in reports[0]


def test_the_lcd_keeps_greys_grey_and_pales_colours():
    greys = lcd_colors(np.arange(256, dtype=np.uint8).repeat(3).reshape(1, 256, 3))[0].astype(int)
    assert np.ptp(greys, axis=1).max() <= 1 and (np.diff(greys[:, 0]) >= 0).all()
    assert lcd_colors(np.array([[[255, 0, 0]]], np.uint8)).tolist() == [[[218, 84, 91]]]


def test_the_grid_darkens_one_edge_of_each_pixel():
    surface = pygame.Surface((10, 8))
    surface.fill("white")
    draw_grid(surface, pygame.Rect(1, 0, 8, 8), 4)
    assert [surface.get_at((x, 0)).r < 255 for x in range(10)] == [x in (4, 8) for x in range(10)]
