"""A guard on his rounds, a sentinel at the gate, and four ducks under the four playback modes.

The pad walks the cat. A and B send the guard after it: after A he patrols on from where he got to, after B he
is back where he was. Presses nest. Select ends the top detour, and Start restarts everyone.
"""

import bios
from bios import FacingPolicy, PathPacing, PlaybackMode, ResumePolicy, SpritePathMove, SpritePathNode, Vec2
from vconsole import Button

TITLE = "Patrol"

CORNERS = [(92, 30), (92, 54), (28, 54), (28, 30)]
POST = (120, 18)
LONGEST_DASH = 28
MAX_DETOURS = 5
POLICIES = {Button.A: ResumePolicy.CONTINUE, Button.B: ResumePolicy.RETURN}
MODES = {
    "LOOP": PlaybackMode.loop_indefinitely(),
    "ONCE": PlaybackMode.single(),
    "TWICE": PlaybackMode.loop_n_times(2),
    "4 SEC": PlaybackMode.play_for_duration(4),
}


def walk(to, speed, animation, label=""):
    move = SpritePathMove.to(to)
    pacing = PathPacing.speed(speed)
    return SpritePathNode(move, pacing, label=label, facing=FacingPolicy.FLIP_X, animation=animation)


def stand(seconds, animation, label):
    return SpritePathNode(SpritePathMove.stay(), PathPacing.eased(seconds), label=label, animation=animation)


def in_yard(point):
    return Vec2(min(max(point[0], 0), 144), min(max(point[1], 14), 72))


class Guard:
    def __init__(self, art):
        march = art.animation([1, 2], 0.18)
        self.run = art.animation([1, 2], 0.08)
        self.rest = art.animation([0])
        nodes = [walk(corner, 30, march, "march") for corner in CORNERS]
        nodes.insert(2, stand(1.5, self.rest, "wait"))
        self.path = bios.SpritePath(nodes, CORNERS[-1])
        self.sprite = art.sprite("guard")
        self.detours = []  # The status line shows the button that started each detour.

    def chase(self, button, target):
        if self.path.interrupt_depth < MAX_DETOURS:
            gap = target - self.path.position
            spot = self.path.position + gap * (LONGEST_DASH / max(gap.length, LONGEST_DASH))
            detour = [walk(spot, 50, self.run, "chase"), stand(0.8, self.rest, "search")]
            self.path.interrupt(detour, resume=POLICIES[button])
            self.detours.append(button.name)

    def update(self, pressed, target):
        for button in POLICIES:
            if button in pressed:
                self.chase(button, target)
        if Button.SELECT in pressed:
            self.path.pop_interrupt()
        self.path.advance()
        # CONTINUE shifts the whole round, which may take it through a wall. A restart clears the shift.
        if (in_yard(self.path.position) - self.path.position).length > 1:
            self.path.restart()
        del self.detours[self.path.interrupt_depth :]
        self.path.apply_to(self.sprite)


class Sentinel:
    def __init__(self, art):
        self.march = art.animation([4, 5], 0.14)
        # At speed 0 he never arrives, so he stands still and faces along the move.
        post = walk((0, POST[1]), 0, art.animation([3, 3, 3, 5], 0.3), "post")
        self.path = bios.SpritePath([walk(POST, 20, self.march), post], (144, POST[1]))
        self.sprite = art.sprite("sentinel", 3)

    def update(self, target):
        on_duty = self.path.current_node.label == "post"
        if on_duty and (target - self.path.position).length < 30:
            step = (target + POST) / 2
            self.path.interrupt([walk(step, 45, self.march, "chase"), walk(POST, 20, self.march)])
        self.path.advance()
        self.path.apply_to(self.sprite)


def duck(art, number):
    left = 40 * number + 1
    paddle = art.animation([10, 11], 0.15)
    nodes = [walk((left + 22, 99), 16, paddle), walk((left, 99), 16, paddle)]
    return bios.SpritePath(nodes, (left, 99)), art.sprite(f"duck {number}", 10)


def bubbles(art, *watchers):
    for watcher in watchers:
        frame = {"chase": 6, "search": 7}.get(watcher.path.current_node.label)
        if frame is not None:
            sprite = watcher.sprite
            yield art.sprite(f"{sprite.key} bubble", frame, x=sprite.x, y=sprite.y - 16, z=200)


def main(console):
    video = bios.Video(console)
    art = video.load("cast.png", frame_size=(16, 16))
    yard = video.load("yard.png").layer("yard")
    guard = Guard(art)
    sentinel = Sentinel(art)
    cat = art.sprite("cat", 8, x=52, y=42)
    cat_walk = bios.AnimationPlayer(art.animation([8, 9], 0.12))
    ducks = [duck(art, number) for number in range(len(MODES))]
    while True:
        pad = console.pad
        if Button.START in pad.pressed:
            for path in (guard.path, sentinel.path, *(path for path, _ in ducks)):
                path.restart()
        cat.x, cat.y = target = in_yard((cat.x + pad.dx, cat.y + pad.dy))
        cat.flip_x = pad.dx < 0 if pad.dx else cat.flip_x
        cat_walk.advance(delta_ticks=1 if pad.dx or pad.dy else 0)
        cat_walk.apply_to(cat)
        guard.update(pad.pressed, target)
        sentinel.update(target)

        status = " ▶ ".join(["ROUND", *guard.detours]) + f": {guard.path.current_node.label}"
        texts = [bios.Text(status, 3, 2, "#f8f8f8", outline="#181828")]
        for number, (name, mode) in enumerate(MODES.items()):
            path, sprite = ducks[number]
            path.advance(mode)
            path.apply_to(sprite)
            color = "#7880a0" if path.finished else "#f8d848"
            texts.append(bios.Text(name, 40 * number + 20, 123, color, align="center"))
        texts.append(bios.Text("Chase: A continues, B returns", 80, 135, "#f8f8f8", align="center"))

        figures = [guard.sprite, sentinel.sprite, cat, *(sprite for _, sprite in ducks)]
        for sprite in figures:
            sprite.z = sprite.y
        figures += bubbles(art, guard, sentinel)
        video.submit(bios.Frame([yard, bios.SpriteLayer("cast", figures, z=1), *texts]))
        yield
