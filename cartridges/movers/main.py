"""Seven movers, each showing one part of a path node. Up and Down pick a caption, A pauses, B restarts."""

from typing import NamedTuple

import numpy as np

import bios
from bios import Easing, FacingPolicy, PathPacing, SpritePathMove, SpritePathNode, Tween
from vconsole import Button

TITLE = "Movers"

# Each mover's top-left corner travels from LEFT to RIGHT along its lane.
LEFT = 50
RIGHT = 140
LANE = 18
LONGEST_STEP = 8  # A move of more pixels than this is a jump.
LOOP = bios.PlaybackMode.loop_indefinitely()
ACROSS = SpritePathMove.to((RIGHT, 0))


class Mover(NamedTuple):
    label: str
    caption: str
    node: SpritePathNode


def movers(art):
    """Return a mover for each lane. Its route is written as if the lane's top were at y = 0."""
    wave = SpritePathMove.through([(68, 4), (86, -4), (104, 4), (122, -4), (RIGHT, 0)])
    arc = SpritePathMove.hermite((RIGHT, 0), (90, -20), (90, 20))
    swoop = bios.Curve.quadratic((LEFT, -3), (72, 9), (95, 0)).quadratic_to((118, -7), (RIGHT, 3))
    swim = Tween.of(0, 90, 2.5).then(90, 0.4).then(0, 2.5).then(0, 0.4)
    spin = Tween.of(0, 360, 1.5, Easing.LINEAR)
    beat = Tween.of(0.7, 1.3, 0.2, Easing.OUT_BACK).then(0.7, 0.6)
    flap = art.animation([6, 7, 8, 7], 0.12)
    return [
        Mover("SPEED", "pacing: 18 pixels a second", SpritePathNode(ACROSS, PathPacing.speed(18))),
        Mover("EASE", "pacing: OUT_BOUNCE", SpritePathNode(ACROSS, PathPacing.eased(3, Easing.OUT_BOUNCE))),
        Mover(
            "AIM",
            "facing: ROTATE_TO_FACING",
            SpritePathNode(wave, PathPacing.speed(32), facing=FacingPolicy.ROTATE_TO_FACING),
        ),
        Mover(
            "FLIP",
            "FLIP_X on a distance tween",
            SpritePathNode(ACROSS, PathPacing.distance_tween(swim), facing=FacingPolicy.FLIP_X),
        ),
        Mover(
            "SPIN",
            "a rotation track on an arc",
            SpritePathNode(arc, PathPacing.speed(26), rotation_degrees=spin, rotation_mode=LOOP),
        ),
        Mover(
            "SCALE",
            "a scale track about the tip",
            SpritePathNode(ACROSS, PathPacing.speed(22), scale=beat, scale_mode=LOOP, pivot=(8, 13)),
        ),
        Mover(
            "FRAMES",
            "an animation on a curve",
            SpritePathNode(SpritePathMove.on_curve(swoop), PathPacing.speed(28), animation=flap),
        ),
    ]


def draw_lanes(video, nodes):
    """Return a layer of striped lanes, with a dotted line along each route."""
    pixels = np.zeros((144, 160), np.uint8)
    for lane, node in enumerate(nodes):
        pixels[lane * LANE + 1 : (lane + 1) * LANE + 1] = 1 + lane % 2
        pen = bios.SpritePath([SpritePathNode(node.move, PathPacing.speed(120))], (LEFT, 0))
        while not pen.finished:
            pixels[bios.lround(pen.position.y) + lane * LANE + 10, bios.lround(pen.position.x) + 8] = 3
            pen.advance(bios.PlaybackMode.single(), 2)
    palette = video.upload_palette(["#101020", "#202848", "#283058", "#6878b0"])
    return bios.TileLayer("lanes", np.arange(18 * 20).reshape(18, 20), video.upload_atlas(pixels), palette)


def main(console):
    video = bios.Video(console)
    art = video.load("movers.png", frame_size=(16, 16))
    labels, captions, nodes = zip(*movers(art), strict=True)
    lanes = draw_lanes(video, nodes)
    paths = [bios.SpritePath([node], (LEFT, 0)) for node in nodes]
    sprites = [art.sprite(label.lower(), lane) for lane, label in enumerate(labels)]
    # Each lane has a layer that is scrolled down to it, so every route can be written around y = 0.
    layers = [
        bios.SpriteLayer(label, [sprite], z=1 + lane, scroll=(0, -2 - lane * LANE))
        for lane, (label, sprite) in enumerate(zip(labels, sprites, strict=True))
    ]
    chosen = 0
    while True:
        pressed = console.pad.pressed
        chosen = (chosen + (Button.DOWN in pressed) - (Button.UP in pressed)) % len(paths)
        for label, path, sprite in zip(labels, paths, sprites, strict=True):
            if Button.A in pressed:
                path.playing = not path.playing
            path.advance()
            if Button.B in pressed:
                path.restart()
            if sprite.x - path.position.x > LONGEST_STEP:
                # Without a new key, interpolation would slide the sprite back to the start.
                sprite.key = f"{label.lower()} {console.steps}"
            path.apply_to(sprite)

        texts = [
            bios.Text(label, 4, lane * LANE + 7, "#f8d848" if lane == chosen else "#a8b8e0")
            for lane, label in enumerate(labels)
        ]
        caption = f"▼ {captions[chosen]}" if paths[0].playing else "paused: A plays, B restarts"
        texts.append(bios.Text(caption, 4, 132, "#f8f8f8"))
        video.submit(bios.Frame([lanes, *layers, *texts]))
        yield
