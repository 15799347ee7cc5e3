"""Tiled's projects, collision shapes, object order, odd grids and offsets."""

import json
import math

import numpy as np
import pytest

import bios
from tests.support.assets import as_shown, distinct_colors, new_video, panorama, show, speckled
from tools.asset_samples import tile_layer, tileset, write_map, write_png
from vconsole import GBC, NES, SNES

COLORS = distinct_colors(SNES, 80)


@pytest.fixture
def load(tmp_path):
    """Load a map of 3x2 cells, whose four tiles are each of one colour."""
    write_png(tmp_path / "t.png", COLORS[None, :4].repeat(8, 0).repeat(8, 1))

    def load(body, tiles="", video=None, options=None, **more):
        path = write_map(tmp_path / "a.tmx", (3, 2), tileset("t.png", inner=tiles) + body, **more)
        return (video or new_video(SNES)).load_map(path, **(options or {}))

    return load


def group(*objects, head=""):
    return f'<objectgroup name="things" {head}>{"".join(objects)}</objectgroup>'


def write_project(path, uses=(), **classes):
    """Each class is a list of (name, type, default), with a class's name after that for a member of one."""
    keys = ("name", "type", "value", "propertyType")
    types = [
        {"type": "class", "name": name, "useAs": list(uses)}
        | {"members": [dict(zip(keys, member, strict=False)) for member in members]}
        for name, members in classes.items()
    ]
    path.write_text(json.dumps({"folders": ["."], "propertyTypes": [{"type": "enum", "name": "E"}, *types]}))


@pytest.mark.parametrize(
    ("profile", "size"), [(SNES, (18, 18)), (GBC, (12, 5)), (NES, (3, 21)), (GBC, (1, 1))]
)
def test_a_grid_of_any_size(tmp_path, profile, size):
    width, height = size
    tiles = [speckled(distinct_colors(profile, 3), height, width, seed) for seed in range(3)]
    write_png(tmp_path / "t.png", np.hstack(tiles))
    gids = np.random.default_rng(0).integers(1, 4, (4, 5))
    video = new_video(profile)
    level = video.load_map(
        write_map(tmp_path / "a.tmx", (5, 4), tileset("t.png", size) + tile_layer(gids), size)
    )
    gids[2, 3] = gids[2, 3] % 3 + 1
    level.set_tile(*level.cell_at(3 * width, 2 * height), gids[2, 3])
    expected = np.vstack([np.hstack([tiles[gid - 1] for gid in row]) for row in gids])
    assert np.array_equal(panorama(video, level), as_shown(expected))


def test_collision_shapes_of_a_tile(load, tmp_path):
    (tmp_path / "post.tx").write_text('<template><object type="post" width="2" height="8"/></template>')
    shapes = '<object x="1" y="8"><polygon points="0,0 7,-8 7,0"/></object><object template="post.tx" x="3"/>'
    level = load(tile_layer([[1, 2, 0]] * 2), f'<tile id="0">{group(shapes)}</tile>')
    ramp, post = level.tile(0, 0).shapes
    assert (ramp.points, post.bounds, post.kind) == (((1, 8), (8, 0), (8, 8)), (3, 0, 2, 8), "post")
    assert level.tile(1, 0).shapes == level.objects == ()


def test_class_defaults_lie_under_everything_else(load, tmp_path):
    write_project(
        tmp_path / "game.tiled-project",
        Bat=[("hp", "int", 5), ("speed", "float", 2), ("loot", "class", {"count": 3}, "Loot")],
        Loot=[("count", "int", 1), ("glow", "color", "#ff010203"), ("name", "string", "gem")],
        Rock=[("solid", "bool", True), ("hp", "int", 99)],
        Cave=[("music", "file", "drip.ogg")],
    )
    loot = '<properties><property name="loot" type="class" propertytype="Loot"><properties>{}</properties>'
    loot += "</property></properties>"
    named = loot.format('<property name="name" value="fang"/>')
    (tmp_path / "bat.tx").write_text(f'<template><object type="Bat">{named}</object></template>')
    counted = loot.format('<property name="count" type="int" value="7"/>')
    objects = group(
        '<object id="1" type="Bat"/>',
        f'<object id="2" template="bat.tx">{counted}</object>',
        '<object id="3" gid="1"/><object id="4" gid="1" class="Bat"/>',
    )
    body = tile_layer([[1, 2, 0]] * 2) + tile_layer([[0, 0, 2]] * 2, "rubble", **{"class": "Rock"}) + objects
    level = load(body, '<tile id="0" type="Rock"/>', **{"class": "Cave"})
    plain, templated, rock, disguised = (item.properties for item in level.objects)
    assert plain == {"hp": 5, "speed": 2.0, "loot": {"count": 3, "glow": (1, 2, 3, 255), "name": "gem"}}
    assert type(plain["speed"]) is float and type(templated["loot"]) is dict
    assert templated["loot"] == {"count": 7, "glow": (1, 2, 3, 255), "name": "fang"}
    assert (rock, disguised) == ({"solid": True, "hp": 99}, plain)
    assert level.properties == {"music": tmp_path / "drip.ogg"}
    assert level.grid("solid")[0].tolist() == [True, False, True]


def test_which_project_is_used(tmp_path):
    game = tmp_path / "game"
    path = write_map(game / "maps" / "a.tmx", (1, 1), group('<object type="Bat"/>'))
    video = new_video()

    def hp(**options):
        return video.load_map(path, **options).object("Bat").properties.get("hp")

    write_project(tmp_path / "outer.tiled-project", Bat=[("hp", "int", 1)])
    assert hp() == 1
    video.console.asset_root = game
    assert (hp(), hp(project="../outer.tiled-project")) == (None, 1)
    write_project(game / "a.tiled-project", ["tile"], Bat=[("hp", "int", 2)])
    assert hp() is None
    write_project(game / "a.tiled-project", ["object"], Bat=[("hp", "int", 2)])
    assert hp() == 2
    write_project(game / "b.tiled-project", Bat=[("hp", "int", 3)])
    with pytest.raises(bios.AssetError, match=r"a.tiled-project and b.tiled-project.*'Bat'.*project="):
        hp()
    (game / "b.tiled-project").write_text("{")
    with pytest.raises(bios.AssetError, match=r"b.tiled-project.*damaged"):
        hp()
    assert video.load_map(write_map(game / "plain.tmx", (1, 1), group("<object/>"))).objects


@pytest.mark.parametrize(
    "types",
    [
        '<objecttypes><objecttype name="Bat"><property name="hp" type="int" default="5"/></objecttype>'
        "</objecttypes>",
        '[{"name": "Bat", "properties": [{"name": "hp", "type": "int", "value": 5}]}]',
    ],
    ids=["xml", "json"],
)
def test_object_types_from_before_classes(load, tmp_path, types):
    (tmp_path / "types").write_text(types)
    (tmp_path / "a.tiled-project").write_text('{"objectTypesFile": "types"}')
    assert load(group('<object type="Bat"/>')).object("Bat").properties == {"hp": 5}


def test_a_class_that_is_spelt_a_little_differently_is_reported(load, tmp_path, capsys):
    write_project(tmp_path / "a.tiled-project", Bat=[("hp", "int", 5)])
    level = load(group('<object type="bat"/><object type="bat"/><object type="door"/>'))
    (report,) = capsys.readouterr().err.splitlines()
    assert "'bat', and a.tiled-project has only 'Bat'" in report and level.object("bat").properties == {}


@pytest.mark.parametrize("keyword", ["class", "int"])
def test_a_misspelt_keyword_in_a_project_is_refused(load, tmp_path, keyword):
    project = tmp_path / "a.tiled-project"
    write_project(project, Bat=[("hp", "int", 5)])
    project.write_text(project.read_text().replace(keyword, keyword.upper()))
    with pytest.raises(bios.AssetError, match=f"type = '{keyword.upper()}', which is not one of .*{keyword}"):
        load(group('<object type="Bat"/>'))


def test_a_class_that_holds_itself_is_refused(load, tmp_path):
    write_project(tmp_path / "a.tiled-project", Bat=[("child", "class", {}, "Bat")])
    with pytest.raises(bios.AssetError, match="levels of properties"):
        load(group('<object type="Bat"/>'))


def test_json_gives_members_the_types_that_xml_does(load, tmp_path):
    members = [
        ("c", "color", "#80010203"),
        ("f", "file", "t.png"),
        ("x", "float", 2),
        ("s", "string", "#80010203"),
    ]
    write_project(
        tmp_path / "a.tiled-project", Look=[(name, kind, None) for name, kind, _ in members[:2]] + members[2:]
    )
    inner = "".join(
        f'<property name="{name}" type="{kind}" value="{value}"/>' for name, kind, value in members
    )
    outer = f'<property name="p" type="class" propertytype="Look"><properties>{inner}</properties></property>'
    from_xml = load(f'<properties>{outer}<property name="empty"/></properties>').properties
    listed = [
        {"name": "p", "type": "class", "propertytype": "Look", "value": {name: v for name, _, v in members}},
        {"name": "empty", "type": "string", "value": ""},
    ]
    root = {"type": "map", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8}
    (tmp_path / "a.tmj").write_text(json.dumps(root | {"properties": listed}))
    assert repr(new_video().load_map(tmp_path / "a.tmj").properties) == repr(from_xml)
    assert from_xml["p"] == {"c": (1, 2, 3, 128), "f": tmp_path / "t.png", "x": 2.0, "s": "#80010203"}
    (tmp_path / "a.tiled-project").unlink()
    assert new_video().load_map(tmp_path / "a.tmj").properties["p"]["c"] == (1, 2, 3, 128)
    old = {"properties": {"c": "#80010203"}, "propertytypes": {"c": "color"}}
    (tmp_path / "a.tmj").write_text(json.dumps(root | old))
    assert new_video().load_map(tmp_path / "a.tmj").properties == {"c": (1, 2, 3, 128)}


def test_objects_with_no_id_or_a_repeated_one_get_their_own(load):
    level = load(group('<object/><object id="5"/><object id="5"/><object/>'))
    assert [item.id for item in level.objects] == [6, 5, 7, 8]


@pytest.mark.parametrize(("head", "front"), [("", 0), ('draworder="index"', 1)])
def test_tile_objects_stack_as_in_tiled(load, head, front):
    pile = group('<object gid="1" y="10"/><object gid="2" y="8"/><object gid="4" x="40" y="8"/>', head=head)
    video = new_video(SNES)
    level = load(pile + group('<object gid="3" x="4" y="7"/>'), video=video)
    sprites = [level.sprite(item) for item in level.objects]
    assert sprites[2].z == 0 and all(-1 < sprite.z <= 0 for sprite in sprites)
    for listed in sprites, sprites[::-1]:
        screen = show(video, [bios.SpriteLayer("things", listed)])
        assert np.array_equal(screen[4, [1, 5]], COLORS[[front, 2], :3])


def test_a_tile_object_of_many_colours(load, tmp_path):
    picture = np.hstack([speckled(COLORS[10 * n : 10 * n + 10], 16) for n in range(5)])
    write_png(tmp_path / "big.png", picture)
    body = '<tileset firstgid="9"><tile id="0"><image source="big.png"/></tile></tileset>'
    body += group(f'<object name="tree" gid="{9 + 2**31}" y="16"/>')
    video = new_video(SNES)
    level = load(body, video=video)
    with pytest.raises(bios.AssetError, match=r"'tree'.*level.sprites.*lossy"):
        level.sprite(level.object("tree"))
    screen = show(video, [bios.SpriteLayer("a", level.sprites(level.object("tree")))])
    assert np.array_equal(screen[:16, :40], as_shown(picture[:, ::-1]))
    level = load(body, video=video, options={"lossy": True})
    screen = show(video, [bios.SpriteLayer("a", [level.sprite(level.object("tree"))])])
    assert np.abs(screen[:16, :40] - picture[:, ::-1, :3].astype(int)).mean() < 30


@pytest.mark.parametrize(
    "missing",
    [
        '<tileset firstgid="9" source="gone.tsx"/>',
        tileset("gone.png", firstgid=9),
        '<tileset firstgid="9"><tile id="0" type="ghost"><image source="gone.png"/></tile></tileset>',
    ],
    ids=["tileset", "sheet", "collection"],
)
def test_a_missing_tileset_matters_only_if_it_is_used(load, missing):
    level = load(missing + tile_layer([[1, 2, 0]] * 2), '<tile id="0" type="solid"/>')
    assert level.grid("solid").sum() == 2
    with pytest.raises(bios.AssetError, match=r"gone.*no such file"):
        level.set_tile(0, 0, 9)
    with pytest.raises(bios.AssetError, match=r"gone.*no such file.*refers to it"):
        load(missing + tile_layer([[1, 9, 0]] * 2))


@pytest.mark.parametrize(
    ("x", "y", "cell"), [(8, 0, (2, 0)), (-7, 5, (0, 1)), (3, -2, (1, 0)), (4, 4, (1, 0))]
)
def test_cells_follow_a_layers_offset(load, x, y, cell):
    level = load(tile_layer([[0, 1, 0], [0, 0, 0]], offsetx=x, offsety=y), '<tile id="0" type="coin"/>')
    coins = level.grid("coin")
    assert np.argwhere(coins).tolist() == [list(cell[::-1])] and level.tile(*cell) is level.tile(
        1, 0, "ground"
    )
    for left in range(-4, 28):
        for top in range(-6, 16):
            box = bios.Body(left, top, 2, 2)
            assert level.touching(box, "coin") == [cell] * box.overlaps(bios.Body(8 + x, y, 8, 8))
    level.set_tile(*cell, None)
    assert not coins.any() and not level.gids("ground").any()
    level.set_tile(1, 0, "coin", "ground")
    assert coins[cell[::-1]]


def test_tileds_own_parallax_rule_is_an_option(load):
    far = tile_layer([[1] * 3] * 2, parallaxx=0.5)
    assert load(far).view(0, 0)[0].scroll == (0, 0)
    # The layer is in its place when the origin, (0, 0), is in the middle of a screen 256 pixels wide.
    assert load(far, options={"center_parallax": True}).view(-128, 0)[0].scroll == (-128, 0)


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_position_that_is_no_number_is_named(load, bad):
    level = load(tile_layer([[1] * 3] * 2), '<tile id="0" type="solid"/>')
    for call in (
        lambda: level.cell_at(bad, 0),
        lambda: level.view(0, bad),
        lambda: level.view(time=bad),
        lambda: level.touching(bios.Body(bad, 0, 8, 8), "solid"),
    ):
        with pytest.raises(ValueError, match=f"{bad}.*finite"):
            call()
    with pytest.raises(TypeError, match=f"whole numbers.*{bad}.*cell_at"):
        level.set_tile(0, bad, None)
    assert level.tile(bad, 0) is None
