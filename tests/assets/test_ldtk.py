"""LDtk projects: their pictures, IntGrid values, entities and worlds."""

import json

import numpy as np
import pytest
from PIL import Image

import bios
from tests.support.assets import as_shown, distinct_colors, new_video, panorama, show, speckled
from tools import ldtk_samples as ldtk
from tools.asset_samples import write_png
from tools.ldtk_samples import entity, field, int_grid, layer, tile
from vconsole.hardware import PROFILES, SNES

COLORS = distinct_colors(SNES, 8)
SHEET = speckled(COLORS, 16, 32)


@pytest.fixture
def load(tmp_path):
    write_png(tmp_path / "t.png", SHEET)

    def load(*layers, defs=None, video=None, size=(24, 16), **more):
        defs = {"tilesets": [ldtk.tileset("t.png", (32, 16))]} | (defs or {})
        path = ldtk.write_project(tmp_path / "w.ldtk", [ldtk.level("Room", size, layers, **more)], defs)
        return (video or new_video(SNES)).load_map(path)

    return load


@pytest.mark.parametrize("seed", range(8))
def test_random_levels_against_pillow(tmp_path, seed):
    """The tiles are stacked, flipped and off the grid, on layers whose grids and offsets differ."""
    rng = np.random.default_rng(seed)
    profile = list(PROFILES.values())[seed % 4]
    side, padding, spacing = int(rng.choice([8, 12, 16])), int(rng.integers(3)), int(rng.integers(3))
    starts = [padding + n * (side + spacing) for n in range(4)]
    sheet = speckled(
        [*distinct_colors(profile, 3), (0, 0, 0, 0)], side + 2 * padding, starts[-1] + side + padding
    )
    write_png(tmp_path / "t.png", sheet)
    size = 61, 47
    expected = Image.new("RGBA", size)
    layers = []
    for number in range(3):
        columns, rows = -(-size[0] // side), -(-size[1] // side)
        canvas = Image.new("RGBA", (columns * side, rows * side))
        tiles = []
        for _ in range(12):
            x, y = (rng.integers(0, (columns, rows)) * side + rng.choice([0, 0, -5, 3], 2)).tolist()
            source, flips = int(rng.choice(starts)), int(rng.integers(4))
            tiles.append(tile(x, y, source, padding, f=flips))
            pixels = sheet[padding : padding + side, source : source + side]
            pixels = Image.fromarray(pixels[:: -1 if flips & 2 else 1, :: -1 if flips & 1 else 1].copy())
            canvas.paste(pixels, (x, y), pixels)
        dx, dy = rng.integers(-4, 5, 2).tolist()
        expected.paste(canvas, (dx, dy), canvas)
        kind, key = ("AutoLayer", "autoLayerTiles") if number else ("Tiles", "gridTiles")
        more = {key: tiles, "__pxTotalOffsetX": dx, "__pxTotalOffsetY": dy}
        layers.insert(0, layer(f"L{number}", kind, (columns, rows), side, **more))
    layers.insert(0, layer("Hidden", "Tiles", (1, 1), 64, gridTiles=tiles, visible=False))
    defs = {"tilesets": [ldtk.tileset("t.png", sheet.shape[1::-1], side, padding=padding, spacing=spacing)]}
    path = ldtk.write_project(tmp_path / "w.ldtk", [ldtk.level("A", size, layers)], defs, separate=seed > 3)
    video = new_video(profile)
    level = video.load_map(path)
    assert (level.size, level.layer_names) == (size, ("L0", "L1", "L2", "Hidden"))
    assert np.array_equal(panorama(video, level), as_shown(np.asarray(expected)))


def test_a_tiles_alpha_and_a_larger_tiles_pivot(load):
    video = new_video(SNES, expanded=True)
    level = load(layer("A", "Tiles", (3, 2), gridTiles=[tile(0, 0, 0), tile(0, 0, 8, a=0.5)]), video=video)
    mixed = (SHEET[:8, :8].astype(int) + SHEET[:8, 8:16]) / 2
    assert np.abs(level.tile(0, 0).pixels - mixed).max() <= 1
    defs = {"tilesets": [ldtk.tileset("t.png", (32, 16), 16)], "layers": [{"uid": 2, "tilePivotY": 1}]}
    trees = layer("A", "Tiles", (3, 2), layerDefUid=2, gridTiles=[tile(8, 8, 16)])
    assert np.array_equal(
        panorama(video, load(trees, defs=defs, video=video))[:, 8:], as_shown(SHEET[:, 16:])
    )


def test_int_grid_values_are_classes_and_properties(load):
    definition = ldtk.int_grid_definition(2, "rock", "lava", None, "ice")
    definition["intGridValuesGroups"] = [{"uid": 1, "identifier": "hard"}]
    for value in definition["intGridValues"][::3]:
        value["groupUid"] = 1
    ground = int_grid(
        "Ground", [[1, 0, 2], [3, 1, 0]], layerDefUid=2, autoLayerTiles=[tile(0, 0, 8), tile(8, 0, 0)]
    )
    video = new_video(SNES)
    level = load(ground, defs={"layers": [definition]}, video=video)
    assert level.grid("Ground").tolist() == [[1, 0, 2], [3, 1, 0]]
    assert level.grid("rock").tolist() == level.grid("hard").tolist() == [[1, 0, 0], [0, 1, 0]]
    assert not level.grid("ice").any() and level.tile(2, 0).kind == "lava"
    level.set_tile(0, 0, None)
    level.set_tile(2, 1, "rock")
    assert level.grid("Ground").tolist() == [[0, 0, 2], [3, 1, 1]]
    expected = np.zeros((16, 24, 4))
    expected[:8, 8:16] = SHEET[:8, :8]
    expected[8:, 16:] = SHEET[:8, 8:16]
    assert np.array_equal(panorama(video, level), as_shown(expected))


def test_int_grid_colours_show_only_in_a_level_without_tiles(load):
    video = new_video(SNES)
    defs = {"layers": [ldtk.int_grid_definition(2, "a", "b")]}
    walls = int_grid("Walls", [[2, 0, 0], [0, 0, 0]], layerDefUid=2)
    assert panorama(video, load(walls, defs=defs, video=video))[0, 0].tolist() == [33, 0, 0]
    level = load(walls, layer("Art", "Tiles", (3, 2), gridTiles=[tile(0, 0, 0)]), defs=defs, video=video)
    assert np.array_equal(panorama(video, level)[:8, :8], as_shown(SHEET[:8, :8])) and level.grid("b")[0, 0]


def test_a_coarse_layer_covers_several_cells(load):
    level = load(int_grid("Big", [[0, 1]], 16), int_grid("Small", np.zeros((2, 4), int)), size=(32, 16))
    big = level.grid("Big")
    assert (
        level.tile_size == (8, 8) and big.tolist() == [[0, 0, 1, 1]] * 2 and level.gids("Big").shape == (1, 2)
    )
    level.set_tile(*level.touching(bios.Body(25, 9, 2, 2), "Big")[0], None)
    assert not big.any()


def test_tags_and_custom_data_of_tiles(load):
    tags = [{"enumValueId": "Solid", "tileIds": [1, 5]}, {"enumValueId": "Wet", "tileIds": [5, 7]}]
    data = [{"tileId": 1, "data": '{"damage": 2}'}, {"tileId": 5, "data": "splash"}]
    sheets = [ldtk.tileset("gone.png", (8, 8), uid=9, enumTags=[{"enumValueId": "X", "tileIds": [0]}])]
    sheets.append(ldtk.tileset("t.png", (32, 16), enumTags=tags, customData=data))
    tiles = [tile(0, 0, 8), tile(0, 0, 0), tile(8, 0, 8, 8), tile(2, 8, 8)]
    level = load(layer("A", "Tiles", (3, 2), gridTiles=tiles), defs={"tilesets": sheets})
    assert level.grid("Solid").tolist() == [[1, 1, 0], [1, 0, 0]]
    assert level.grid("damage").tolist() == [[2, 0, 0], [2, 0, 0]]
    assert (level.tile(1, 0).id, level.tile(1, 0).properties) == (
        5,
        {"Solid": True, "Wet": True, "data": "splash"},
    )


def test_entities_and_their_fields(load, tmp_path):
    fields = [
        field("hp", "Int", 3),
        field("speed", "Float", 2),
        field("angry", "Bool", True),
        field("says", "Multilines", "a\nb"),
        field("tint", "Color", "#102030"),
        field("loot", "Array<LocalEnum.Item>", ["Key", None]),
        field("music", "FilePath", "music/a.ogg"),
        field("patrol", "Array<Point>", [{"cx": 2, "cy": 0}]),
        field("key", "EntityRef", {"entityIid": "iid-Key", "levelIid": "iid-Room"}),
        field("icon", "Tile", {"tilesetUid": 1, "x": 8, "y": 0, "w": 16, "h": 8}),
        field("unset", "Point", None),
    ]
    bat = entity("Bat", 8, 16, (10, 12), __pivot=[0.5, 1], __tags=["foe"], fieldInstances=fields)
    level = load(
        layer("Things", "Entities", (3, 2), entityInstances=[bat, entity("Key", 0, 0)], __pxTotalOffsetX=1)
    )
    (bat,) = level.find(kind="Bat", layer="Things")
    assert (bat.bounds, bat.handle, bat.shape) == ((4, 4, 10, 12), (9, 16), "rectangle")
    properties = dict(bat.properties)
    assert level.art(properties.pop("icon")).size == (16, 8) and type(properties["speed"]) is float
    assert properties == {
        "foe": True,
        "hp": 3,
        "speed": 2,
        "angry": True,
        "says": "a\nb",
        "tint": (16, 32, 48, 255),
        "loot": ["Key", None],
        "music": tmp_path / "music/a.ogg",
        "patrol": [(21, 4)],
        "key": bios.EntityRef("Room", "iid-Key"),
        "unset": None,
    }
    assert level.object(properties["key"].iid) is level.object("Key")
    route = bat.route(through=properties["patrol"])
    assert route.position == bat.center
    route.advance(bios.PlaybackMode.single(), 100)
    assert route.position == (21, 4)


ICON = SHEET[:8, :8]
DOUBLED = ICON.repeat(2, 0).repeat(2, 1)
SLICED = [0, 1, 2, 3, 4, 5, 2, 3, 6, 7]


@pytest.mark.parametrize(
    ("mode", "size", "expected"),
    [
        ("Stretch", (16, 8), ICON.repeat(2, 1)),
        ("FitInside", (24, 16), DOUBLED),
        ("Cover", (16, 8), DOUBLED[8:]),
        ("Repeat", (16, 12), np.tile(ICON, (2, 2, 1))[:12]),
        ("FullSizeCropped", (4, 12), ICON[:, 2:6]),
        ("FullSizeUncropped", (2, 2), ICON),
        ("NineSlice", (10, 10), ICON[SLICED][:, SLICED]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_entitys_tile_in_each_render_mode(load, mode, size, expected):
    rect = {"tilesetUid": 1, "x": 0, "y": 0, "w": 8, "h": 8}
    thing = entity("Thing", 20, 20, size, __pivot=[0.5, 1], __tile=rect, defUid=3)
    defs = {"entities": [{"uid": 3, "tileRenderMode": mode, "nineSliceBorders": [2, 2, 2, 2]}]}
    video = new_video(SNES)
    level = load(layer("Things", "Entities", (3, 2), entityInstances=[thing]), defs=defs, video=video)
    screen = show(video, [bios.SpriteLayer("a", [level.sprite(level.object("Thing"))])])
    height, width = expected.shape[:2]
    assert np.array_equal(screen[20 - height : 20, 20 - width // 2 : 20 + width // 2], as_shown(expected))
    assert screen.any(axis=2).sum() == width * height


def test_an_icon_that_is_built_into_ldtk_is_left_out(load):
    thing = entity("Thing", 0, 0, __tile={"tilesetUid": 1, "x": 0, "y": 0, "w": 8, "h": 8})
    defs = {"tilesets": [ldtk.tileset(None, (512, 1024), embedAtlas="LdtkIcons")]}
    assert load(layer("Things", "Entities", (3, 2), entityInstances=[thing]), defs=defs).objects[0].gid == 0


def test_backgrounds(load):
    video = new_video(SNES)
    placement = {"topLeftPx": [0, 0], "scale": [2, 2], "cropRect": [4, 8, 12, 8]}
    level = load(video=video, bgRelPath="t.png", __bgPos=placement, __bgColor="#102030")
    assert np.array_equal(panorama(video, level), as_shown(SHEET[8:, 4:16].repeat(2, 0).repeat(2, 1)))
    assert level.backdrop == (16, 32, 48)
    level = load(video=video, size=(40, 40), bgRelPath="t.png", bgPos="Repeat")
    assert np.array_equal(panorama(video, level), as_shown(np.tile(SHEET, (3, 2, 1))[:40, :40]))


@pytest.mark.parametrize("scaling", [False, True])
def test_parallax_is_as_in_the_editor(load, scaling):
    video = new_video(SNES)
    defs = {
        "layers": [{"uid": 2, "parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": scaling}]
    }
    far = layer("Far", "Tiles", (64, 56), layerDefUid=2, gridTiles=[tile(256, 224, 0)])
    level = load(far, defs=defs, video=video, size=(512, 448))
    # The tile is in the middle of the level, and so is the camera but for 20 pixels.
    screen = show(video, level.view(128 + 20, 112))
    expected = ICON[1::2, 1::2] if scaling else ICON
    assert np.array_equal(screen[112:, 118:][: len(expected), : len(expected)], as_shown(expected))


def test_levels_of_a_project(tmp_path):
    east = [{"dir": "e", "levelIid": "iid-Cave"}, {"dir": "e", "levelIid": "deleted"}]
    levels = [
        ldtk.level("Field", (24, 16), [], __neighbours=east),
        ldtk.level("Cave", (8, 8), [], worldX=24, worldY=-8, fieldInstances=[field("dark", "Bool", True)]),
    ]
    path = ldtk.write_project(tmp_path / "w.ldtk", levels, {}, separate=True)
    video = new_video()
    first = video.load_map(path)
    assert (first.name, first.level_names, first.neighbors) == ("Field", ("Field", "Cave"), {"e": ("Cave",)})
    for cave in [video.load_map(path, level=name) for name in ("Cave", "iid-Cave", 1, -1)]:
        assert (cave.name, cave.world_position, cave.properties) == ("Cave", (24, -8), {"dark": True})
    assert video.load_map(tmp_path / "w" / "Cave.ldtkl").name == "Cave"
    for wrong in "cave", 2, -3:
        with pytest.raises(bios.AssetError, match=f"no level {wrong!r}.*'Field', 'Cave'"):
            video.load_map(path, level=wrong)
    (tmp_path / "w" / "Cave.ldtkl").unlink()
    with pytest.raises(bios.AssetError, match=r"Cave.ldtkl.*no such file.*level 'Cave' in w.ldtk"):
        video.load_map(path, level="Cave")

    worlds = [{"identifier": name, "levels": levels, "worldLayout": "LinearVertical"} for name in "AB"]
    ldtk.write_project(path, [], {}, worlds=worlds)
    assert video.load_map(path, level="B/Cave").world_position == (0, 16)
    with pytest.raises(bios.AssetError, match=r"2 levels called 'Cave'.*'A/Cave', 'B/Cave'"):
        video.load_map(path, level="Cave")


def test_a_project_from_before_version_0_8(load):
    old = layer("Old", "IntGrid", (3, 2), layerDefUid=2, intGridCsv=None, intGrid=[{"coordId": 4, "v": 1}])
    thing = {"__identifier": "Thing", "px": [8, 8], "defUid": 3}
    thing["__tile"] = {"tilesetUid": 1, "srcRect": [0, 0, 8, 8]}
    defs = {"layers": [{"uid": 2, "intGridValues": [{"identifier": "a"}, {"identifier": "b"}]}]}
    defs["entities"] = [{"uid": 3, "width": 4, "height": 6, "pivotX": 1, "pivotY": 1}]
    level = load(old, layer("Things", "Entities", (3, 2), entityInstances=[thing]), defs=defs)
    assert np.argwhere(level.grid("b")).tolist() == [[1, 1]]
    assert (level.object("Thing").bounds, level.object("Thing").shape) == ((4, 2, 4, 6), "tile")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (int_grid("A", [[1]], __cWid=2), "layer 'A' has 1 cells where its 2x1 need 2"),
        (int_grid("A", [[1.5]]), "intGridCsv = 1.5, which is not a whole number"),
        (layer("A", "Tiles", (10**5, 10**5)), "cells in its layers .* the limit is 16,777,216"),
        (layer("A", "Tiles", (1, 1), 2000), "pixels to the side of a tile"),
        (layer("A", "Tiles", (1, 1), gridTiles=[tile(0, 0, 32)]), "pixel .32, 0. of tileset 'Set1'"),
        (layer("A", "Tiles", (1, 1), gridTiles=[tile(0, 0, 0)], __tilesetDefUid=4), "project's tilesets"),
        (layer("A", "Tiles", (1, 1), 1, gridTiles=[tile(0, 0, 0)] * 20_000), "tiles or more in one level"),
        (
            layer(
                "A",
                "Entities",
                (1, 1),
                entityInstances=[entity("B", 0, 0, fieldInstances=[field("c", "color", "#ffffff")])],
            ),
            "field 'c' is of the unknown type 'color'",
        ),
        (layer("A", "Voxels", (1, 1)), "Voxels"),
        (layer("A", "Entities", (1, 1), entityInstances=[entity("B", 0, 0, px=[1])]), "entity 'B' has px"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(load, bad, message):
    with pytest.raises(bios.AssetError, match=f"w.ldtk: .*{message}"):
        load(bad)


def test_a_project_is_known_by_its_content(load, tmp_path):
    load(int_grid("A", [[1]]))
    (tmp_path / "w.json").write_text(json.dumps(json.loads((tmp_path / "w.ldtk").read_text())), "utf-16")
    assert new_video().load_map(tmp_path / "w.json").grid("A")[0, 0] == 1


def test_a_tile_of_a_deleted_tileset_is_no_picture(load):
    lost = {"tilesetUid": 99, "x": 0, "y": 0, "w": 8, "h": 8}
    chest = entity("Chest", 0, 0) | {"__tile": lost, "fieldInstances": [field("icon", "Tile", lost)]}
    found = load(layer("Things", "Entities", (3, 2), entityInstances=[chest])).object("Chest")
    assert (found.gid, found.properties["icon"]) == (0, None)
