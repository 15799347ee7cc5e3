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
NARROW_LETTERS_GAP = 13
CARTRIDGE_TILE = 16
THUMB_TILE = 18
PARTS_ACROSS = 20

WHITE = "#f8f8f8"
QUIET = "#9898d0"
MINT = "#98f0c0"
DUSK = (48, 40, 96)
BAND = (8, 8, 32)
CURSOR = (104, 88, 216)
SKY = ((25, 25, 58), (25, 25, 66), (33, 33, 74), (33, 33, 82), (41, 41, 90), (41, 41, 99))
SHELL_COLORS = {"gbc": "#58d8c8", "nes": "#f86878", "snes": "#c0a8f8", "genesis": "#f8c050", "": "#9898b0"}
ROWS = 6
ROW_HEIGHT = 16
LIST_TOP = 20
FOOTER_TOP = 117
TITLE_X = 24
TITLE_WIDTH = 128
MARQUEE_STEP_FRAMES = 7
MARQUEE_PAUSE_STEPS = 8


@lru_cache(maxsize=256)
def transliterate(text: str) -> str:
    """Spell in Latin letters whatever the font cannot show."""
    font = bios.Font.builtin()
    if all(letter in font for letter in text):
        return text
    from anyascii import anyascii

    return "".join(letter if letter in font else anyascii(letter) for letter in text).strip() or "?"


@lru_cache(maxsize=256)
def ellipsize(text: str, width: int) -> str:
    """Cut a line short with an ellipsis if it is wider than `width` pixels."""
    font = bios.Font.builtin()
    if font.line_width(text) <= width:
        return text
    length = 0
    while font.line_width(text[: length + 1] + "…") <= width:
        length += 1
    return text[:length].rstrip() + "…"


def marquee(text: str, width: int, age: int) -> str:
    """A line that is too long waits, moves through, waits and starts again."""
    text = transliterate(text)
    if ellipsize(text, width) == text:
        return text
    last = len(text) - len(ellipsize(text[::-1], width)) + 1
    step = age // MARQUEE_STEP_FRAMES % (last + 2 * MARQUEE_PAUSE_STEPS)
    first = min(max(step - MARQUEE_PAUSE_STEPS, 0), last)
    return ellipsize(text[first:], width)


class BootScreen:
    """The art, video and sound that the splash and the menu share."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.video = bios.Video(console)
        self.sound = bios.Sound(console)
        self.parts = self.video.load("parts.png", frame_size=(16, 16)).atlas
        self.sky = [self.encode(color) for color in SKY for _ in range(console.profile.height // len(SKY))]

    def encode(self, color: tuple[int, int, int]) -> int:
        return self.console.profile.color.encode(color)

    def part(self, key: str, tile: int, x: int, y: float, palette: bios.Palette) -> bios.Sprite:
        return bios.Sprite(key, x, y, size=(16, 16), atlas=self.parts, tile=tile, palette=palette)

    def show(
        self, backdrop: list[int], sprites: list[bios.Sprite], *layers: bios.Text | bios.TileLayer
    ) -> None:
        self.video.submit(bios.Frame([bios.SpriteLayer("parts", sprites), *layers]))
        self.console.hdma("BACKDROP", backdrop)


def splash(screen: BootScreen) -> Iterator[None]:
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


class BootMenu:
    def __init__(self, screen: BootScreen) -> None:
        self.screen = screen
        self.shells = {
            profile: screen.video.upload_palette([BAND, WHITE, color, DUSK])
            for profile, color in SHELL_COLORS.items()
        }
        self.tick = bios.SoundEffect(TICK)
        # The menu moves the cursor and scrolls. Its rows are drawn here, with their icons.
        self.menu = bios.Menu(screen.console, [""], rows=ROWS, on_move=self.moved)
        self.frames_on_entry = 0
        self.cursor_y: float | None = None

    def moved(self) -> None:
        self.frames_on_entry = 0
        self.screen.sound.play(self.tick)

    def update(self, shared: dict[str, Any]) -> None:
        pad = self.screen.console.pad
        menu = self.menu
        self.frames_on_entry += 1
        menu.items = shared["entries"]
        menu.index = shared["cursor"]
        menu.update()
        shared["cursor"] = menu.index
        if pad.pressed & (Button.A | Button.START):
            shared["request"] = "play"
        elif pad.pressed & Button.SELECT:
            shared["request"] = "settings"
        wanted = LIST_TOP + (menu.index - menu.visible.start) * ROW_HEIGHT
        self.cursor_y = wanted if self.cursor_y is None else (self.cursor_y + wanted) / 2

    def backdrop(self, with_cursor: bool) -> list[int]:
        lines = self.screen.sky.copy()
        encode = self.screen.encode
        lines[: LIST_TOP - 1] = [encode(BAND)] * (LIST_TOP - 2) + [encode(CURSOR)]
        lines[FOOTER_TOP:] = [encode(CURSOR)] + [encode(BAND)] * (len(lines) - FOOTER_TOP - 1)
        if with_cursor and self.cursor_y is not None:
            top = round(self.cursor_y)
            lines[top + 1 : top + ROW_HEIGHT - 1] = [encode(CURSOR)] * (ROW_HEIGHT - 2)
        return lines

    def draw(self, shared: dict[str, Any]) -> None:
        entries = shared["entries"]
        cursor = shared["cursor"]
        play_key, settings_key = shared["keys"]
        sprites = []
        texts = [
            bios.Text("vconsole", 6, 5, MINT),
            bios.Text(ellipsize(play_key, 46) + " play", 6, 133, MINT),
            bios.Text(ellipsize(settings_key, 34) + " settings", 154, 133, MINT, align="right"),
        ]
        for row, index in enumerate(self.menu.visible):
            title, profile, _, _ = entries[index]
            y = LIST_TOP + row * ROW_HEIGHT
            chosen = index == cursor
            hop = chosen and self.frames_on_entry % 40 < 20
            sprites.append(
                self.screen.part(f"entry {index}", CARTRIDGE_TILE, 3, y - hop, self.shells[profile])
            )
            line = marquee(title, TITLE_WIDTH, self.frames_on_entry * chosen)
            texts.append(bios.Text(line, TITLE_X, y + 4, WHITE if chosen else QUIET))
        if entries:
            _, profile, name, bundled = entries[cursor]
            texts.append(bios.Text(f"{cursor + 1}/{len(entries)}", 154, 5, QUIET, align="right"))
            texts.append(
                bios.Text("Built in" if bundled else marquee(name, 100, self.frames_on_entry), 6, 122, QUIET)
            )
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
        defaults = {"entries": [], "cursor": 0, "splash": True, "keys": ("START", "SELECT")}
        found: dict[str, Any] = console.system.setdefault("menu", defaults)
        return found

    screen = BootScreen(console)
    if shared()["splash"]:
        yield from splash(screen)
        shared()["splash"] = False
        yield  # The press that skipped the splash must not choose a game.
    menu = BootMenu(screen)
    while True:
        menu.update(shared())
        menu.draw(shared())
        yield
