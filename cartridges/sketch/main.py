"""A paint toy. Drag to draw, and click the bottom line to type a caption.

The right button picks up a colour, and the wheel sizes the pen. On a pad, A is the button and B undoes.
"""

from paper import Paper
from toolbar import COLORS, INK, PANEL, WHITE, Toolbar

import bios
from vconsole import Button, Console, Key

TITLE = "Sketch"
ID = "vconsole-sketch"
PROFILE = "genesis"
EXPANDED = True
DEVICES = ["pointer", "keyboard"]

WIDTH = 320
HEIGHT = 224
PAPER_TOP = 24
CAPTION_TOP = 208
CAPTION_LENGTH = 48


class Hand:
    """Where the player points, with the pointer or else with the pad."""

    def __init__(self, video):
        self.x = WIDTH // 2
        self.y = HEIGHT // 2
        self.pressed = self.held = False
        self._uses_pad = False
        self._pointer_place = (0, 0)
        cross = bios.Canvas(video, 7, 7, COLORS)
        for color, inset in ((INK, 0), (WHITE, 2)):
            cross.line(inset, 3, 6 - inset, 3, color)
            cross.line(3, inset, 3, 6 - inset, color)
        self._cross = cross.sprite("cross")

    def update(self, pointer, pad):
        if pointer.held or (pointer.x, pointer.y) != self._pointer_place:
            self._uses_pad = False
            self.x, self.y = self._pointer_place = pointer.x, pointer.y
        elif pad.held:
            self._uses_pad = True
            self.x = min(max(self.x + pad.dx, 0), WIDTH - 1)
            self.y = min(max(self.y + pad.dy, 0), HEIGHT - 1)
        self.pressed = (pointer.pressed and pointer.inside) or Button.A in pad.pressed
        self.held = pointer.held or Button.A in pad.held

    def view(self):
        self._cross.x = self.x - 3
        self._cross.y = self.y - 3
        return bios.SpriteLayer("hand", [self._cross] if self._uses_pad else [], z=2)


def caption_view(console, caption):
    if console.keyboard.typing:
        caption += "_" if console.frame % 32 < 16 else " "
    elif not caption:
        return bios.Text(
            "Click here to type a caption", WIDTH // 2, CAPTION_TOP + 4, "#9090b0", align="center"
        )
    return bios.Text(caption, WIDTH // 2, CAPTION_TOP + 4, align="center")


def main(console: Console):
    video = bios.Video(console)
    pointer, keyboard = console.pointer, console.keyboard
    paper = Paper(bios.Canvas(video, WIDTH, CAPTION_TOP - PAPER_TOP, COLORS, opaque=True), WHITE, INK)
    sheet = paper.canvas.layer("paper", scroll=(0, -PAPER_TOP))
    toolbar = Toolbar(bios.Canvas(video, WIDTH, PAPER_TOP, COLORS, opaque=True), paper)
    buttons = toolbar.canvas.layer("toolbar", z=1)
    hand = Hand(video)
    caption = ""
    while True:
        hand.update(pointer, console.pad)
        place = (hand.x, hand.y - PAPER_TOP)
        caption = keyboard.edit(caption, CAPTION_LENGTH)
        if hand.pressed or Key.ENTER in keyboard.keys:
            keyboard.stop()

        if hand.pressed and hand.y < PAPER_TOP:
            toolbar.click(hand.x)
        elif hand.pressed and hand.y >= CAPTION_TOP:
            keyboard.start()
        elif hand.pressed:
            paper.begin_stroke(place)
        elif hand.held or pointer.released:
            paper.continue_stroke(place)
        if not hand.held:
            paper.end_stroke()

        if pointer.right.pressed:
            paper.pick_color(place)
        if Button.B in console.pad.pressed:
            paper.undo()
        paper.resize_pen(pointer.wheel)

        toolbar.draw()
        layers = [sheet, buttons, hand.view(), caption_view(console, caption)]
        video.submit(bios.Frame(layers, backdrop=COLORS[PANEL]))
        yield
