"""Make the picture of docs/interface.md, and the faces that its examples load."""

import bios
from tools.art.pixels import save
from tools.folders import DOC_ASSETS
from tools.pictures.publishing import publish
from tools.pictures.text import bricks
from vconsole import GBC, Console, Profile

FACES = DOC_ASSETS / "interface" / "faces.png"
FACE_COLORS = ["#000000", "#301820", "#f8c890", "#9098b8"]


def draw_face() -> None:
    face = bios.Canvas(bios.Video(Console()), 16, 16, FACE_COLORS)
    face.circle(8, 8, 7, 3)
    face.ellipse(3, 6, 11, 10, 2)
    face.pixel([6, 6, 10, 10], [8, 9, 8, 9], 1)
    face.line(6, 12, 10, 12, 1)
    save(FACES, face.pixels, FACE_COLORS)


def sampler(profile: Profile) -> Console:
    """A status bar and a question, over scenery."""
    console = Console(profile)
    video = bios.Video(console)
    face = video.load(FACES).sprite("face")
    status = [
        bios.Box(0, 0, profile.width, 16, "#182048"),
        bios.Text("HP", 4, 4),
        bios.Bar(32, 5, 48, 6, 0.7, "#f85858", background="#000000"),
    ]
    video.submit(bios.Frame([bricks(video), *status]))
    talk = bios.Dialogue(console, name="Guard", portrait=face, speed=9)
    question = talk.ask("Halt! Nobody crosses the bridge, unless they can pay.", ["Pay", "Run for it"])
    for _ in range(12):
        next(question)
        console.step()
    return console


if __name__ == "__main__":
    draw_face()
    publish("interface/gbc.png", sampler(GBC).screen, scale=2)
