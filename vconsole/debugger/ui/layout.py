"""Cutting rectangles up, and keeping a choice in range."""

from pygame import Rect


def clamp(value: int, count: int) -> int:
    """The nearest of 0 to `count - 1`."""
    return max(min(value, count - 1), 0)


def split(rect: Rect, width: int, gap: int = 12) -> tuple[Rect, Rect]:
    """The leftmost `width` units, and the rest."""
    left = Rect(rect.x, rect.y, width, rect.height)
    return left, Rect(left.right + gap, rect.y, rect.width - width - gap, rect.height)


def above(rect: Rect, y: int) -> Rect:
    return Rect(rect.x, rect.y, rect.width, y - rect.y)


def below(rect: Rect, y: int) -> Rect:
    return Rect(rect.x, y, rect.width, rect.bottom - y)
