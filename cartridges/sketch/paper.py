"""The picture, and the tools that change it."""

from collections import deque

import numpy as np

TOOLS = ("pen", "line", "box", "oval", "fill")
MAX_RADIUS = 6
UNDO_STEPS = 50


class Paper:
    def __init__(self, canvas, blank, color):
        self.canvas = canvas
        self.tool = "pen"
        self.color = color
        self.radius = 1
        self._blank = blank
        self._earlier = deque(maxlen=UNDO_STEPS)
        self._anchor = None  # During a stroke, this is where its next part starts.
        canvas.clear(blank)

    def begin_stroke(self, place):
        self._earlier.append(self.canvas.pixels.copy())
        if self.tool == "fill":
            self.canvas.fill(*place, self.color)
        else:
            self._anchor = place
            self.continue_stroke(place)

    def continue_stroke(self, place):
        if self._anchor is None:
            return
        if self.tool == "pen":
            self._draw_line(self._anchor, place)
            self._anchor = place
            return
        # A shape follows the drag, so each step draws it afresh over the picture as it was.
        self.canvas.pixels = self._earlier[-1]
        if self.tool == "line":
            self._draw_line(self._anchor, place)
        else:
            draw = self.canvas.rectangle if self.tool == "box" else self.canvas.ellipse
            draw(*np.minimum(self._anchor, place), *np.abs(np.subtract(self._anchor, place)) + 1, self.color)

    def end_stroke(self):
        self._anchor = None

    def _draw_line(self, start, end):
        steps = np.abs(np.subtract(start, end)).max()
        for x, y in np.linspace(start, end, steps + 1).tolist():
            self.canvas.circle(x, y, self.radius, self.color)

    def pick_color(self, place):
        x, y = place
        if 0 <= x < self.canvas.width and 0 <= y < self.canvas.height:
            self.color = int(self.canvas.pixels[y, x])

    def resize_pen(self, change):
        self.radius = min(max(self.radius + change, 0), MAX_RADIUS)

    def next_pen_size(self):
        self.radius = (self.radius + 1) % (MAX_RADIUS + 1)

    def undo(self):
        self.end_stroke()
        if self._earlier:
            self.canvas.pixels = self._earlier.pop()

    def clear(self):
        self._earlier.append(self.canvas.pixels.copy())
        self.canvas.clear(self._blank)
