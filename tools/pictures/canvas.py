"""Make the picture of docs/canvas.md."""

import numpy as np

import bios
from tools.folders import DOC_ASSETS
from tools.pictures.publishing import publish
from vconsole import GBC, Console


def sampler() -> Console:
    console = Console(GBC)
    video = bios.Video(console)
    canvas = bios.Canvas(video, 160, 144, ["#182048", "#f8f0d8", "#f86858", "#58b8f8"], opaque=True)
    canvas.rectangle(2, 2, 156, 140, 3, filled=False)
    for left, filled in ((8, True), (84, False)):
        canvas.rectangle(left, 8, 20, 14, 2, filled)
        canvas.ellipse(left + 24, 8, 44, 14, 3, filled)
        for radius in range(7):
            canvas.circle(left + radius * (radius + 4), 34, radius, 1, filled)
        star = [bios.Vec2.from_angle(36 * n - 90, 8 if n % 2 else 20) + (left + 20, 66) for n in range(10)]
        canvas.polygon(star, 2, filled)
    canvas.fill(104, 66, 3)
    canvas.stamp(58, 62, video.load(DOC_ASSETS / "drawing" / "blob.png", frame_size=(8, 8)))
    angles = np.radians(np.arange(0, 91, 10))
    canvas.line(8, 134, 8 + 44 * np.cos(angles), 134 - 44 * np.sin(angles), 1 + np.arange(10) % 3)
    x = np.arange(60, 152)
    canvas.pixel(x, 124 + 8 * np.sin(x / 8), 3)
    canvas.text(64, 98, "Hello, canvas!", 1)
    video.submit(bios.Frame([canvas.layer()]))
    console.step()
    return console


if __name__ == "__main__":
    publish("canvas/shapes.png", sampler().screen, scale=2)
