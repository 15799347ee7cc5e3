import copy
import dataclasses

import numpy as np
import pytest
from PIL import Image

import bios
from bios.assets.art import ArtOptions, load_art
from bios.assets.map_loading import MapOptions, load_level
from bios.scene.layers import TileLayerFields
from bios.scene.sprite import SpriteFields
from bios.scene.text.text import TextStyle
from tests.support.drawing import Studio, painted
from vconsole import GBC, GENESIS, NES, SNES

COLORS = np.array([(0, 0, 0, 0), (255, 0, 0, 255), (255, 255, 255, 255), (0, 0, 255, 255)], np.uint8)


@pytest.fixture(params=[GBC, NES, SNES, GENESIS], ids=str)
def studio(request):
    return Studio(request.param, expanded=False)


def noisy_art(studio, folder, size):
    width, height = size
    Image.fromarray(COLORS[np.random.default_rng(0).integers(0, 4, (height, 3 * width))]).save(
        folder / "a.png"
    )
    return studio.video.load(folder / "a.png", size)


def test_a_hidden_sprite_takes_no_entry(studio):
    crowd = [studio.block(f"s{n}", "#ffffff", visible=False) for n in range(200)]
    crowd[7].visible = True
    assert painted(studio.show(crowd)) == (0, 0, 8, 8)


def test_an_angle_turns_about_the_middle_or_the_pivot(studio):
    plank = studio.block("plank", "#ffffff", 40, 40, (24, 8), angle=90)
    assert painted(studio.show([plank])) == plank.mask(bios.Space.LAYER).bounds() == (48, 32, 8, 24)
    assert plank.center(bios.Space.LAYER) == (52, 44)
    plank.pivot = (4, 4)
    assert painted(studio.show([plank])) == (40, 40, 8, 24)
    plank.transform = bios.Transform.scale(2, 1)
    assert painted(studio.show([plank])) == (36, 40, 16, 24)
    plank.angle = float("nan")
    with pytest.raises(ValueError, match="sprite 'plank': angle must be a finite number"):
        studio.show([plank])


def test_a_frame_can_be_assigned(studio, tmp_path):
    art = noisy_art(studio, tmp_path, (16, 16))
    sprite = copy.deepcopy(art.sprite("a", x=5))
    sprite.frame += 2
    assert sprite.frame == 2 and (studio.show([sprite]) == studio.show([art.sprite("b", 2, x=5)])).all()
    sprite.palette = flash = studio.video.upload_palette(["#ffffff"] * 4)
    sprite.frame = 1
    assert sprite.palette is flash
    with pytest.raises(IndexError, match="frames 0 to 2, not 3"):
        sprite.frame = 3
    with pytest.raises(AttributeError, match="make it with art.sprite"):
        bios.Sprite("bare").frame = 1


def test_lines_keep_sprites_off_a_status_bar(studio):
    layer = bios.SpriteLayer("actors", [studio.block("hero", "#ffffff", 8, 10, (8, 16))], lines=(16, 143))
    assert painted(studio.show(layer)) == (8, 16, 8, 10)
    layer.lines = None
    assert painted(studio.show(layer)) == (8, 10, 8, 16)


@pytest.mark.parametrize("kind", [list, np.array])
@pytest.mark.parametrize("size", [(8, 8), (16, 16), (24, 8), (12, 10)])
def test_a_tilemap_shows_its_frames_and_follows_edits(studio, tmp_path, size, kind):
    art = noisy_art(studio, tmp_path, size)
    rows = kind([[0, 1, 2], [2, -1, 0], [1, 1, 1]])
    layer = art.tilemap(rows, scroll=(-3, -5))
    reference = Studio(studio.console.profile, expanded=False)
    same_art = noisy_art(reference, tmp_path, size)
    for edit in (1, -1):
        rows[0][2] = edit
        sprites = [
            same_art.sprite(f"{x},{y}", int(frame), x=3 + x * size[0], y=5 + y * size[1])
            for y, row in enumerate(rows)
            for x, frame in enumerate(row)
            if frame >= 0
        ]
        expected = np.max([reference.show(sprites[start::2]) for start in (0, 1)], axis=0)
        assert (studio.show(layer) == expected).all()
    rows[1][1] = 3
    with pytest.raises(ValueError, match="frames 0 to 2, not 3"):
        studio.show(layer)


def test_a_large_tilemap_streams(studio, tmp_path):
    art = noisy_art(studio, tmp_path, (16, 16))
    rows = np.random.default_rng(1).integers(0, 3, (300, 300))
    far = studio.show(art.tilemap(rows, scroll=(16 * 200 + 3, 16 * 100)))
    assert (far == studio.show(art.tilemap(rows[100:115, 200:221].tolist(), "near", scroll=(3, 0)))).all()
    assert not studio.show(art.tilemap(rows, scroll=(-999, 0))).any()


def test_frame_numbers_in_a_plain_layer_get_a_warning(tmp_path, capsys):
    studio = Studio()
    art = noisy_art(studio, tmp_path, (16, 16))
    studio.show(bios.TileLayer("quarters", [[0, 1], [6, 7]], art.atlas, art.palette))
    studio.show(art.layer("picture"))
    assert not capsys.readouterr().err
    for key in ("one", "two"):
        studio.show(bios.TileLayer(key, [[0, 1], [2, 0]], art.atlas, art.palette))
    assert capsys.readouterr().err.count("use art.tilemap(rows)") == 1


@pytest.mark.parametrize(
    ("keywords", "owner", "others"),
    [
        (SpriteFields, bios.Sprite, {"key", "art"}),
        (TileLayerFields, bios.TileLayer, {"key", "tiles", "z", "frame_table"}),
        (TextStyle, bios.Text, {"text", "x", "y", "reveal"}),
    ],
)
def test_the_spelt_out_keywords_are_the_classes_own(keywords, owner, others):
    assert {*keywords.__annotations__, *others} == {one.name for one in dataclasses.fields(owner) if one.init}


@pytest.mark.parametrize(("keywords", "function"), [(ArtOptions, load_art), (MapOptions, load_level)])
def test_the_spelt_out_options_are_the_loaders_own(keywords, function):
    assert keywords.__annotations__.keys() == function.__kwdefaults__.keys()
