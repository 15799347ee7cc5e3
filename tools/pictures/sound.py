"""Draw the manual's spectrogram: a pulse wave climbing to 16 kHz, beside the same wave sampled naively."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageDraw

from tools.folders import IMAGES
from vconsole.cartridge.files import atomic_file
from vconsole.hardware import GBC, Console

PERIOD_VALUES = (1985, 2001, 2017, 2025, 2033, 2037, 2040)
FRAMES_PER_NOTE = 12
FLOOR_DB = -90
WIDTH, HEIGHT, MARGIN = 400, 300, 46
SHADES = np.array([(8, 8, 24), (60, 20, 110), (190, 55, 100), (250, 150, 50), (255, 250, 200)])


def from_the_apu() -> np.ndarray:
    console, heard = Console(GBC), []
    console.reg.NR21, console.reg.NR22, console.reg.NR24 = 0x40, 0xF0, 0x87
    for value in PERIOD_VALUES:
        console.reg.NR23 = value & 0xFF
        for _ in range(FRAMES_PER_NOTE):
            console.step()
            heard.append(console.audio[:, 0])
    return np.concatenate(heard)


def naive(length: int) -> np.ndarray:
    hz = np.repeat([131072 / (2048 - value) for value in PERIOD_VALUES], length // len(PERIOD_VALUES))
    return (np.cumsum(hz / 48000) % 1 < 0.25) - 0.25


def spectrogram(sound: np.ndarray) -> Image.Image:
    windows = sliding_window_view(sound.astype(float), 1200)
    chosen = windows[np.linspace(0, len(windows) - 1, WIDTH).astype(int)]
    size = np.abs(np.fft.rfft(chosen * np.kaiser(1200, 13)))[:, : 2 * HEIGHT]
    size = size.reshape(WIDTH, HEIGHT, 2).max(axis=2).T[::-1]
    level = np.clip(1 - 20 * np.log10(size / size.max() + 1e-9) / FLOOR_DB, 0, 1)
    stops = np.linspace(0, 1, len(SHADES))
    return Image.fromarray(np.dstack([np.interp(level, stops, shade) for shade in SHADES.T]).astype(np.uint8))


def main() -> None:
    sound = from_the_apu()
    picture = Image.new("RGB", (2 * WIDTH + MARGIN + 24, HEIGHT + 40), (24, 24, 32))
    draw = ImageDraw.Draw(picture)
    panels = {"console.audio": sound, "the same notes, sampled naively": naive(len(sound))}
    for index, (title, signal) in enumerate(panels.items()):
        left = MARGIN + index * (WIDTH + 12)
        picture.paste(spectrogram(signal), (left, 28))
        draw.text((left, 7), title, font_size=13)
    for khz in range(0, 25, 6):
        draw.text((MARGIN - 4, 28 + HEIGHT - khz * HEIGHT // 24), f"{khz} kHz", anchor="rm", font_size=11)
    with atomic_file(IMAGES / "sound" / "spectrogram.png") as stream:
        picture.quantize(64).save(stream, "PNG", optimize=True)


if __name__ == "__main__":
    main()
