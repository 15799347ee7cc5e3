"""`level.walls()`: from properties, collision shapes and objects, with offsets and changes."""

import random

import numpy as np
import pytest

import bios
from bios import Body, ShapePoints
from tests.support.assets import new_video
from tools import ldtk_samples as ldtk
from tools.asset_samples import tile_layer, tileset, write_map, write_png

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 2**31, 2**30, 2**29


def shaped(number, shapes, head=""):
    return f'<tile id="{number}" {head}><objectgroup>{shapes}</objectgroup></tile>'


def polygon(points, head=""):
    return f'<object {head}><polygon points="{" ".join(f"{x},{y}" for x, y in points)}"/></object>'


def prop(name, value, kind="string"):
    return f'<properties><property name="{name}" type="{kind}" value="{value}"/></properties>'


@pytest.fixture
def load(tmp_path):
    write_png(tmp_path / "t.png", np.full((16, 128, 4), 255, np.uint8))

    def load(tiles, body, cells=(6, 3), **more):
        body = tileset("t.png", (16, 16), tiles) + body
        return new_video(expanded=True).load_map(write_map(tmp_path / "a.tmx", cells, body, (16, 16), **more))

    return load


def walk(walls, body, frames, vx):
    """The heights of a body's feet, which must stay on the ground."""
    heights = []
    for _ in range(frames):
        body.vx = vx
        body.vy += 0.3
        walls.move(body)
        assert body.on_ground and not body.on_wall
        heights.append(body.bottom)
    return heights


SOLID = '<tile id="0" type="solid"/>'
RAMPS = {
    "class": '<tile id="1" type="slope_up"/>',
    "property": f'<tile id="1">{prop("slope", "0, 1")}</tile>',
    "polygon": shaped(1, polygon([(0, 16), (16, 0), (16, 16)]), 'type="slope"'),
    "drawn by hand": shaped(1, polygon([(0.3, 15.6), (15.8, 0.4), (16.2, 16.1)])),
    "polyline": shaped(1, '<object y="16"><polyline points="0,0 16,-16"/></object>'),
    "one way": shaped(1, polygon([(0, 16), (16, 0), (16, 16)], 'type="one_way"')),
}


@pytest.mark.parametrize("ramp", RAMPS)
@pytest.mark.parametrize("speed", [0.25, 1, 3.7])
def test_over_a_hill(load, ramp, speed):
    hill = [[0] * 6, [0, 2, 1, 2 + FLIP_X, 0, 0], [1] * 6]
    walls = load(SOLID + RAMPS[ramp], tile_layer(hill, offsetx=-5, offsety=3)).walls()
    body = Body(0, 25, 6, 10)
    for vx in speed, -speed:
        heights = walk(walls, body, int(70 / speed), vx)
        assert (min(heights), heights[-1]) == (19, 35)


def test_a_one_way_slope_can_be_passed_from_below(load):
    walls = load(SOLID + RAMPS["one way"], tile_layer([[0] * 6, [0, 2, 0, 0, 0, 0], [1] * 6])).walls()
    assert set(walk(walls, Body(40, 22, 6, 10), 35, -1)) == {32}
    body = Body(20, 0, 4, 4)
    walls.move(body, 0, 99)
    assert body.bottom == 24
    walls.move(body, 0, 99, drop=True)
    assert body.bottom == 32


@pytest.mark.parametrize("seed", range(12))
def test_random_shapes_on_shifted_layers_also_after_changes(load, seed):
    rng = random.Random(seed)
    outlines = {1: [(0, 0), (16, 0), (16, 16), (0, 16)]}
    for gid in 2, 3, 4:
        spokes = [
            bios.Transform.rotation(72 * n + rng.uniform(0, 40)).apply((rng.uniform(2, 14), 0))
            for n in range(5)
        ]
        outlines[gid] = [spoke + (8, 8) for spoke in spokes]
    tiles = SOLID + "".join(shaped(gid - 1, polygon(outlines[gid])) for gid in (2, 3, 4))

    def random_gid():
        gid = rng.choice([0, 0, 0, 0, 1, 2, 3, 4])
        return gid and gid + rng.randrange(8) * FLIP_DIAGONAL

    offsets = [(rng.choice([0, -16, 5]), rng.choice([0, 7])) for _ in range(2)]
    layers = [[[random_gid() for _ in range(6)] for _ in range(4)] for _ in offsets]
    body = "".join(tile_layer(layers[n], f"n{n}", offsetx=x, offsety=y) for n, (x, y) in enumerate(offsets))
    level = load(tiles, body, (6, 4))
    walls = level.walls(edges="open")
    for _ in range(8):
        n, row, column = rng.randrange(2), rng.randrange(4), rng.randrange(6)
        layers[n][row][column] = random_gid()
        level.set_tile(column, row, layers[n][row][column], f"n{n}")
    shapes = []
    for gids, (left, top) in zip(layers, offsets, strict=True):
        for (row, column), gid in np.ndenumerate(gids):
            points = [(y, x) if gid & FLIP_DIAGONAL else (x, y) for x, y in outlines.get(gid % 8, [])]
            points = [(16 - x if gid & FLIP_X else x, 16 - y if gid & FLIP_Y else y) for x, y in points]
            shapes.append(ShapePoints(points).moved((left + 16 * column, top + 16 * row)))

    def is_inside(x, y):
        return 0 < x < 96 and 0 < y < 64 and any(shape.contains((x, y)) for shape in shapes)

    for _ in range(150):
        point = rng.uniform(0, 96), rng.uniform(0, 64)
        assert walls.solid_at(*point) == is_inside(*point)
    for _ in range(12):
        body = Body(rng.uniform(0, 90), rng.uniform(0, 60), rng.uniform(1, 8), rng.uniform(1, 8))
        for _ in range(0 if walls.overlaps(body) else 12):
            walls.move(body, rng.uniform(-9, 9), rng.uniform(-6, 12))
            corners = [
                (x, y)
                for x in (body.x + 0.01, body.right - 0.01)
                for y in (body.y + 0.01, body.bottom - 0.01)
            ]
            assert not walls.overlaps(body) and not any(is_inside(*corner) for corner in corners)


def test_an_infinite_map_keeps_its_coordinates(load):
    chunk = '<chunk x="-4" y="-2" width="2" height="2">0,0,1,0</chunk>'
    walls = load(SOLID, f'<layer name="a"><data encoding="csv">{chunk}</data></layer>', infinite=1).walls()
    body = Body(-60, -30, 4, 4)
    walls.move(body, 0, 50)
    assert (walls.origin, body.bottom) == ((-64, -32), -16)


def test_what_marks_a_wall(load):
    box = '<object y="8" width="16" height="8"/>'
    tiles = '<tile id="0" type="Rock"/><tile id="1" type="One_Way"/>' + shaped(2, box, 'type="ladder"')
    tiles += shaped(3, box).replace("<objectgroup>", prop("rock", "false", "bool") + "<objectgroup>")
    tiles += shaped(4, '<object width="16" height="16"/>')
    body = tile_layer([[1] * 6] * 3, "far", parallaxx=0.5) + tile_layer([[1, 2, 3, 4, 5, 6]] + [[0] * 6] * 2)
    body += tile_layer([[0] * 6, [6, 0, 0, 0, 0, 0], [0] * 6], "fence", visible=0)
    level = load(tiles, body)
    walls = level.walls(["rock", "fence"])
    assert np.argwhere(walls.solid).tolist() == [[0, 0], [0, 4], [1, 0]] and not walls.solid_at(56, 12)
    assert (np.argwhere(walls.one_way).tolist(), np.argwhere(walls.ladders).tolist()) == ([[0, 1]], [[0, 2]])
    assert level.walls("rock", layer="far").solid.all()
    with pytest.raises(KeyError, match=r"'solid' .there are: 'ground', 'rock'.*pass solid="):
        load('<tile id="0" type="rock"/>', tile_layer([[1] * 6] * 3)).walls()
    with pytest.raises(bios.AssetError, match=r"tile 0 of 't' has slope = '45'.*0 to 1"):
        load(f'<tile id="0">{prop("slope", 45)}</tile>', tile_layer([[1] * 6] * 3)).walls()


def test_objects_that_are_marked(load):
    marked = '<object x="0" y="37" width="96" height="11"/>'
    marked += '<object x="0" y="0" width="20" height="10"><ellipse/></object>'
    others = (
        '<object type="ladder" x="35" y="0" width="4" height="37"/><object x="20" width="9" height="40"/>'
    )
    others += f'<object type="solid" gid="{2 + FLIP_X}" x="64" y="32" width="32" height="32"/>'
    body = f'<objectgroup name="Solid">{marked}</objectgroup><objectgroup name="b">{others}</objectgroup>'
    walls = load(RAMPS["polygon"], body).walls()
    inside, outside = [(50, 38), (10, 5), (1, 5), (70, 10)], [(50, 36), (1, 1), (25, 20), (80, 10)]
    assert [walls.solid_at(*point) for point in inside + outside] == [True] * 4 + [False] * 4
    assert np.argwhere(walls.ladders).tolist() == [[0, 2], [1, 2]]


def test_an_ldtk_int_grid(tmp_path):
    definition = ldtk.int_grid_definition(2, "dirt", "Slope_up", "Ladder")
    ground = ldtk.int_grid("Ground", [[0, 0, 0, 3], [0, 2, 1, 3], [1, 1, 1, 1]], 16, layerDefUid=2)
    ground["autoLayerTiles"] = [ldtk.tile(0, 16, 0)]  # This tuft of grass is in a cell with no value.
    write_png(tmp_path / "t.png", np.full((16, 16, 4), 255, np.uint8))
    defs = {"layers": [definition], "tilesets": [ldtk.tileset("t.png", (16, 16), 16)]}
    layers = [ground, ldtk.layer("Fine", "Tiles", (8, 6))]
    path = ldtk.write_project(tmp_path / "w.ldtk", [ldtk.level("A", (64, 48), layers)], defs)
    level = new_video().load_map(path)
    walls = level.walls("Ground")
    body = Body(0, 24, 8, 8)
    assert walk(walls, body, 23, 2)[-1] == 16 and body.on_ladder
    level.set_tile(*level.cell_at(40, 20), None)
    assert not walls.solid_at(33, 17) and not walls.solid_at(47, 31)
