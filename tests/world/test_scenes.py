import numpy as np
import pytest

from bios import Frame, Scene, SceneStack, Sprite, SpriteLayer, Text
from vconsole import GBC, Console


class Logged(Scene):
    backdrop = (200, 200, 200)

    def __init__(self, name, log):
        self.name, self.log = name, log

    def prepare(self):
        self.log.append(f"prepare {self.name}")

    def update(self):
        self.log.append(f"update {self.name}")

    def resume(self):
        self.log.append(f"resume {self.name}")

    def finish(self):
        self.log.append(f"finish {self.name}")


def start(scene, **options):
    console = Console(GBC, expanded=True)
    stack = SceneStack(console)
    loop = stack.run(scene, **options)

    def step():
        next(loop)
        console.step()
        return console.screen

    return stack, step


def square(scene, key, color, x):
    atlas = scene.video.upload_atlas(np.zeros((8, 8), int))
    return Sprite(key, x, 0, atlas=atlas, palette=scene.video.upload_palette([color]))


def test_the_stack_calls_its_scenes_in_order_and_ends_when_empty():
    log = []
    stack, step = start(Logged("a", log))
    step(), step()
    stack.push(Logged("b", log))
    step(), step()
    stack.replace(Logged("c", log))
    step()
    stack.pop()
    step(), step()
    stack.pop()
    with pytest.raises(StopIteration):
        step()
    assert ", ".join(log) == (
        "prepare a, update a, prepare b, update b, finish b, prepare c, finish c, resume a, "
        "update a, finish a"
    )


@pytest.mark.parametrize(("through", "extreme"), [("black", 0), ("white", 255)])
def test_a_fade_hides_the_change_and_updates_nothing(through, extreme):
    log = []
    stack, step = start(Logged("a", log))
    step()
    second = Logged("b", log)
    second.backdrop = (100, 100, 100)
    stack.replace(second, fade=4, through=through)
    levels = [int(step()[70, 80, 0]) for _ in range(9)]
    expected = [*np.linspace(200, extreme, 5)[1:], *np.linspace(extreme, 100, 5)]
    assert levels == pytest.approx(expected, abs=2) and levels[-1] == 100
    assert log == ["prepare a", "finish a", "prepare b"]


def test_the_first_scene_can_fade_in():
    _, step = start(Logged("a", []), fade=2)
    assert [step()[0, 0, 0] for _ in range(4)] == pytest.approx([0, 100, 200, 200], abs=1)


def test_objects_are_prepared_updated_and_drawn_through_the_camera():
    class Walker:
        def prepare(self, scene):
            self.sprite = square(scene, "walker", (255, 0, 0), 100)

        def update(self, scene):
            self.sprite.x += 8

        def render(self, scene):
            yield self.sprite
            yield Text("█", 0, 20)

    class Field(Scene):
        def prepare(self):
            self.camera.x = 100
            self.add(Walker())
            self.add(square(self, "rock", (0, 255, 0), 130))

    _, step = start(Field())
    step()
    screen = step()
    assert screen[0, [7, 8, 30]].tolist() == [[0, 0, 0], [255, 0, 0], [0, 255, 0]]
    assert tuple(screen[20, 0]) == (255, 255, 255)


def test_an_object_removed_during_an_update_is_not_updated():
    updated = []

    class Thing:
        def update(self, scene):
            updated.append(self)
            scene.remove(things[0])
            scene.remove(things[1])

    scene, things = Scene(), [Thing(), Thing(), Thing()]
    scene.objects += things
    scene.update()
    assert updated == [things[0], things[2]] and scene.objects == [things[2]]


def test_an_overlay_is_drawn_above_the_frozen_scene():
    class Game(Scene):
        def render(self):
            sprites = [square(self, "a", (255, 0, 0), 0)]
            return Frame([SpriteLayer("actors", sprites, z=50)], (0, 0, 255))

    class Pause(Scene):
        overlay = True

        def prepare(self):
            self.add(square(self, "b", (0, 255, 0), 4))

    stack, step = start(Game())
    step()
    stack.push(Pause())
    assert step()[0, [0, 4, 20]].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255]]


def test_slips_are_explained():
    stack, step = start(Scene())
    step()
    with pytest.raises(TypeError, match=r"write Scene\(\)"):
        stack.push(Scene)
    with pytest.raises(ValueError, match="whole number of frames"):
        stack.pop(fade=True)
    stack.scenes[0].add("SCORE")
    with pytest.raises(TypeError, match="cannot draw a str"):
        step()


def test_the_running_stack_can_be_found_from_outside():
    console, scene = Console(), Scene()
    with pytest.raises(LookupError, match="step it first"):
        SceneStack.of(console)
    next(SceneStack(console).run(scene))
    assert SceneStack.of(console).scenes == (scene,)
