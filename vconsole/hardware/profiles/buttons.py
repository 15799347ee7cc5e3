"""The buttons that a pad can have."""

from enum import IntFlag


class Button(IntFlag):
    """Every button of every profile. Replays store these numbers, so they never change."""

    UP = 1 << 0
    DOWN = 1 << 1
    LEFT = 1 << 2
    RIGHT = 1 << 3
    A = 1 << 4
    B = 1 << 5
    SELECT = 1 << 6
    START = 1 << 7
    X = 1 << 8
    Y = 1 << 9
    L = 1 << 10
    R = 1 << 11
    C = 1 << 12
    Z = 1 << 13
    MODE = 1 << 14


DIRECTIONS = Button.UP | Button.DOWN | Button.LEFT | Button.RIGHT
