"""Frames that are not whole tiles look and behave like those that are."""

import itertools

import numpy as np
import pytest

import bios
from bios import Space
from tests.support.assets import as_shown, distinct_colors, new_video, show, speckled
from tools.asset_samples import write_png
from vconsole import GBC, SNES

COLORS = distinct_colors(SNES, 16)
PAGE = speckled(COLORS, 30, 37)
ORIENTATIONS = list(itertools.product(bios.Rotation, (False, True), (False, True)))


@pytest.fixture
def page(tmp_path):
    return write_png(tmp_path / "page.png", PAGE)


def assert_shows(video, sprites, pixels, x=20, y=10):
    screen = show(video, [bios.SpriteLayer("s", sprites)])
    expected = np.zeros_like(screen)
    expected[y : y + pixels.shape[0], x : x + pixels.shape[1]] = as_shown(pixels)
    assert np.array_equal(screen, expected)


def oriented(pixels, turn, flip_x, flip_y):
    return np.rot90(pixels, -turn)[:: -1 if flip_y else 1, :: -1 if flip_x else 1]


@pytest.mark.parametrize("expanded", [False, True])
def test_a_frame_turns_and_mirrors_in_place(page, expanded):
    video = new_video(SNES, expanded)
    art = video.load(page, (12, 15))
    for turn, flip_x, flip_y in ORIENTATIONS:
        pixels = oriented(PAGE[15:, 12:24], turn, flip_x, flip_y)
        size = pixels.shape[1::-1]
        sprite = art.sprite("a", 4, x=20, y=10, size=size, rotation=turn, flip_x=flip_x, flip_y=flip_y)
        assert_shows(video, [sprite], pixels)
        assert sprite.mask(Space.LAYER).bounds() == (20, 10, *size)
        assert sprite.center(Space.QUAD) == (size[0] / 2, size[1] / 2)


def test_a_sprite_smaller_than_its_art_shows_none_of_the_rest(page):
    video = new_video(SNES)
    assert_shows(video, [video.load(page).sprite("a", x=20, y=10, size=(5, 3))], PAGE[:3, :5])


def test_sprites_of_one_size_each_keep_their_own_frame(page):
    video = new_video(SNES)
    art = video.load(page, (12, 15))
    row = [art.sprite(str(frame), frame, x=44 - 12 * frame, y=10, flip_x=True) for frame in range(3)]
    assert_shows(video, row, PAGE[:15, 35::-1])


def test_a_mirrored_frame_turns_about_its_pivot(page):
    video = new_video(SNES)
    half_turn = bios.Transform.rotation(180)
    sprite = video.load(page, (12, 15)).sprite("a", x=20, y=10, flip_x=True, transform=half_turn)
    sprite.pivot = sprite.center(Space.QUAD)
    assert_shows(video, [sprite], PAGE[14::-1, :12])


@pytest.mark.parametrize(("flip_x", "angle"), [(False, 0), (True, 0), (False, 180), (True, 180)])
def test_a_batch_mirrors_and_turns_in_place(page, flip_x, angle):
    video = new_video(SNES)
    art = video.load(page, (12, 15))
    batch = bios.SpriteBatch("b", 1, atlas=art.atlas, palette=art.palette, size=art.size)
    batch.x, batch.y, batch.tile, batch.flip_x, batch.angle = 20, 10, art.frames[1].tile, flip_x, angle
    assert_shows(video, [batch], oriented(PAGE[:15, 12:24], angle // 90, flip_x, False))


def test_a_frame_of_several_palettes_mirrors_in_place(tmp_path):
    colors = distinct_colors(GBC, 6)
    pixels = np.hstack([speckled(colors[:3], 11, 8), speckled(colors[3:], 11, 5)])
    video = new_video(GBC)
    art = video.load(write_png(tmp_path / "a.png", pixels))
    assert_shows(video, art.sprites("a", x=20, y=10, flip_x=True, flip_y=True), pixels[::-1, ::-1])


def test_a_canvas_of_any_size_mirrors_in_place_and_follows_its_drawing():
    video = new_video(SNES)
    canvas = bios.Canvas(video, 11, 5, COLORS.tolist(), opaque=True)
    sprite = canvas.sprite("c", x=20, y=10, flip_x=True)
    for color in range(1, 6):
        canvas.pixel(color, 2, color)
        assert_shows(video, [sprite], COLORS[canvas.pixels][:, ::-1])
    assert len(video.console.atlases) <= 2


@pytest.mark.parametrize("frame_size", [None, (12, 15), (8, 8), (16, 10)])
@pytest.mark.parametrize(
    "rect", [(17, 0, 15, 16), (0, 0, 12, 15), (12, 15, 12, 15), (8, 8, 16, 8), (3, 5, 1, 1)]
)
def test_an_animation_file_names_any_rectangle_of_the_picture(page, frame_size, rect):
    video = new_video(SNES, expanded=True)
    art = video.load(page, frame_size)
    x, y, width, height = rect
    sprite = art.sprite("a", x=20, y=10)
    bios.SheetPlayer(bios.SheetAnimation(10, [rect]), art.atlas, 37).apply_to(sprite)
    assert_shows(video, [sprite], PAGE[y : y + height, x : x + width])
    sprite.flip_x = True
    assert_shows(video, [sprite], PAGE[y : y + height, x : x + width][:, ::-1])


def test_a_clip_may_measure_the_picture_or_the_atlas(page):
    art = new_video(SNES).load(page, (12, 15))
    expected = [(art.atlas, frame.tile, (12, 15)) for frame in art.frames[2:5]]
    for sheet_size in (37, 30), (art.atlas.width, art.atlas.height):
        clip = bios.ClipSheet(sheet_size, art.size).clip(1, 3, 3, atlas=art.atlas)
        assert [(frame.atlas, frame.tile, frame.size) for frame in clip] == expected
    assert [slot.tile for slot in art.atlas.slice(art.size)] == [frame.tile for frame in art.frames]


def test_crops_are_made_once_and_leave_with_their_atlas(page):
    video = new_video(SNES)
    art = video.load(page)
    sprite = art.sprite("a", flip_x=True)
    for _ in range(3):
        bios.SheetPlayer(bios.SheetAnimation(10, [(1, 1, 9, 9)]), art.atlas, 37).apply_to(sprite)
        show(video, [bios.SpriteLayer("s", [sprite])])
    assert len(video.console.atlases) == 3
    video.release_atlas(art.atlas)
    assert len(video.console.atlases) == 0
    with pytest.raises(ValueError, match="released"):
        show(video, [bios.SpriteLayer("s", [sprite])])


def test_a_region_stays_on_the_same_part_of_a_mirrored_sprite(page):
    video = new_video(SNES, expanded=True)
    corner = bios.Region("corner", bios.ShapePoints.rectangle((0, 0), 4, 3), [bios.ColorFill("#ffffff")])
    sprite = video.load(page, (12, 15)).sprite("a", x=20, y=10, flip_x=True, flip_y=True, regions=[corner])
    pixels = PAGE[14::-1, 11::-1].copy()
    pixels[:3, :4] = 255
    assert_shows(video, [sprite], pixels)
