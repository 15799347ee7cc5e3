"""Draws the pause menu or a page of settings: tabs, rows of a label and a value, and a line of help."""

from collections.abc import Sequence

import pygame

from vconsole.host.desktop.theme import ACCENT, MUTED_TEXT, PANEL, SELECTION, TEXT

_MIN_LINE_HEIGHT = 13
_PAGE_LINES = 19.5  # This is the height of the longest page, with its tabs and help.


class PageView:
    """Remembers where it drew things, for the mouse. A short page leaves the game in view below it."""

    def __init__(self, width_in_lines: int = 24) -> None:
        self._width_in_lines = width_in_lines
        self._tabs: list[pygame.Rect] = []
        self._rows: dict[int, pygame.Rect] = {}

    def tab_at(self, point: tuple[int, int]) -> int | None:
        return next((index for index, box in enumerate(self._tabs) if box.collidepoint(point)), None)

    def row_at(self, point: tuple[int, int]) -> int | None:
        return next((index for index, box in self._rows.items() if box.collidepoint(point)), None)

    def draw(
        self,
        surface: pygame.Surface,
        tabs: Sequence[str],
        tab: int,
        rows: Sequence[tuple[str, str]],
        row: int,
        help_text: str,
    ) -> None:
        line_height = max(_MIN_LINE_HEIGHT, int(min(surface.height / _PAGE_LINES, surface.width / 20, 44)))
        pygame.font.init()
        font = pygame.font.Font(None, line_height)
        margin = line_height // 2
        shown = max(1, min(len(rows), surface.height // line_height - 3))
        first = min(max(row - shown // 2, 0), len(rows) - shown)
        panel = pygame.Rect(
            0, 0, min(surface.width, self._width_in_lines * line_height), (shown + 3) * line_height
        )
        panel.centerx = surface.width // 2
        surface.fill(PANEL, panel)

        def write(text: str, color: tuple[int, int, int], max_width: int, **place: tuple[int, int]) -> None:
            image = font.render(text, True, color)
            if image.width > max_width:
                image = pygame.transform.smoothscale(image, (max_width, image.height))
            surface.blit(image, image.get_rect(**place))

        width = panel.width // len(tabs)
        self._tabs = [
            pygame.Rect(panel.x + index * width, 0, width, line_height * 4 // 3) for index in range(len(tabs))
        ]
        for index, box in enumerate(self._tabs):
            write(tabs[index], TEXT if index == tab else MUTED_TEXT, width - 2, center=box.center)
            surface.fill(ACCENT if index == tab else SELECTION, (box.x, box.bottom - 2, width, 2))
        top = line_height + margin
        self._rows = {
            first + index: pygame.Rect(panel.x, top + index * line_height, panel.width, line_height)
            for index in range(shown)
        }
        for index, box in self._rows.items():
            if index == row:
                surface.fill(SELECTION, box)
            label, value = rows[index]
            max_width = panel.width // 2 - margin
            write(label, TEXT, max_width, midleft=(box.x + margin, box.centery))
            write(value, ACCENT, max_width, midright=(box.right - margin, box.centery))
        write(
            help_text,
            MUTED_TEXT,
            panel.width - 2 * margin,
            center=(panel.centerx, panel.bottom - line_height * 2 // 3),
        )
