from dataclasses import replace

import numpy as np
import pytest

from bios import Body, Camera, Frame, Minimap, Sprite, Transform, Video
from vconsole import GBC, SNES, Console


def test_it_centres_on_points_bodies_and_sprites():
    for target in ((208, 308), Body(200, 300, 16, 16), Sprite("hero", 200, 300, size=(16, 16))):
        camera = Camera(Console(GBC), smoothing=0.9)
        camera.follow(target)
        assert camera.scroll == (128, 236)
        assert camera.to_screen((208, 308)) == (80, 72) and camera.to_world((80, 72)) == (208, 308)
        assert camera.sees(target) and not camera.sees((127, 300)) and camera.sees((127, 300), margin=1)


@pytest.mark.parametrize(
    ("bounds", "low", "high"),
    [
        ((400, 300), (0, 0), (240, 156)),
        ((-50, 10, 400, 300), (-50, 10), (190, 166)),
        ((100, 144), (-30, 0), (-30, 0)),
    ],
)
def test_it_stays_in_bounds_and_centres_a_small_world(bounds, low, high):
    camera = Camera(Console(GBC), bounds)
    camera.follow((-999, -999))
    assert camera.scroll == low
    camera.follow((999, 999))
    assert camera.scroll == high


def test_dead_zone_and_smoothing():
    camera = Camera(Console(GBC), dead_zone=(40, 0), smoothing=0.5)
    camera.look_at((80, 72))
    camera.follow((100, 72))
    assert camera.scroll == (0, 0)
    camera.follow((116, 40))
    assert camera.scroll == (8, -16)


def test_a_shake_dies_away_inside_the_bounds_without_using_the_games_dice():
    console = Console(GBC)
    camera, dice = Camera(console, (400, 400)), console.rng.getstate()
    camera.shake(6, 12)
    camera.shake(1, 100)
    seen = []
    for _ in range(15):
        assert camera.scroll == camera.scroll
        seen.append(camera.scroll)
        console.step()
    assert len(set(seen)) > 5 and np.min(seen) == 0 and 3 <= np.max(seen) <= 6
    assert seen[12:] == [(0, 0)] * 3
    assert console.rng.getstate() == dice


def test_the_minimap_shows_the_commonest_kind_and_marks_the_view():
    console = Console(SNES, expanded=True)
    video = Video(console)
    cells = np.zeros((100, 100), int)
    cells[:, 50:] = cells[0, 0] = 1
    minimap = Minimap(video, cells, ["#0000ff", "#00ff00"], x=10, y=20, size=(20, 20))
    camera = Camera(console, (1280, 1120))
    camera.look_at((9999, 9999))
    video.submit(Frame([minimap.layer(camera)]))
    console.step()
    expected = np.full((22, 22, 3), 255)
    expected[1:21, 1:11], expected[1:21, 11:21] = (0, 0, 255), (0, 255, 0)
    expected[16, 16:], expected[16:, 16] = 255, 255
    assert (console.screen[20:42, 10:32] == expected).all()
    for turn in range(1, 6):
        minimap.show(np.full((3, 3), turn % 2))
        video.submit(Frame([minimap.layer()]))
        console.step(2)
        assert tuple(console.screen[25, 15]) == [(0, 0, 255), (0, 255, 0)][turn % 2]


def test_a_minimap_explains_its_limits():
    with pytest.raises(ValueError, match="room for 2 colours"):
        Minimap(Video(Console(GBC)), [[0]], ["#000000"] * 3)
    with pytest.raises(ValueError, match="one for each colour"):
        Minimap(Video(Console(GBC)), [[2]], ["#000000"] * 2)


def test_shows_is_true_while_one_pixel_of_a_sprite_is_on_screen():
    camera = Camera(Console(GBC))
    camera.x, camera.y = 100, 50
    log = Sprite("log", y=60, size=(48, 8), origin=(24, 0))
    across = [x for x in range(400) if camera.shows(replace(log, x=x))]
    down = [y for y in range(400) if camera.shows(replace(log, x=120, y=y))]
    assert (across[0], across[-1], down[0], down[-1]) == (77, 283, 43, 193)
    assert camera.shows(replace(log, x=76.5)) and not camera.shows(replace(log, x=76.4))
    assert camera.shows(replace(log, x=30, transform=Transform.scale(2)))
    assert not camera.shows(replace(log, x=28, transform=Transform.scale(2)))


@pytest.mark.parametrize(("shows", "layer_every"), [(1, 1), (3, 1), (1, 7), (1, 1000)])
def test_a_minimap_that_keeps_changing_frees_its_old_pictures(shows, layer_every):
    console = Console(SNES)
    video = Video(console)
    seen = np.zeros((16, 16), int)
    minimap = Minimap(video, seen, ["#000000", "#00ff00"], size=(16, 16))
    for step in range(60):
        for _ in range(shows):
            seen.flat[seen.sum()] = 1
            minimap.show(seen)
        if step % layer_every == 0:
            video.submit(Frame([minimap.layer()]))
            submitted = seen.sum()
        console.step()
        assert (console.screen == (0, 255, 0)).all(axis=2).sum() == submitted
    assert len(console.atlases) < 6
