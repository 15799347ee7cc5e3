"""The window's messages, drawn over the picture: notices, progress and faults."""

import os
from collections.abc import Iterator

import pygame

from vconsole.cartridge.errors import CartridgeError
from vconsole.host.desktop.theme import ACCENT, ERROR, MUTED_TEXT, PANEL, TEXT

_MAX_CHARS = 1200

Color = tuple[int, int, int]


def _font(surface: pygame.Surface, shrink: float = 1.0) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, max(13, int(min(surface.get_height() / 21, 40) * shrink)))


def _wrap(font: pygame.font.Font, text: str, width: int) -> Iterator[str]:
    """Break at spaces, and inside a word, such as a path, that is wider than a line."""
    for paragraph in text[:_MAX_CHARS].splitlines():
        line = ""
        for char in paragraph:
            line += char if char.isprintable() else " "
            if len(line) > 1 and font.size(line)[0] > width:
                cut = line.rfind(" ", 1) + 1 or len(line) - 1
                yield line[:cut]
                line = line[cut:]
        yield line


def draw_notice(surface: pygame.Surface, text: str, top: bool = False) -> None:
    font = _font(surface)
    padding = font.get_height() // 3
    line_height = font.get_linesize()
    lines = [font.render(line, True, TEXT) for line in _wrap(font, text, surface.get_width() - 4 * padding)]
    box = pygame.Rect(
        padding,
        padding,
        max(line.get_width() for line in lines) + 2 * padding,
        len(lines) * line_height + 2 * padding,
    )
    if not top:
        box.bottom = surface.get_height() - padding
    pygame.draw.rect(surface, PANEL, box, border_radius=padding)
    for row, line in enumerate(lines):
        surface.blit(line, (box.x + padding, box.y + padding + row * line_height))


def draw_progress(surface: pygame.Surface, progress: float) -> None:
    draw_notice(surface, f"Re-running your input: {progress:.0%}. F10 restarts.")
    width, height = surface.get_size()
    surface.fill(PANEL, (0, height - 5, width, 5))
    surface.fill(ACCENT, (0, height - 5, int(width * progress), 5))


def draw_fault(surface: pygame.Surface, fault: CartridgeError, hint: str) -> None:
    parts: list[tuple[str, Color]] = [("The cartridge has stopped", ERROR)]
    if fault.places:
        place = fault.places[-1]
        parts.append((os.path.basename(place.file) + (f", line {place.line}" if place.line else ""), TEXT))
        parts.append((place.source, MUTED_TEXT))
    parts += [(fault.cause, TEXT), (fault.remedy, ACCENT), (hint, MUTED_TEXT)]
    surface.fill((40, 40, 52), special_flags=pygame.BLEND_RGB_MULT)
    width, height = surface.get_size()
    margin = width // 24
    for shrink in (1.0, 0.8, 0.6, 0.4):
        font = _font(surface, shrink)
        line_height = font.get_linesize()
        blocks = [(list(_wrap(font, text, width - 2 * margin)), color) for text, color in parts if text]
        if sum(len(lines) + 0.5 for lines, _ in blocks) * line_height <= height - margin:
            break
    y = margin
    for lines, color in blocks:
        for line in lines:
            surface.blit(font.render(line, True, color), (margin, y))
            y += line_height
        y += line_height // 2
