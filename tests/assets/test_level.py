"""What a game does with a level: objects, routes, collision grids and changing tiles."""

import numpy as np
import pytest

import bios
from tests.support.assets import as_shown, distinct_colors, new_video, panorama, show, speckled
from tools.asset_samples import tile_layer, tileset, write_map, write_png
from vconsole import GBC, NES, SNES

COLORS = distinct_colors(GBC, 20)
TILES = [speckled(COLORS[:3], seed=seed) for seed in range(3)] + [
    speckled(COLORS[3:7]),
    speckled(COLORS[7:12]),
]


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    listed = (
        f'<property name="{k}" type="{kinds[type(v)]}" value="{str(v).lower()}"/>' for k, v in values.items()
    )
    return f"<properties>{''.join(listed)}</properties>"


@pytest.fixture
def load(tmp_path):
    write_png(tmp_path / "t.png", np.hstack(TILES))
    inner = (
        f'<tile id="0">{properties(solid=True, damage=2)}</tile><tile id="1">{properties(solid=False)}</tile>'
    )
    inner += f'<tile id="2" class="coin">{properties(value=10)}</tile><tile id="3" type="door"/>'
    (tmp_path / "t.tsx").write_text(tileset("t.png", inner=inner))

    def load(body, video=None, **more):
        body = '<tileset firstgid="1" source="t.tsx"/>' + body
        return (video or new_video()).load_map(write_map(tmp_path / "a.tmx", (3, 2), body, **more))

    return load


TWO_LAYERS = tile_layer([[2, 2, 2], [1, 1, 2]]) + tile_layer([[0, 3, 0], [2, 0, 0]], "items")


def test_grids_of_properties_and_classes(load):
    level = load(
        TWO_LAYERS + tile_layer([[0, 0, 4], [0, 0, 0]], "walls", inner=properties(solid=True), visible=0)
    )
    assert level.grid("solid").tolist() == [[False, False, True], [True, True, False]]
    assert level.grid("solid", "items").dtype == bool
    assert level.grid("damage").tolist() == [[0, 0, 0], [2, 2, 0]]
    assert np.argwhere(level.grid("coin")).tolist() == [[0, 1]]
    assert level.gids("items").tolist() == [[0, 3, 0], [2, 0, 0]]
    assert not level.grid("ice", default=False).any()
    with pytest.raises(KeyError, match=r"'sollid'.*'solid'"):
        level.grid("sollid")
    with pytest.raises(KeyError, match="no tile layer 'wall'; there are: 'ground', 'items', 'walls'"):
        level.grid("solid", "wall")


def test_a_collected_coin_leaves_the_picture_and_the_grid(load):
    video = new_video()
    level = load(TWO_LAYERS, video)
    coins, cell = level.grid("coin"), level.cell_at(9.5, 7)
    assert np.array_equal(panorama(video, level)[:8, 8:16], as_shown(TILES[2]))
    assert (level.tile(*cell).kind, level.tile(*cell).properties) == ("coin", {"value": 10})
    level.set_tile(*cell, None)
    assert not coins.any()
    assert level.tile(*cell).id == 1
    assert np.array_equal(panorama(video, level)[:8, 8:16], as_shown(TILES[1]))
    assert level.tile(-1, 0) is None


def test_a_tile_that_the_map_never_used_can_be_set_unless_it_cannot_fit(load):
    video = new_video()
    level = load(TWO_LAYERS, video)
    before = panorama(video, level)
    for _ in range(2):
        with pytest.raises(bios.AssetError, match=r"tile 4 of 't'.* at pixel \(0, 0\) has 5 colours"):
            level.set_tile(0, 0, 5)
    assert np.array_equal(panorama(video, level), before)
    level.set_tile(0, 0, "door")
    assert np.array_equal(panorama(video, level)[:8, :8], as_shown(TILES[3]))
    with pytest.raises(IndexError, match="outside the 3x2"):
        level.set_tile(-1, 0, None)
    with pytest.raises(ValueError, match="no tile with gid 99"):
        level.set_tile(0, 0, 99)


def test_palettes_are_split_anew_when_a_new_tile_finds_no_room(tmp_path):
    colors = distinct_colors(NES, 16)
    groups = [
        colors[0:2],
        colors[2:4],
        colors[4:8],
        colors[8:12],
        colors[[0, 1, 12, 13]],
        colors[[2, 3, 14, 15]],
    ]
    made = [speckled(group, 16, 16) for group in groups]
    write_png(tmp_path / "t.png", np.hstack(made))
    body, video = tileset("t.png", (16, 16)) + tile_layer([[1, 2, 3, 4, 0, 0]]), new_video(NES)
    level = video.load_map(write_map(tmp_path / "a.tmx", (6, 1), body, (16, 16)))
    panorama(video, level)
    level.set_tile(4, 0, 5)
    level.set_tile(5, 0, 6)
    assert np.array_equal(panorama(video, level), as_shown(np.hstack(made)))


def test_a_view_lies_under_sprites_and_takes_layer_fields(load):
    video = new_video(SNES)
    level = load(TWO_LAYERS, video, backgroundcolor="#0000ff")
    ground, items = level.view(0, -4, lines=(8, 223))
    assert ground.z < level.depth("ground") < items.z < level.depth("items") < 0
    screen = show(video, [ground, items], level.backdrop)
    assert (screen[:8] == (0, 0, 255)).all()
    assert np.array_equal(screen[8:12, :8], as_shown(TILES[1][4:]))


def test_typed_properties(load, tmp_path):
    listed = """<properties><property name="i" type="int" value="-3"/>
        <property name="f" type="float" value="1.5"/>
        <property name="c" type="color" value="#80102030"/><property name="p" type="file" value="a\\b.png"/>
        <property name="o" type="object" value="7"/><property name="s">two\nlines</property>
        <property name="k" type="class" propertytype="Stats">{}</property></properties>"""
    assert load(listed.format(properties(on=True))).properties == {
        "i": -3,
        "f": 1.5,
        "c": (16, 32, 48, 128),
        "p": tmp_path / "a" / "b.png",
        "o": 7,
        "s": "two\nlines",
        "k": {"on": True},
    }


def test_templates_supply_what_an_object_leaves_out(load, tmp_path):
    (tmp_path / "kinds").mkdir()
    (tmp_path / "kinds/gem.tx").write_text(
        '<template><tileset firstgid="11" source="../t.tsx"/>'
        f'<object name="gem" gid="13" width="8" height="8">{properties(shine=1, size=2)}</object></template>'
    )
    own = f'<object id="1" template="kinds/gem.tx" x="8" y="16">{properties(size=5)}</object>'
    own += '<object id="2" template="kinds/gem.tx" name="star" class="prize"/>'
    level = load(f'<objectgroup name="things" offsetx="1">{own}</objectgroup>')
    gem = level.object("gem")
    assert (gem.gid, gem.kind, gem.x, gem.y, gem.layer) == (3, "coin", 9, 8, "things")
    assert gem.properties == {"value": 10, "shine": 1, "size": 5}
    assert level.find(kind="prize") == [level.object(2)] == [level.object("star")]
    with pytest.raises(KeyError, match="no object 'gum'; there are: 'gem', 'star'"):
        level.object("gum")


def test_a_tile_object_becomes_a_sprite(load):
    video = new_video(expanded=True)
    things = f'<object id="1" gid="{3 + 2**31}" x="0" y="8" width="8" height="8"/>'
    things += '<object id="2" gid="3" x="16" y="0" width="16" height="8" rotation="90"/>'
    level = load(f"<objectgroup>{things}</objectgroup>", video)
    screen = show(video, [bios.SpriteLayer("s", [level.sprite(item) for item in level.objects])])
    assert np.array_equal(screen[:8, :8], as_shown(TILES[2][:, ::-1]))
    assert np.array_equal(screen[:16, 16:24], as_shown(np.rot90(TILES[2].repeat(2, axis=1), -1)))


def test_routes_run_straight_between_the_points(load):
    shapes = '<object name="line" x="10" y="20" rotation="90"><polyline points="0,0 30,0 30,-40"/></object>'
    shapes += (
        '<object name="ring"><polygon points="0,0 30,0 30,40"/></object><object name="spot"><point/></object>'
    )
    level = load(f"<objectgroup>{shapes}</objectgroup>")
    assert level.object("line").points == ((10, 20), (10, 50), (50, 50))
    pixel_a_tick = float(1 / GBC.frame_period)
    for name, options, ticks, place in [
        ("line", {}, 45, (25, 50)),
        ("line", {"back": True}, 120, (10, 40)),
        ("ring", {}, 95, (15, 20)),
    ]:
        route = level.route(name, pixel_a_tick, **options)
        route.advance(delta_ticks=ticks)
        assert route.position == pytest.approx(place)
    with pytest.raises(ValueError, match="'spot' is a point"):
        level.route("spot")


def test_an_infinite_map_keeps_the_coordinates_of_tiled(load):
    chunks = '<chunk x="-4" y="-2" width="2" height="1">1,0</chunk>'
    chunks += '<chunk x="0" y="0" width="2" height="1">0,3</chunk>'
    level = load(
        f'<layer name="a"><data encoding="csv">{chunks}</data></layer><layer><data/></layer>', infinite=1
    )
    assert level.bounds == (-32, -16, 48, 24)
    assert level.tile(*level.cell_at(8, 0)).kind == "coin"
    assert level.grid("solid")[0, 0]


def test_touching_lists_the_marked_cells_under_a_box(load):
    level = load(tile_layer([[3, 1, 3], [0, 3, 3]]))
    assert level.touching(bios.Body(-40, -40, 200, 200), "coin") == [(0, 0), (2, 0), (1, 1), (2, 1)]
    assert level.touching(bios.IntRect(8, 0, 8, 8), "coin") == []
    assert level.touching(bios.Body(8, 0.5, 8, 8), "coin") == [(1, 1)]
    assert level.touching(bios.Body(-30, 0, 8, 8), "coin") == []
    level.set_tile(1, 1, None)
    assert level.touching(bios.Body(8, 0.5, 8, 8), "coin") == []


DECORATED = TWO_LAYERS + (
    '<objectgroup name="things"><object id="1" name="tree" gid="1" x="0" y="8"/>'
    '<object id="2" gid="2" x="8" y="8"/><object id="3" gid="2" visible="0"/><object id="4" width="8"/>'
    '<object id="5"><text>Hello</text></object></objectgroup>'
)


def test_what_view_cannot_draw_is_reported_once(load, capsys):
    video = new_video()
    level = load(DECORATED, video, backgroundcolor="#203040")
    level.object("tree")
    for _ in range(3):
        show(video, level.view())
    assert capsys.readouterr().err == (
        "vconsole: a.tmx has more than level.view draws: "
        "its background colour (give the Frame backdrop=level.backdrop), "
        "1 tile object (draw with level.sprite(object)), 1 text object (draw with bios.Text).\n"
    )


def test_what_the_game_has_asked_for_is_not_reported(load, capsys):
    video = new_video()
    level = load(DECORATED, video, backgroundcolor="#203040")
    for _ in range(3):
        show(video, level.view(), level.backdrop)
        level.find(layer="things")
    assert capsys.readouterr().err == ""


def test_an_object_layers_parallax_is_reported(load, capsys):
    video = new_video()
    level = load(DECORATED.replace('name="things"', 'name="things" parallaxx="0.5"'), video)
    assert len(level.objects) == 5
    for _ in range(3):
        show(video, level.view())
    assert capsys.readouterr().err.count("the parallax, tint or blending of layer 'things'") == 1


def test_only_a_hidden_image_layer_may_lack_its_picture(load):
    sketch = TWO_LAYERS + '<imagelayer name="sketch" visible="{}"><image source="gone.png"/></imagelayer>'
    assert load(sketch.format(0)).layer_names[-1] == "sketch"
    with pytest.raises(bios.AssetError, match=r"gone\.png"):
        load(sketch.format(1))


def test_bounds_hold_all_of_a_polyline_or_a_turned_box(load):
    line = '<object id="1" x="50" y="20"><polyline points="0,0 -30.5,0 4,-9"/></object>'
    box = '<object id="2" x="10" y="10" width="8" height="4" rotation="90"/>'
    level = load(f"{TWO_LAYERS}<objectgroup>{line}{box}</objectgroup>")
    assert [tuple(item.bounds) for item in level.objects] == [(19, 11, 35, 9), (6, 10, 4, 8)]
