"""The row of tools and colours, which is a canvas too."""

from paper import TOOLS

PAINTS = ["#202030", "#fcfcfc", "#d84848", "#fc9048", "#fcd848", "#6cb448"]
PAINTS += ["#246c48", "#90d8fc", "#486cd8", "#9048b4", "#fcb4b4", "#906c48"]
COLORS = ["#000000", *PAINTS, "#242448", "#6c6c90"]
INK = 1
WHITE = 2
PANEL = len(PAINTS) + 1
HIGHLIGHT = PANEL + 1

BUTTONS = (*TOOLS, "size", "undo", "clear")
BUTTON_WIDTH = 20
SWATCHES_LEFT = len(BUTTONS) * BUTTON_WIDTH + 2
SWATCH_WIDTH = 13


class Toolbar:
    def __init__(self, canvas, paper):
        self.canvas = canvas
        self._paper = paper

    def click(self, x):
        paper = self._paper
        if x >= len(BUTTONS) * BUTTON_WIDTH:
            paper.color = 1 + min(max(x - SWATCHES_LEFT, 0) // SWATCH_WIDTH, len(PAINTS) - 1)
        elif (button := BUTTONS[x // BUTTON_WIDTH]) in TOOLS:
            paper.tool = button
        else:
            {"size": paper.next_pen_size, "undo": paper.undo, "clear": paper.clear}[button]()

    def draw(self):
        """Only the tiles that change are sent, so it can all be drawn again in every frame."""
        canvas = self.canvas
        canvas.clear(PANEL)
        for number, button in enumerate(BUTTONS):
            left = number * BUTTON_WIDTH
            if button == self._paper.tool:
                canvas.rectangle(left + 1, 3, BUTTON_WIDTH - 1, 19, HIGHLIGHT)
            self._draw_icon(button, left + BUTTON_WIDTH // 2, 12)
        for number in range(len(PAINTS)):
            left = SWATCHES_LEFT + number * SWATCH_WIDTH
            is_chosen = number + 1 == self._paper.color
            top = 3 if is_chosen else 7
            height = canvas.height - 2 * top + 1
            canvas.rectangle(left, top, SWATCH_WIDTH - 1, height, number + 1)
            canvas.rectangle(
                left, top, SWATCH_WIDTH - 1, height, WHITE if is_chosen else HIGHLIGHT, filled=False
            )

    def _draw_icon(self, button, x, y):
        canvas = self.canvas
        match button:
            case "pen":
                canvas.polygon([(x + 3, y - 6), (x + 6, y - 3), (x - 2, y + 5), (x - 5, y + 2)], WHITE)
                canvas.polygon([(x - 6, y + 3), (x - 3, y + 6), (x - 6, y + 6)], WHITE)
            case "line":
                canvas.line(x - 6, y + 6, x + 6, y - 6, WHITE)
            case "box":
                canvas.rectangle(x - 6, y - 5, 13, 11, WHITE)
            case "oval":
                canvas.ellipse(x - 7, y - 5, 15, 11, WHITE)
            case "fill":
                canvas.polygon([(x - 2, y - 6), (x + 4, y), (x - 2, y + 6), (x - 8, y)], WHITE, filled=False)
                canvas.polygon([(x + 4, y), (x - 2, y + 6), (x - 8, y)], WHITE)
                canvas.ellipse(x + 5, y + 2, 3, 5, WHITE)
            case "size":
                canvas.circle(x, y, self._paper.radius + 1, WHITE)
                canvas.circle(x, y, self._paper.radius, self._paper.color)
            case "undo":
                canvas.polygon([(x - 7, y - 1), (x - 2, y - 6), (x - 2, y + 4)], WHITE)
                canvas.rectangle(x - 2, y - 2, 8, 3, WHITE)
                canvas.rectangle(x + 4, y - 1, 3, 7, WHITE)
            case "clear":
                for offset in (0, 1):
                    canvas.line(x - 5 + offset, y - 5, x + 5 + offset, y + 5, WHITE)
                    canvas.line(x - 5 + offset, y + 5, x + 5 + offset, y - 5, WHITE)
