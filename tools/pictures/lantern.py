"""Make the pictures of the lantern cartridge from its winning recording."""

from pathlib import Path

from vconsole.cartridge.files import atomic_file
from vconsole.cartridge.pictures import save_png
from vconsole.host.gif import GifWriter
from vconsole.testing import replay

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "docs" / "images" / "games"
FIRST, LAST, STILL = 6560, 6810, 6756


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with atomic_file(FOLDER / "lantern.gif") as stream:
        gif = GifWriter(stream)

        def watch(console):
            if FIRST <= console.steps < LAST and console.steps % 3 == 0:
                gif.add(console.screen, (console.steps - FIRST) / 60)
            if console.steps == STILL:
                save_png(FOLDER / "lantern.png", console.screen)

        replay("lantern", ROOT / "tests" / "games" / "recordings" / "lantern_win.vrec", watch, every=600)
        gif.finish((LAST - FIRST) / 60)


if __name__ == "__main__":
    main()
