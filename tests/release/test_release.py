"""What each release promised still holds. `python -m tools.release COMMIT` makes a release's folder."""

import json
import shutil
from pathlib import Path

import pytest

import bios
from tests.release.corrections import CORRECTIONS
from tools.release import run_python
from vconsole import NES, Console, load
from vconsole.testing import play, replay, wait

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.txt"))
DIGESTS = [path for release in RELEASES for path in sorted(release.glob("digests/*.txt"))]
REMEDY = "If this is deliberate, list it in tests/release/corrections.py."

PRINT_SAVE = """
import json
import bios

ID = "moon-miner"

def main(console):
    print(json.dumps(dict(bios.Save(console))))
    yield
"""
# The sample gives Left Ctrl to A and W to Up. Minus lowers the volume, which writes the settings back.
PRESS_KEYS = """
import pygame

def main(console):
    for scancode in pygame.KSCAN_LCTRL, pygame.KSCAN_W, pygame.KSCAN_MINUS:
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, scancode=scancode, key=0, mod=0))
    for _ in range(10):
        yield
    print(*(button.name for button in console.pad.held))
"""


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


def traits_by_subject(text):
    rows = [line.split("\t") for line in text.splitlines()]
    return {subject: set(traits) for subject, *traits in rows}


def broken_promises(kept, current):
    broken = {}
    for subject, traits in kept.items():
        if subject not in current:
            broken[subject] = "is gone"
        elif lost := traits - current[subject] - {"required"}:
            broken[subject] = f"had {sorted(lost)}, and now has {sorted(current[subject] - traits)}"
    for subject, traits in current.items():
        if "required" in traits and subject not in kept:
            broken[subject] = "is new and required"
    return broken


def run_cartridge(folder, source, *flags):
    """Play a cartridge through the command, with `folder` as the data folder."""
    cartridge = folder / "game.py"
    cartridge.write_text(source, encoding="utf-8")
    variables = {"VCONSOLE_DATA": str(folder), "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    return run_python("-m", "vconsole", "run", cartridge, "--frames", 20, *flags, **variables)


def test_the_interface_has_only_grown(release):
    path = release / "interface.txt"
    kept = traits_by_subject(path.read_text("utf-8"))
    current = traits_by_subject(run_python("-m", "tools.release.interface", path))
    broken = broken_promises(kept, current)
    corrected = {one.subject for one in CORRECTIONS if one.release == release.name and not one.frames}
    faults = [f"{subject} {change}" for subject, change in broken.items() if subject not in corrected]
    assert not faults, "\n".join([*faults, REMEDY])
    assert corrected <= broken.keys(), "A correction is no longer needed."


@pytest.mark.parametrize(
    ("now", "is_compatible"),
    [
        ("f: a\tposition 0\trequired\nf: b\tdefault 1\nf: c\tdefault 2", True),
        ("f: a\tposition 0\tdefault 0\nf: b\tposition 1\tdefault 1", True),
        ("f: a\tposition 0\trequired", False),
        ("f: a\tposition 1\trequired\nf: b\tdefault 1", False),
        ("f: a\tposition 0\trequired\nf: b\tdefault 2", False),
        ("f: a\tposition 0\trequired\nf: b\trequired", False),
        ("f: a\tposition 0\trequired\nf: b\tdefault 1\nf: c\trequired", False),
    ],
)
def test_only_compatible_changes_pass(now, is_compatible):
    kept = traits_by_subject("f: a\tposition 0\trequired\nf: b\tdefault 1")
    assert (not broken_promises(kept, traits_by_subject(now))) == is_compatible


@pytest.mark.parametrize("digests", DIGESTS, ids=lambda path: f"{path.parents[1].name}-{path.stem}")
def test_a_cartridge_gives_the_same_pictures_and_sound(digests):
    release = digests.parents[1]
    kept = [line.split() for line in digests.read_text("ascii").splitlines()]
    output = run_python("-m", "tools.release.playback", release / "cartridges.zip", digests.stem)
    current = [line.split() for line in output.splitlines()]
    faults = []
    for column, kind in enumerate(["picture", "sound"], start=1):
        subject = f"{digests.stem} {kind}"
        changed = {int(old[0]) for old, new in zip(kept, current, strict=True) if old[column] != new[column]}
        for correction in CORRECTIONS:
            if (correction.release, correction.subject) == (release.name, subject):
                assert changed & set(correction.frames), f"{correction} is no longer needed."
                changed -= set(correction.frames)
        if changed:
            faults.append(
                f"The {subject} first differs from {release.name} at frame {min(changed)}, and last at "
                f"{max(changed)}: {len(changed)} of the {len(kept)} frames that are compared."
            )
    assert not faults, "\n".join([*faults, REMEDY])


def test_each_correction_names_a_release_and_a_reason():
    assert RELEASES
    for correction in CORRECTIONS:
        assert correction.release in [release.name for release in RELEASES]
        assert correction.reason


def test_the_save_file_and_its_store_open(release, tmp_path):
    folder = tmp_path / "saves" / "moon-miner-21edc9bb0e17"
    folder.mkdir(parents=True)
    shutil.copy(release / "samples" / "version1.sav", folder / "current.sav")
    output = run_cartridge(tmp_path, PRINT_SAVE, "--headless")
    assert json.loads(output.splitlines()[0]) == {
        "best": 1200,
        "name": "Zoë ★",
        "volume": 0.5,
        "seen": True,
        "rival": None,
        "bag": ["key", {"gems": 3}],
    }


def test_the_recording_replays(release):
    console = replay(release / "samples" / "sample.py", release / "samples" / "version1.vrec")
    assert console.steps == 4
    assert console.profile.name == "snes"


def test_the_archive_plays(release):
    console = play(load(release / "samples" / "version1.vcart"), wait(1))
    assert console.profile == NES
    assert bytes(console.sram[0:3]) == b"\x29ok"


def test_the_settings_apply(release, tmp_path):
    sample = release / "samples" / "settings-version1.json"
    shutil.copy(sample, tmp_path / "settings.json")
    assert "UP A" in run_cartridge(tmp_path, PRESS_KEYS).splitlines()
    written = json.loads((tmp_path / "settings.json").read_bytes())
    assert written["volume"] == 6
    assert [written[name] for name in ("smooth", "lcd_grid", "lcd_colors")] == [False, True, True]


def test_the_music_has_the_same_length(release):
    """Its sound is compared too, as the cartridge `mml`."""
    music = bios.Sound(Console()).load_music(release / "samples" / "version1.mml")
    assert music.seconds == pytest.approx(8.0)
    assert music.loop_seconds == pytest.approx(1.6)
