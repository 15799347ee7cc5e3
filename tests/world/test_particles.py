import numpy as np
import pytest
from PIL import Image

import bios
from vconsole import GENESIS, Console


@pytest.fixture
def video():
    return bios.Video(Console(GENESIS, expanded=True))


@pytest.fixture
def art(video, tmp_path):
    """Four frames: a red, a green, a blue and a white square."""
    colors = np.array([[(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]], np.uint8)
    Image.fromarray(colors.repeat(8, 0).repeat(8, 1)).save(tmp_path / "squares.png")
    return video.load(tmp_path / "squares.png", (8, 8))


def show(video, particles):
    video.submit(bios.Frame([bios.SpriteLayer("layer", [particles])]))
    video.console.step()
    return video.console.screen


def test_a_particle_is_drawn_about_its_centre_and_flies_clockwise_from_the_right(video, art):
    particles = bios.Particles("p", 10, art)
    assert not show(video, particles).any()
    particles.emit((50, 60), 90, 3, frame=1)
    particles.advance()
    rows, columns = np.nonzero(show(video, particles)[..., 1])
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (46, 53, 59, 66)


def test_arguments_broadcast_and_a_full_pool_leaves_the_rest_out(art):
    particles = bios.Particles("p", 8, art)
    assert len(particles.emit((0, 0), [0, 90, 180], [[1], [2]])) == 6
    assert particles.vx[:6].round().tolist() == [1, 0, -1, 2, 0, -2]
    assert particles.emit(([1, 2, 3], 0)).tolist() == [6, 7]
    assert len(particles.emit((0, 0))) == len(particles.emit(([], []))) == 0


def test_it_dies_only_when_wholly_outside(art):
    particles = bios.Particles("p", 4, art, within=(10, 10, 20, 20))
    particles.emit((20, 20), [0, 90, 180, 270], 1)
    for _ in range(13):
        particles.advance()
    assert len(particles.alive) == 4
    particles.advance()
    assert len(particles.alive) == 0


def test_an_animation_is_spread_over_the_life(video, art):
    particles = bios.Particles("p", 1, art, animate=3)
    particles.emit((4, 4), life=6)
    seen = []
    for _ in range(7):
        seen.append(show(video, particles)[4, 4].tolist())
        particles.advance()
    assert seen == [[255, 0, 0]] * 2 + [[0, 255, 0]] * 2 + [[0, 0, 255]] * 2 + [[0, 0, 0]]


def test_a_reused_element_starts_afresh_and_is_not_eased(video, art):
    particles = bios.Particles("p", 1, art)
    first = particles.emit((20, 20))
    particles.alpha[first], particles.vx = 0.5, 7
    show(video, particles)
    particles.remove(first)
    particles.remove([])
    particles.emit((200, 20))
    particles.advance()
    assert show(video, particles)[20, 200].tolist() == [255, 0, 0]
    assert (video.console.render(0.5) == video.console.screen).all()


def test_near_finds_only_the_living(art):
    particles = bios.Particles("p", 4, art)
    particles.emit(([13, 13.1, 10, 10], [14, 14, 10, 11]))
    particles.remove(2)
    assert particles.near((10, 10), 5).tolist() == [0, 3]


@pytest.mark.parametrize("seed", range(8))
def test_touching_agrees_with_contains_under_any_transform(video, art, seed):
    rng = np.random.default_rng(seed)
    atlas = video.upload_atlas(rng.integers(0, 2, (16, 24)), bios.TransparentIndices.GAME_BOY)
    sprite = bios.Sprite("s", 40, 40, size=(24, 16), atlas=atlas, pivot=(3, 8), flip_x=bool(seed % 2))
    if seed > 1:
        sprite.transform = bios.Transform.scale(1.5, 0.8).then(bios.Transform.rotation(rng.uniform(0, 360)))
    particles = bios.Particles("p", 900, art)
    born = particles.emit(rng.integers(20, 160, (2, 900)) / 2)
    mask = sprite.mask(bios.Space.LAYER)
    expected = [index for index in born if mask.contains(particles.centers(index))]
    assert expected and particles.touching(mask).tolist() == expected
    before = sprite.freeze_mask(bios.Space.LAYER)
    sprite.x += 9
    assert set(particles.touching(before, mask)) == {*expected, *particles.touching(mask)} != set(expected)
    sprite.transform = bios.Transform.scale(0)
    assert not mask.contains_each(*particles.centers(born)).any()


def test_slips_are_named_and_change_nothing(art):
    particles = bios.Particles("p", 4, art, animate=2)
    with pytest.raises(IndexError, match="frame must be 0 to 2"):
        particles.emit((0, 0), frame=[0, 3])
    with pytest.raises(ValueError, match="not finite"):
        particles.emit((0, float("nan")))
    with pytest.raises(ValueError, match="life must be more than 0"):
        particles.emit((0, 0), life=0)
    with pytest.raises(TypeError, match="takes a mask"):
        particles.touching(art.sprite("s"))
    with pytest.raises(ValueError, match="animate must be 1 to 4"):
        bios.Particles("p", 4, art, animate=5)
    assert len(particles.alive) == 0


def test_text_over_an_expanded_scene_leaves_vram_alone(video, art):
    ground = art.layer("ground")
    for score in (1, 2):
        before = video.console.vram[:]
        video.submit(bios.Frame([ground, bios.Text(score, 40, 40)]))
        video.console.step()
    assert bytes(video.console.vram[:]) == bytes(before) and video.console.screen[40:48, 40:48].any()
