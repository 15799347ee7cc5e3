import random
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import bios
from tests.support.drawing import Studio, painted
from tools.pictures.interface import sampler
from vconsole import GBC, GENESIS, NES, SNES, Button, Console
from vconsole.testing import assert_picture, hold, play, tap, wait

PROFILES = [GBC, NES, SNES, GENESIS]
RED, BLUE, WHITE = "#ff0000", "#0000ff", "#ffffff"
GOLDEN = Path(__file__).parents[1] / "golden" / "interface"


@pytest.fixture(params=[*PROFILES, None], ids=str)
def studio(request):
    return Studio(request.param or GBC, expanded=request.param is None)


def area_of(studio, screen, color):
    """Where the screen shows a colour, as the profile reduces it."""
    other = Studio(studio.console.profile, studio.console.profile.expanded)
    return (screen == other.show(backdrop=color)[0, 0]).all(axis=2)


def running(main):
    console = Console(GBC)
    steps = main(console)
    console.insert(SimpleNamespace(activate=lambda: None, resume=steps.__next__, explain=lambda error: error))
    return console


@pytest.mark.parametrize("profile", PROFILES, ids=lambda profile: profile.name)
def test_a_status_bar_and_a_question(profile):
    assert_picture(sampler(profile), GOLDEN / f"{profile.name}.png")


def test_a_box_covers_just_its_rectangle(studio):
    screen = studio.show(bios.Box(11, 13, 101, 21, BLUE, border=WHITE), bios.Box(5, 60, 90, 1, RED))
    assert area_of(studio, screen, BLUE).sum() == 99 * 19
    assert painted(area_of(studio, screen, WHITE)[..., None]) == (11, 13, 101, 21)
    assert painted(area_of(studio, screen, RED)[..., None]) == (5, 60, 90, 1)


@pytest.mark.parametrize(("value", "columns"), [(-1, 0), (0.001, 1), (0.5, 20), (0.999, 39), (7, 40)])
def test_a_bar_leaves_its_label_alone(studio, value, columns):
    label = bios.Text("HP", 4, 4)
    letters = area_of(studio, studio.show(label), WHITE)
    scenery = studio.wall("ground", "#00ff00")
    screen = studio.show(scenery, label, bios.Bar(24, 5, 40, 6, value, RED, background=BLUE))
    assert (area_of(studio, screen, WHITE) == letters).all()
    assert area_of(studio, screen, RED).sum() == 6 * columns
    assert area_of(studio, screen, BLUE).sum() == 6 * (40 - columns)


@pytest.mark.parametrize("label_x", [40, 20], ids=["beside", "over"])
def test_an_icon_goes_between_a_box_and_its_label(studio, label_x):
    label = bios.Text("Key", label_x, 20)
    letters = area_of(studio, studio.show(label), WHITE)
    icons = bios.SpriteLayer("icons", [studio.block("icon", RED, 16, 16, (16, 16))], z=6)
    screen = studio.show(label, icons, bios.Box(8, 8, 120, 32, BLUE, z=5), studio.wall("ground", "#00ff00"))
    assert (area_of(studio, screen, WHITE) == letters).all()
    assert (area_of(studio, screen, RED) | letters)[16:32, 16:32].all()
    assert area_of(studio, screen, BLUE).sum() == 120 * 32 - 256 - letters[:, 32:].sum()


def test_text_with_a_z_goes_behind_a_layer(studio):
    cover = bios.SpriteLayer("cover", [studio.block("cover", RED, 0, 0, (24, 16))], z=2)
    assert not area_of(studio, studio.show(bios.Text("Hi", 4, 4, z=1), cover), WHITE).any()
    assert area_of(studio, studio.show(bios.Text("Hi", 4, 4, z=2), cover), WHITE).any()


@pytest.mark.parametrize("expanded", [False, True])
def test_translucent_text_mixes_with_the_scene_and_with_a_box(expanded):
    studio = Studio(GBC, expanded)
    blocks = [bios.Text("█", x, 0, alpha=0.5) for x in (0, 32)]
    screen = studio.show(bios.Box(32, 0, 16, 16, BLUE), *blocks, bios.Text("█", 64, alpha=0), backdrop=RED)
    assert screen[3, [2, 34, 66]] == pytest.approx(
        np.array([[255, 128, 128], [128, 128, 255], [255, 0, 0]]), abs=8
    )


def test_nine_slice_art_keeps_its_corners(studio, tmp_path):
    picture = np.full((24, 24, 3), (0, 0, 255), np.uint8)
    picture[:2] = picture[-2:] = 255
    picture[5, 5] = picture[-6, -6] = (255, 0, 0)
    Image.fromarray(picture).save(tmp_path / "frame.png")
    for frame_size in (None, (8, 8)):
        art = studio.video.load(tmp_path / "frame.png", frame_size)
        screen = studio.show(bios.Box(10, 10, 75, 37, art=art))
        assert np.argwhere(area_of(studio, screen, RED)).tolist() == [[15, 15], [41, 79]]
        assert area_of(studio, screen, WHITE).sum() == 4 * 75 and painted(screen) == (10, 10, 75, 37)


@pytest.mark.parametrize(
    ("widget", "message"),
    [
        (bios.Box(0, 0, -3, 4), "cannot be -3x4"),
        (bios.Box(0, None, 3, 4), "finite numbers"),
        (bios.Box(0, 0, 3, 4, z="top"), "z must be a finite number"),
        (bios.Bar(0, 0, 9, 4, float("nan"), RED), "from 0 to 1"),
        (bios.Text("a", alpha="half"), "from 0 to 1"),
    ],
)
def test_a_bad_widget_is_named(widget, message):
    with pytest.raises(ValueError, match=message):
        Studio().show(widget)


def test_a_stroke_of_one_pixel_is_one_thick():
    for shape in (
        bios.ShapePoints([(10, 20), (50, 20)], stroke_width=1),
        bios.ShapePoints([(20, 9), (20, 50)], 0.5),
    ):
        _, _, width, height = painted(
            Studio().show(regions=[bios.Region("line", shape, [bios.ColorFill(RED)])])
        )
        assert min(width, height) == 1


def worked(menu, console, script):
    """What `update` returns, other than None."""
    choices = []
    for buttons in script:
        console.step(buttons=buttons)
        choices.append(menu.update())
    return [choice for choice in choices if choice is not None]


@pytest.mark.parametrize(
    ("options", "script", "index"),
    [
        ({}, tap(Button.UP), 7),
        ({}, hold(Button.DOWN, 20), 2),
        ({}, hold(Button.DOWN, 200), 7),
        ({"columns": 3}, tap(Button.LEFT) + tap(Button.UP), 5),
        ({"columns": 3}, tap(Button.UP) + tap(Button.RIGHT) * 2, 6),
        ({"rows": 3}, tap(Button.RIGHT) * 2, 6),
        ({}, tap((Button(0), Button.DOWN)), 0),
        ({"players": 2}, tap((Button(0), Button.DOWN)), 1),
    ],
)
def test_the_cursor_moves(options, script, index):
    console = Console()
    menu = bios.Menu(console, "abcdefgh", **options)
    assert worked(menu, console, script + hold(Button.A, 40)) == [index]
    assert menu.index in menu.visible


def test_a_menu_scrolls_and_survives_losing_items():
    console = Console()
    moves = []
    menu = bios.Menu(console, range(20), rows=4, on_move=lambda: moves.append(menu.index))
    worked(menu, console, tap(Button.DOWN) * 5)
    assert moves == [1, 2, 3, 4, 5] and menu.visible == range(3, 7)
    assert [item.text for item in menu.view()] == ["", 3, 4, 5, "▶", 6]
    del menu.items[2:]
    assert worked(menu, console, tap(Button.START)) == [1]
    menu.items.clear()
    assert worked(menu, console, tap(Button.A)) == [] and len(menu.view()) == 1


@pytest.mark.parametrize(
    ("answer", "expected"), [(tap(Button.A), 0), (tap(Button.DOWN) + tap(Button.A), 1), (tap(Button.B), None)]
)
def test_a_question_shows_over_the_last_frame_and_then_goes(answer, expected):
    answers = []

    def main(console):
        bios.Video(console).submit(bios.Frame([bios.Text("Scene")], backdrop=RED))
        yield
        answers.append((yield from bios.Dialogue(console).ask("Take it?", ["Yes", "No"])))
        yield from bios.wait(99)

    console = play(running(main), wait(1))
    scene = console.screen
    play(console, wait(2), tap(Button.A), wait(1))
    assert not answers, "the press that finishes the typing must not answer"
    assert (console.screen[:40] == scene[:40]).all() and (console.screen != scene).any()
    play(console, answer)
    assert answers == [expected] and (console.screen == scene).all()


def test_a_question_shows_once_over_a_game_that_goes_on_submitting():
    def main(console):
        video = bios.Video(console)
        face = bios.Canvas(video, 16, 16, [RED], opaque=True).sprite("face")
        talk = bios.Dialogue(console, portrait=face)
        question = talk.ask("Well?", ["Yes"])
        while True:
            next(question, None)
            video.submit(bios.Frame([bios.Box(0, 0, 160, 144, BLUE), *talk.view()]))
            yield

    screen = play(running(main), wait(20)).screen
    assert (screen == (255, 0, 0)).all(axis=2).sum() == 256


def test_wait_and_fade_take_their_frames():
    def main(console):
        yield from bios.wait(3)
        yield from bios.fade(console, frames=4)
        yield from bios.fade(console, to="white", frames=0)
        yield from bios.fade(console, to=None, frames=2)
        yield

    console = running(main)
    seen = [play(console, wait(1)).reg.BRIGHTNESS for _ in range(9)]
    assert seen == [128, 128, 128, 96, 64, 32, 0, 191, 128]
    with pytest.raises(ValueError, match="'black' or 'white'"):
        bios.fade(console, to="red")
    with pytest.raises(ValueError, match="whole number of frames"):
        bios.wait(0.5)


def scene_running(scene):
    def main(console):
        yield from bios.SceneStack(console).run(scene)

    return running(main)


def test_an_update_that_yields_is_a_cut_scene():
    log = []

    class Stage(bios.Scene):
        def update(self):
            log.append("update")
            if Button.A in self.console.pad.pressed:
                yield from bios.wait(2)
                log.append("end")

        def during_cut_scene(self):
            log.append("alive")

        def render(self):
            return bios.Box(self.console.steps, 0, 1, 1, WHITE)

    console = play(scene_running(Stage()), wait(2), tap(Button.A))
    moved = painted(console.screen)
    play(console, wait(2))
    assert log == ["update", "update", "alive", "alive", "end", "update"]
    assert painted(console.screen)[0] == moved[0] + 2


def test_no_method_that_yields_is_dropped():
    log = []

    class Thing:
        def update(self, scene):
            log.append("thing")
            yield
            scene.stack.pop()

    class Stage(bios.Scene):
        def prepare(self):
            self.add(Thing())
            yield
            log.append("prepared")

        def finish(self):
            yield

    with pytest.raises(TypeError, match="Stage.finish cannot yield"):
        play(scene_running(Stage()), wait(9))
    assert log == ["prepared", "thing"]


def test_a_scene_that_leaves_takes_its_dialogue_along():
    class Stage(bios.Scene):
        def prepare(self):
            self.talk = bios.Dialogue(self.console)
            self.start_cut_scene(self.talk.tell("Goodbye"))

    stage = Stage()
    console = play(scene_running(stage), wait(5))
    assert console.screen.any() and stage.in_cut_scene
    stage.stack.replace(bios.Scene())
    assert not play(console, wait(2)).screen.any() and stage.talk.done


def test_an_overlays_box_covers_the_text_beneath():
    class Bag(bios.Scene):
        overlay = True

        def render(self):
            return bios.Box(0, 0, 160, 144, BLUE, z=0)

    stage = bios.Scene()
    stage.add(bios.Text("SCORE"))
    console = play(scene_running(stage), wait(1))
    stage.stack.push(Bag())
    assert (play(console, wait(2)).screen == (0, 0, 255)).all()


@pytest.mark.parametrize("profile", [SNES, None], ids=str)
def test_boxes_and_layers_always_show_in_order_of_depth(profile):
    rng = random.Random(5)
    studio = Studio(profile or GBC, expanded=profile is None)
    colors = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]
    blocks = {color: studio.block("block", color, size=(24, 16)) for color in colors}
    for _ in range(40):
        items = []
        rectangles = []
        for z in rng.sample(range(9), 2):
            x, y, color = rng.randrange(50), rng.randrange(50), rng.choice(colors)
            items.append(bios.SpriteLayer(f"layer {z}", [replace(blocks[color], key=f"s{z}", x=x, y=y)], z=z))
            rectangles.append((z, np.s_[y : y + 16, x : x + 24], color))
        for _ in range(6):
            x, y, width, height = (rng.randrange(1, 50) for _ in range(4))
            box = bios.Box(x, y, width, height, rng.choice(colors), z=rng.choice([None, *range(9)]))
            items.append(box)
            rectangles.append(
                (99 if box.z is None else box.z, np.s_[y : y + height, x : x + width], box.color)
            )
        screen = studio.show(*items)
        expected = np.zeros_like(screen)
        for _, area, color in sorted(rectangles, key=itemgetter(0)):
            expected[area] = color
        assert (screen == expected).all()
