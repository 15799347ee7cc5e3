"""Pictures and sounds by name, each read the first time that it is wanted."""

from functools import cache

SCREEN = WIDTH, HEIGHT = 320, 224
GOLD, ICE, PINK, GREY = "#fcdc78", "#a8fcf8", "#fc68ac", "#a0a8cc"


@cache
def art(video, name, frame_size=None):
    return video.load(f"art/{name}.png", frame_size)


@cache
def music(sound, name):
    return sound.load_music(f"sound/{name}.mml")


@cache
def sample(sound, name):
    return sound.load_sample(f"sound/{name}.wav")
