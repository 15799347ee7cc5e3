"""Make the pictures of docs/text.md, and the font sheet that its example loads."""

import bios
from tools.art.pixels import blank, save, sheet, stamp
from tools.folders import DOC_ASSETS
from tools.pictures.publishing import publish
from vconsole import GBC, NES, SNES, Button, Console


def bricks(video: bios.Video) -> bios.TileLayer:
    pixels = blank(16, 16, 2)
    pixels[::8] = 3
    pixels[7::8] = pixels[:8, 15] = pixels[8:, 7] = 1
    palette = video.upload_palette(["#000000", "#103040", "#206070", "#307888"])
    return bios.TileLayer("bricks", [[0, 1], [2, 3]], video.upload_atlas(pixels, [0]), palette, scroll=(5, 3))


def styles() -> None:
    console = Console(GBC)
    video = bios.Video(console)
    talk = bios.Dialogue(
        console, "Halt! Nobody crosses the bridge after dark. Voilà, señor: the gate is shut."
    )
    talk.update()
    console.step(buttons=Button.A)
    talk.update()
    texts = [
        bios.Text("SCORE 1250", 4, 4, shadow=True),
        bios.Text("♥♥♡", 156, 4, "#ff6070", align="right", shadow=True),
        bios.Text("Chapter 2", 80, 30, "#ffd040", align="center", scale=2, outline="#402000"),
        bios.Text("Mind the gap", 80, 66, "#ffd040", align="center", background="#402000", border=True),
    ]
    video.submit(bios.Frame([bricks(video), *texts, *talk.view()]))
    console.step()
    publish("text/styles.png", console.screen, 3)


def nes() -> None:
    console = Console(NES)
    video = bios.Video(console)
    texts = [
        bios.Text("SCORE 001250", 8, 8),
        bios.Text("WORLD 1-2", 128, 8, "#ffc040", align="center"),
        bios.Text("♥♥♥", 248, 8, "#ff6070", align="right"),
        bios.Text("READY!", 128, 48, align="center", shadow=True),
    ]
    video.submit(bios.Frame([bricks(video), *texts]))
    console.step()
    publish("text/nes.png", console.screen[:80], 2)


def font() -> None:
    console = Console(SNES)
    characters = [
        chr(code) for code in range(33, 0x2700) if chr(code) in bios.Font.builtin() and code != 0xA0
    ]
    texts = [
        bios.Text(character, 13 + n % 24 * 10, 6 + n // 24 * 12, align="center")
        for n, character in enumerate(characters)
    ]
    bios.Video(console).submit(bios.Frame(texts, "#182048"))
    console.step()
    publish("text/font.png", console.screen[: texts[-1].bounds().y + 14], 3)


def digits() -> None:
    glyphs = [
        stamp(blank(8, 16), bios.Font.builtin().glyph(digit).repeat(2, 0), 1, 1) for digit in "0123456789"
    ]
    save(DOC_ASSETS / "text" / "digits.png", sheet(glyphs), ["#000000", "#ffffff"])


def main() -> None:
    for make in (styles, nes, font, digits):
        make()


if __name__ == "__main__":
    main()
