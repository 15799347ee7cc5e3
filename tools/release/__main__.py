"""Write tests/release/COMMIT from that commit's own code and files: `python -m tools.release COMMIT`."""

import argparse
import io
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from tools.folders import ROOT
from tools.release import manual, run_python
from vconsole import Button
from vconsole.testing import random_play, tap, wait

# Each game plays its winning recording into a later level, or into the first boss fight.
GAME_FRAMES = {"bramble": 3300, "lantern": 2700, "starwake": 3800}
RANDOM_FRAMES = 180
GALLERY_PAGE_FRAMES = 8
COUNT_PAGES = "import sys; sys.path.append('cartridges/effects'); import pages; print(len(pages.PAGES))"
MUSIC_FRAMES = 600  # This is long enough to hear the sample repeat.
MUSIC_PLAYER = """\
import bios


def main(console):
    sound = bios.Sound(console)
    sound.play_music(sound.load_music("version1.mml"))
    while True:
        yield
"""


def _git(*words: str) -> bytes:
    return subprocess.run(["git", *words], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def _run(checkout: Path, *arguments: object) -> str:
    # Both back ends draw the same pixels, and this one needs no compiler.
    return run_python(*arguments, code=checkout, VCONSOLE_BACKEND="numpy")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="\n")


def _pads(checkout: Path, name: str) -> list[str]:
    """Both pads at each step, in hexadecimal."""
    if name in GAME_FRAMES:
        recording = checkout / "tests" / "games" / "recordings" / f"{name}_win.vrec"
        steps = recording.read_text("ascii").splitlines()[1:]
        return [" ".join(step.split()[:2]) for step in steps[: GAME_FRAMES[name]]]
    if name == "effects":
        pages = _run(checkout, "-c", COUNT_PAGES)
        script = (wait(GALLERY_PAGE_FRAMES) + tap(Button.RIGHT)) * int(pages)
    elif name == "mml":
        script = wait(MUSIC_FRAMES)
    else:
        # Start leaves a title screen.
        script = wait(10) + tap(Button.START) + random_play(RANDOM_FRAMES, seed=1)
    pairs = [pads if isinstance(pads, tuple) else (pads, 0) for pads in script]
    return [f"{int(first):04x} {int(second):04x}" for first, second in pairs]


def _write_zip(path: Path, folder: Path) -> None:
    """With a fixed order, a fixed date and no compression, the same files give the same bytes."""
    names = [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(names):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # The default depends on the system.
            archive.writestr(entry, (folder / name).read_bytes())


def _keep_samples(checkout: Path, kept: Path) -> None:
    (kept / "samples").mkdir(parents=True, exist_ok=True)
    for sample in checkout.glob("tests/**/samples/*"):
        if not sample.is_relative_to(checkout / "tests" / "release"):
            shutil.copyfile(sample, kept / "samples" / sample.name)


def _keep_interface(checkout: Path, kept: Path) -> None:
    listing = checkout / "subjects.txt"
    _write(listing, "\n".join(manual.subjects(checkout)))
    _write(kept / "interface.txt", _run(checkout, "-m", "tools.release.interface", listing))


def _keep_cartridges(checkout: Path, kept: Path) -> None:
    folder = shutil.copytree(checkout / "cartridges", checkout / "kept")
    _run(checkout, "-m", "vconsole", "new", folder / "template")
    # A new game's ID ends in random digits.
    main = folder / "template" / "main.py"
    _write(main, re.sub("template-[0-9a-f]{6}", "template", main.read_text("utf-8")))
    _write(folder / "mml" / "main.py", MUSIC_PLAYER)
    shutil.copy(kept / "samples" / "version1.mml", folder / "mml")
    names = sorted(main.parent.name for main in folder.glob("*/main.py"))
    for name in names:
        _write(folder / f"{name}.pads", "\n".join(_pads(checkout, name)))
    archive = kept / "cartridges.zip"
    _write_zip(archive, folder)
    for name in names:
        digests = _run(checkout, "-m", "tools.release.playback", archive, name)
        _write(kept / "digests" / f"{name}.txt", digests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    commit = _git("rev-parse", "--short=7", f"{parser.parse_args().commit}^{{commit}}").decode().strip()
    kept = ROOT / "tests" / "release" / commit
    with tempfile.TemporaryDirectory() as folder:
        checkout = Path(folder)
        zipfile.ZipFile(io.BytesIO(_git("archive", "--format=zip", commit))).extractall(checkout)
        # Today's tools must do the observing, as they will in the tests.
        shutil.rmtree(checkout / "tools")
        _keep_samples(checkout, kept)
        _keep_interface(checkout, kept)
        _keep_cartridges(checkout, kept)
    print(f"Wrote {kept}.")


if __name__ == "__main__":
    main()
