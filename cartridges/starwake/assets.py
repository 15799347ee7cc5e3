"""Loads pictures and sounds by name. Each file is read only once."""

from functools import cache

WIDTH, HEIGHT = 320, 224
SCREEN = (WIDTH, HEIGHT)
GOLD = "#fcdc78"
ICE = "#a8fcf8"
PINK = "#fc68ac"
GREY = "#a0a8cc"
# These frames follow the three stars in stars.png.
CORE = 3


@cache
def art(video, name, frame_size=None):
    return video.load(f"art/{name}.png", frame_size)


@cache
def music(sound, name):
    return sound.load_music(f"sound/{name}.mml")


@cache
def sample(sound, name):
    return sound.load_sample(f"sound/{name}.wav")
