"""Draws the hero of `hello`: a walking handheld."""

from tools.art.pixels import draw, save
from tools.folders import CARTRIDGES

LEGEND = {".": "#000000", "#": "#281838", "o": "#f86848", "w": "#f8f0d0"}
HERO = """
...##########...
..#oooooooooo#..
..#o########o#..
..#o#wwwwww#o#..
..#o#w#ww#w#o#..
###o#w#ww#w#o###
#w#o#wwwwww#o#w#
###o#ww##ww#o###
..#o########o#..
..#oooooooooo#..
..#oo#ooooowo#..
..#o###ooowoo#..
..#oo#ooooooo#..
...##########...
...#ww#..#ww#...
...####..####...
"""

if __name__ == "__main__":
    save(CARTRIDGES / "hello" / "hero.png", draw(HERO, LEGEND), LEGEND)
