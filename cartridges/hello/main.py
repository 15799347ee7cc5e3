import bios

TITLE = "Hello"


def main(console):
    video = bios.Video(console)
    art = video.load("hero.png", frame_size=(16, 16))
    hero = art.sprite("hero", x=72, y=64)
    while True:
        hero.x += console.pad.dx
        hero.y += console.pad.dy
        video.submit(bios.Frame([bios.SpriteLayer("actors", [hero])], backdrop="#68b8d8"))
        yield
