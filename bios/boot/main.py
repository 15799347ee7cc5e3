"""The splash and the menu.

The host lists the cartridges in `console.system["menu"]`, and acts on the "request" left there.
Every band of colour on the screen, the cursor included, is the backdrop, changed line by line.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import bios
from vconsole import Button, Console

TITLE = "vconsole"
ID = "vconsole-menu"

SPLASH_FRAMES = 84
CHIME = "t180 l16 @bell o5 g > c e g4"
TICK = "t240 v7 @pluck o6 e32"
RAINBOW = ("#f86878", "#f8a048", "#f8d858", "#88e070", "#58d8c8", "#58a8f8", "#9888f8", "#e880e0")
# Columns of tiles in parts.png, which starts with the name's letters.
NARROW_LETTERS_GAP, CARTRIDGE_TILE, THUMB_TILE, PARTS_ACROSS = 13, 16, 18, 20

WHITE, QUIET, MINT = "#f8f8f8", "#9898d0", "#98f0c0"
DUSK, BAND, CURSOR = (48, 40, 96), (8, 8, 32), (104, 88, 216)
SKY = ((25, 25, 58), (25, 25, 66), (33, 33, 74), (33, 33, 82), (41, 41, 90), (41, 41, 99))
SHELLS = {"gbc": "#58d8c8", "nes": "#f86878", "snes": "#c0a8f8", "genesis": "#f8c050", "": "#9898b0"}
ROWS, ROW_HEIGHT, LIST_TOP, FOOTER_TOP = 6, 16, 20, 117
TITLE_X, TITLE_WIDTH = 24, 128
REPEAT_AFTER, REPEAT_EVERY = 18, 4


@lru_cache(maxsize=256)
def spelt(text: str) -> str:
    """In Latin letters, where the font has no others."""
    font = bios.Font.builtin()
    if all(letter in font for letter in text):
        return text
    from anyascii import anyascii

    return "".join(letter if letter in font else anyascii(letter) for letter in text).strip() or "?"


@lru_cache(maxsize=256)
def fitted(text: str, width: int) -> str:
    font = bios.Font.builtin()
    if font.line_width(text) <= width:
        return text
    length = 0
    while font.line_width(text[: length + 1] + "…") <= width:
        length += 1
    return text[:length].rstrip() + "…"


def passing(text: str, width: int, age: int) -> str:
    """A line that is too long waits, moves through, waits and starts again."""
    text = spelt(text)
    if fitted(text, width) == text:
        return text
    last = len(text) - len(fitted(text[::-1], width)) + 1
    return fitted(text[min(max(age // 7 % (last + 16) - 8, 0), last) :], width)


class Screen:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.video = bios.Video(console)
        self.sound = bios.Sound(console)
        self.parts = self.video.load("parts.png", frame_size=(16, 16)).atlas
        self.sky = [self.raw(color) for color in SKY for _ in range(console.profile.height // len(SKY))]

    def raw(self, color: tuple[int, int, int]) -> int:
        return self.console.profile.color.encode(color)

    def part(self, key: str, tile: int, x: int, y: float, palette: bios.Palette) -> bios.Sprite:
        return bios.Sprite(key, x, y, size=(16, 16), atlas=self.parts, tile=tile, palette=palette)

    def show(
        self, backdrop: list[int], sprites: list[bios.Sprite], *layers: bios.Text | bios.TileLayer
    ) -> None:
        self.video.submit(bios.Frame([bios.SpriteLayer("parts", sprites), *layers]))
        self.console.hdma("BACKDROP", backdrop)


def splash(screen: Screen) -> Iterator[None]:
    """The name is a tile layer, because it is wider than a line's sprites may be."""
    device = screen.video.load("device.png").sprite("device", x=64)
    inks = [screen.video.upload_palette([BAND, color, color, BAND]) for color in RAINBOW]
    columns = [column for column in range(CARTRIDGE_TILE) if column != NARROW_LETTERS_GAP]
    for frame in range(SPLASH_FRAMES):
        if screen.console.pad.pressed:
            return
        if frame == 30:
            screen.sound.play(bios.SoundEffect(CHIME))
        device.y = 36 - 68 * max(1 - frame / 36, 0) ** 2 * abs(math.cos(frame / 7))
        sweep = max(45 - frame, 0) // 3
        cells = [
            [
                bios.TileCell(row * PARTS_ACROSS + column, palette=inks[(column // 2 + sweep) % len(inks)])
                if column // 2 <= frame // 3
                else None
                for column in columns
            ]
            for row in (0, 1)
        ]
        name = bios.TileLayer(
            "name", cells, screen.parts, inks[0], z=1, scroll=(-21, -76), wrap=bios.TileWrap.BLANK
        )
        screen.show(screen.sky, [device], name)
        yield


class Menu:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.shells = {
            profile: screen.video.upload_palette([BAND, WHITE, color, DUSK])
            for profile, color in SHELLS.items()
        }
        self.tick = bios.SoundEffect(TICK)
        self.top = self.age = self.held_for = 0
        self.bar: float | None = None

    def update(self, shared: dict[str, Any]) -> None:
        pad, count, cursor = self.screen.console.pad, len(shared["entries"]), shared["cursor"]
        self.age += 1
        self.held_for = 0 if pad.pressed else self.held_for + 1
        repeats = self.held_for >= REPEAT_AFTER and self.held_for % REPEAT_EVERY == 0
        if count and pad.pressed & (Button.UP | Button.DOWN):
            cursor = (cursor + pad.dy) % count
        elif count and (repeats or pad.pressed & (Button.LEFT | Button.RIGHT)):
            cursor = min(max(cursor + pad.dy + ROWS * pad.dx, 0), count - 1)
        if cursor != shared["cursor"]:
            shared["cursor"], self.age = cursor, 0
            self.screen.sound.play(self.tick)
        if pad.pressed & (Button.A | Button.START):
            shared["request"] = "play"
        elif pad.pressed & Button.SELECT:
            shared["request"] = "settings"
        # The list moves a row early, so that what comes next is in view.
        self.top = max(min(max(self.top, cursor - ROWS + 2), cursor - 1, count - ROWS), 0)
        wanted = LIST_TOP + (cursor - self.top) * ROW_HEIGHT
        self.bar = wanted if self.bar is None else (self.bar + wanted) / 2

    def backdrop(self, with_cursor: bool) -> list[int]:
        lines, raw = self.screen.sky.copy(), self.screen.raw
        lines[: LIST_TOP - 1] = [raw(BAND)] * (LIST_TOP - 2) + [raw(CURSOR)]
        lines[FOOTER_TOP:] = [raw(CURSOR)] + [raw(BAND)] * (len(lines) - FOOTER_TOP - 1)
        if with_cursor and self.bar is not None:
            top = round(self.bar)
            lines[top + 1 : top + ROW_HEIGHT - 1] = [raw(CURSOR)] * (ROW_HEIGHT - 2)
        return lines

    def draw(self, shared: dict[str, Any]) -> None:
        entries, cursor, (play_key, settings_key) = shared["entries"], shared["cursor"], shared["keys"]
        sprites = []
        texts = [
            bios.Text("vconsole", 6, 5, MINT),
            bios.Text(fitted(play_key, 46) + " play", 6, 133, MINT),
            bios.Text(fitted(settings_key, 34) + " settings", 154, 133, MINT, align="right"),
        ]
        for index, (title, profile, _, _) in enumerate(entries[self.top : self.top + ROWS], self.top):
            y, chosen = LIST_TOP + (index - self.top) * ROW_HEIGHT, index == cursor
            hop = chosen and self.age % 40 < 20
            sprites.append(
                self.screen.part(f"entry {index}", CARTRIDGE_TILE, 3, y - hop, self.shells[profile])
            )
            line = passing(title, TITLE_WIDTH, self.age * chosen)
            texts.append(bios.Text(line, TITLE_X, y + 4, WHITE if chosen else QUIET))
        if entries:
            _, profile, name, bundled = entries[cursor]
            texts.append(bios.Text(f"{cursor + 1}/{len(entries)}", 154, 5, QUIET, align="right"))
            texts.append(bios.Text("Built in" if bundled else passing(name, 100, self.age), 6, 122, QUIET))
            texts.append(bios.Text(profile.upper(), 154, 122, WHITE, align="right"))
        else:
            texts.append(
                bios.Text("No cartridges here.\nTry: vconsole new game", 80, 56, QUIET, align="center")
            )
        if len(entries) > ROWS:
            y = LIST_TOP + (ROWS - 1) * ROW_HEIGHT * cursor // (len(entries) - 1)
            sprites.append(self.screen.part("thumb", THUMB_TILE, 156, y, self.shells[""]))
        self.screen.show(self.backdrop(bool(entries)), sprites, *texts)


def main(console: Console) -> Iterator[None]:
    def shared() -> dict[str, Any]:
        alone = {"entries": [], "cursor": 0, "splash": True, "keys": ("START", "SELECT")}
        found: dict[str, Any] = console.system.setdefault("menu", alone)
        return found

    screen = Screen(console)
    if shared()["splash"]:
        yield from splash(screen)
        shared()["splash"] = False
        yield  # The press that skipped the splash must not choose a game.
    menu = Menu(screen)
    while True:
        menu.update(shared())
        menu.draw(shared())
        yield
