"""What `submit` promises: limits, errors, snapshots, upload time, and the registers left alone."""

import dataclasses

import numpy as np
import pytest

from bios import Frame, HardwareLimitError, Sprite, SpriteLayer, Text, TileCell, TileLayer, Transform, Video
from tests.support.hardware import BLACK, BLUE, GREEN, RED, WHITE, Script, white_columns
from tests.support.reference import expected
from vconsole import GBC, GENESIS, NES, SNES, Console

ALL = [GBC, NES, SNES, GENESIS]


class Stage:
    def __init__(self, profile=GBC, **options):
        self.console = Console(profile)
        self.console.debug.report_drops = False
        self.video = Video(self.console, **options)
        self.atlas = self.video.upload_atlas(np.arange(4).repeat(8)[None].repeat(8, axis=0), [0])
        self.palette = self.new_palette()

    def new_palette(self):
        return self.video.upload_palette([BLACK, WHITE, RED, GREEN])

    def sprite(self, key="hero", **fields):
        return Sprite(key, **{"atlas": self.atlas, "palette": self.palette, "tile": 1, **fields})

    def tiles(self, tiles, key="world", **fields):
        return TileLayer(key, tiles, self.atlas, self.palette, **fields)

    def noise(self, rows, columns, seed=0):
        """A layer in which every cell differs."""
        atlas = self.video.upload_atlas(np.random.default_rng(seed).integers(0, 4, (8 * rows, 8 * columns)))
        return TileLayer("noise", np.arange(rows * columns).reshape(rows, columns), atlas, self.palette)

    def show(self, *layers):
        self.video.submit(Frame(layers))
        self.console.step()
        return self.console.screen


def crowd(stage, count, **fields):
    return SpriteLayer("crowd", [stage.sprite(f"s{index}", y=index, **fields) for index in range(count)])


def colorful(stage, count):
    return SpriteLayer(
        "crowd", [stage.sprite(f"s{n}", y=n * 8, palette=stage.new_palette()) for n in range(count)]
    )


@pytest.mark.parametrize(
    ("profile", "layers", "words"),
    [
        (GBC, lambda s: [crowd(s, 41)], ["41 OAM entries", "has 40", "'crowd' (41)", "EXPANDED"]),
        (NES, lambda s: [colorful(s, 5)], ["5 sprite palettes", "has 4", "sprite 's4'"]),
        (GENESIS, lambda s: [colorful(s, 4), s.tiles([[1]], z=1)], ["5 palettes", "has 4", "layer 'world'"]),
        (GBC, lambda s: [s.tiles([[1]]), s.tiles([[1]], "sky", z=1)], ["2 tile layers", "'sky'", "`window`"]),
        (NES, lambda s: [s.noise(16, 16)], ["256 different tiles", "room for 255", "'noise' (256)"]),
        (GBC, lambda s: [crowd(s, 1, palette=s.video.upload_palette([RED] * 5))], ["5 colours", "4 in each"]),
        (NES, lambda s: [s.tiles([[1, 1, 1, TileCell(1, palette=s.new_palette())]])], ["16x16", "(16, 0)"]),
        (GBC, lambda s: [SpriteLayer(f"l{z}", z=z) for z in range(17)], ["17 sprite layers", "has 16"]),
        (
            GBC,
            lambda s: [s.tiles(np.ones((40, 40), int), transform=Transform.scale(2), transform_edge=None)],
            ["40x40", "32x32"],
        ),
    ],
)
def test_limits_explain_themselves_and_leave_the_last_frame_in_force(profile, layers, words):
    stage = Stage(profile)
    before = stage.show(stage.tiles([[2, 3]]), SpriteLayer("actors", [stage.sprite()], z=1))
    with pytest.raises(HardwareLimitError) as caught:
        stage.video.submit(Frame(layers(stage)))
    assert [word for word in words if word not in str(caught.value)] == []
    stage.console.step()
    assert np.array_equal(stage.console.screen, before)


@pytest.mark.parametrize(
    ("layers", "error", "message"),
    [
        (lambda s: [SpriteLayer("a", [s.sprite(), s.sprite()])], ValueError, "'hero' is used twice"),
        (lambda s: [SpriteLayer("a"), SpriteLayer("a", z=1)], ValueError, "'a' is used twice"),
        (lambda s: [SpriteLayer("a", z=3), SpriteLayer("b", z=3)], ValueError, "z 3 is used twice"),
        (lambda s: [SpriteLayer("")], ValueError, "empty key"),
        (lambda s: [SpriteLayer("a", [s.sprite("")])], ValueError, "empty key"),
        (lambda s: [crowd(s, 1, size=(8, 12.5))], ValueError, "two whole numbers"),
        (lambda s: [crowd(s, 1, size=(0, 8), atlas=None)], ValueError, "two whole numbers"),
        (lambda s: [SpriteLayer("a", [s.sprite("b", tile=-1), s.sprite()])], ValueError, "'b': tile"),
        (lambda s: [crowd(s, 1, x=float("inf"))], ValueError, "finite"),
        (lambda s: [crowd(s, 1, x=None)], ValueError, "finite"),
        (lambda s: [crowd(s, 1, transform=45)], TypeError, "Transform.rotation"),
        (lambda s: [crowd(s, 1, atlas=Stage().atlas)], ValueError, "another console"),
        (lambda s: [s.tiles([[1, 1], [1]])], ValueError, "one length"),
        (lambda s: [s.tiles([])], ValueError, "not empty"),
        (lambda s: [s.tiles([1, 2])], ValueError, "row"),
        (lambda s: [s.tiles([[1.5]])], ValueError, "whole tile number"),
        (lambda s: [s.tiles([[5]], tileset=[None])], ValueError, "tileset lacks"),
        (lambda s: [s.tiles([[1]], line_scroll=[0] * 10)], ValueError, "144 lines"),
        (lambda s: [s.tiles([[1]], scroll=(float("nan"), 0))], ValueError, "finite"),
        (lambda s: [s.sprite()], TypeError, "SpriteLayer"),
    ],
)
def test_faulty_frames(layers, error, message):
    stage = Stage()
    with pytest.raises(error, match=message):
        stage.video.submit(Frame(layers(stage)))


def test_submit_takes_a_snapshot():
    stage, tiles = Stage(), np.array([[2]])
    hero = stage.sprite()
    stage.video.submit(Frame([stage.tiles(tiles), SpriteLayer("actors", [hero], z=1)]))
    tiles[:], hero.x = 3, 50
    stage.console.step(2)
    assert (white_columns(stage.console, 0), tuple(stage.console.screen[50, 50])) == (list(range(8)), RED)


def test_update_palette_shows_without_a_submit():
    stage = Stage()
    stage.show(stage.tiles([[2]]), SpriteLayer("actors", [stage.sprite()], z=1))
    stage.video.update_palette(stage.palette, [BLACK, GREEN, BLUE, RED])
    stage.console.step()
    assert [tuple(stage.console.screen[at, at]) for at in (0, 50)] == [GREEN, BLUE]


def test_a_palette_takes_a_slot_only_while_shown():
    stage = Stage()
    palettes = [stage.video.upload_palette([BLACK, (8 * index, 0, 0)]) for index in range(16)]
    layer = stage.tiles([[TileCell(1, palette=palettes[row // 2])] * 32 for row in range(32)], lines=(0, 63))
    for y in (0, 100, 190):
        layer.scroll = (0, y)
        assert np.array_equal(stage.show(layer), expected(Frame([layer]), GBC))


@pytest.mark.parametrize("profile", ALL)
def test_the_first_upload_and_those_inside_loading_take_no_time(profile):
    stage = Stage(profile)
    stage.show(stage.noise(15, 16))
    with stage.video.loading():
        stage.show(stage.noise(15, 16, seed=1))
    assert (stage.console.frame, stage.console.lag_frames, stage.console.reg.DISPLAY) == (2, 0, 1)


@pytest.mark.parametrize("profile", ALL)
def test_an_upload_too_large_for_vblank_holds_the_last_picture_and_lags(profile):
    stage = Stage(profile)
    first, second = stage.noise(15, 16), stage.noise(15, 17, seed=1)
    before, meanwhile = stage.show(first), []
    stage.console.on_vblank(lambda: meanwhile.append(stage.console.screen))
    assert np.array_equal(stage.show(second), expected(Frame([second]), profile))
    assert stage.console.frame == 2 + stage.console.lag_frames > 2
    assert len(meanwhile) > 1
    assert all(np.array_equal(picture, before) for picture in meanwhile)


@pytest.mark.parametrize("profile", ALL)
def test_streaming_a_huge_map_on_both_axes_never_lags(profile):
    stage = Stage(profile)
    layer = stage.tiles(np.random.default_rng(1).integers(0, 4, (300, 300)), z=-1)
    for step in range(60):
        layer.scroll = (step * 7, step * 5)
        stage.show(layer, crowd(stage, 8))
    assert stage.console.lag_frames == 0


def test_a_submit_in_mid_picture_waits_for_the_next_frame():
    stage = Stage()
    stage.show(stage.tiles([[2]]))

    def main(console):
        yield console.line(70)
        stage.video.submit(Frame([stage.tiles([[3]])]))
        yield

    Script(stage.console, main)
    for color in (RED, GREEN):
        stage.console.step()
        assert (stage.console.screen == color).all()
    assert stage.console.lag_frames == 0


def test_the_cartridges_own_registers_and_hdma_are_left_alone():
    stage = Stage(SNES)
    layer = stage.tiles([[1] + [0] * 63])
    stage.console.hdma("BG0_X", [-300 % 512, -16], first_line=1)
    stage.console.reg.update({"BG3_X": 77, "BRIGHTNESS": 128, "BG0_MOSAIC": 1})
    for _ in range(2):
        stage.show(layer)
    assert [white_columns(stage.console, line)[:1] for line in range(4)] == [[0], [], [16], [0]]
    assert (stage.console.reg.BG3_X, stage.console.reg.BG0_MOSAIC) == (77, 1)


def test_what_a_frame_stops_using_is_put_back():
    stage = Stage()
    stage.show(stage.tiles([[1, 0]], line_scroll=[3] * 144, alpha=0.5, lines=(5, 9)), SpriteLayer("a", z=1))
    plain = stage.tiles([[1, 0]])
    assert np.array_equal(stage.show(plain), expected(Frame([plain]), GBC))
    assert not stage.show().any()


def test_an_empty_frame_turns_the_display_on():
    stage = Stage(NES)
    for _ in range(2):
        stage.show()
    assert stage.console.cycle == 714732


@pytest.mark.parametrize("profile", ALL)
def test_with_flicker_every_sprite_on_a_crowded_line_gets_its_turn(profile, capsys):
    stage, count = Stage(profile, flicker=True), profile.sprites_per_line + 3
    row = [stage.sprite(f"s{index}", x=index * 7, y=100) for index in range(count)]
    others = [stage.sprite(f"other{index}", y=index * 2) for index in range(20)]
    shown = sum(
        stage.show(SpriteLayer("a", row + others))[100, 3 : 7 * count : 7, 0] == 255 for _ in range(12)
    )
    assert 4 <= shown.min() < 12
    assert not capsys.readouterr().err


def test_mirrored_tiles_share_vram_where_the_map_can_flip():
    for profile, tiles in ((GBC, 1), (NES, 4)):
        stage = Stage(profile)
        layer = stage.noise(1, 1)
        layer.tiles = [[TileCell(0, flip_x=x, flip_y=y) for x in (0, 1) for y in (0, 1)]]
        stage.show(layer)
        assert stage.console.record.symbols.vram_owners[0] == (0, 16 * tiles, "tiles of layer 'noise'")


def test_two_videos_on_one_console_do_not_trample_each_other():
    stage = Stage()
    for video, seed in ((stage.video, 0), (Video(stage.console), 1), (stage.video, 0)):
        frame = Frame([stage.noise(2, 2, seed)])
        video.submit(frame)
        stage.console.step()
        assert np.array_equal(stage.console.screen, expected(frame, GBC))


def test_a_full_palette_whose_colour_zero_a_tile_leaves_for_its_holes():
    stage = Stage()
    sheet = np.zeros((8, 16), int)
    sheet[:, 8:] = [1, 2, 3, 9, 9, 1, 2, 3]  # 9 is past the palette, and so a hole
    layer = TileLayer("world", [[0, 1]], stage.video.upload_atlas(sheet), stage.palette)
    stage.video.submit(frame := Frame([layer], backdrop=BLUE))
    stage.console.step()
    assert np.array_equal(stage.console.screen, expected(frame, GBC))


def test_bands_take_no_more_layers_than_meet_on_one_line():
    stage = Stage(GENESIS)
    bands = [(0, 20), (60, 100), (10, 50), (40, 70)]
    frame = Frame(
        [stage.tiles([[1 + z % 3, 0]], f"band {z}", z=z, lines=band) for z, band in enumerate(bands)]
    )
    stage.video.submit(frame)
    stage.console.step()
    assert np.array_equal(stage.console.screen, expected(frame, GENESIS))


@pytest.mark.parametrize("profile", [SNES, GENESIS], ids=repr)
def test_a_floor_too_large_to_share_with_the_sky_takes_a_spare_layer(profile):
    stage = Stage(profile)
    sky = stage.tiles(np.full((10, 40), 2), "sky", lines=(0, 79))
    floor = stage.tiles(np.full((64, 64), 3), "floor", z=1, lines=(80, 223), transform_edge=None)
    floor.transform = Transform.scale(0.25)
    stage.video.submit(Frame([sky, floor]))
    stage.console.step()
    assert (stage.console.screen[:80] == RED).all() and (stage.console.screen[80:] == GREEN).all()


@pytest.mark.parametrize("profile", ALL, ids=repr)
def test_a_streamed_map_is_there_wherever_the_cartridges_own_hdma_looks(profile):
    stage, lines = Stage(profile), np.arange(profile.height)
    layer = stage.tiles(np.random.default_rng(0).integers(0, 4, (100, 100)), scroll=(200, 200))
    wave = np.stack([lines % 41 - 20, lines % 7 - 3], axis=1)
    stage.console.hdma("BG0_X", 200 + wave[:, 0])
    stage.console.hdma("BG0_Y", 200 + wave[:, 1])
    stage.video.submit(Frame([layer]))
    stage.console.step()
    layer.line_scroll = wave
    assert np.array_equal(stage.console.screen, expected(Frame([layer]), profile))


def test_bands_and_the_cartridges_own_hdma_share_a_register():
    stage, wave = Stage(), np.arange(144) % 7
    bar = stage.tiles([[1, 2]], "bar", z=1, lines=(0, 15), scroll=(3, 0))
    world = stage.tiles([[1, 2, 3]], lines=(16, 143), scroll=(5, 0))
    own = stage.console.hdma("BG0_X", 5 + wave[100:], first_line=100)
    stage.video.submit(Frame([world, bar]))
    stage.console.step()
    waving = dataclasses.replace(world, line_scroll=wave * (np.arange(144) >= 100))
    assert np.array_equal(stage.console.screen, expected(Frame([waving, bar]), GBC))
    own.remove()
    stage.console.step()
    assert np.array_equal(stage.console.screen, expected(Frame([world, bar]), GBC))


@pytest.mark.parametrize("profile", ALL, ids=repr)
def test_text_leaves_scenery_made_with_registers_alone(profile):
    stage = Stage(profile)
    console, vram = stage.console, stage.console.vram
    vram.tiles[0], console.palette_ram[1, 1] = np.ones((8, 8), int), BLUE
    vram.maps[0][:18, :20] = vram.cell(0, palette=1)
    console.reg.set("BG0_CONTROL", enabled=1)
    for _ in range(2):
        stage.video.submit(Frame([Text("SCORE 10", 8, 8)]))
        console.step()
    assert {*map(tuple, console.screen[:144, :160].reshape(-1, 3).tolist())} == {
        console.palette_ram[1, 1][:3],
        WHITE,
    }


def test_a_palette_with_a_clear_colour_takes_one_slot_for_layers_and_sprites():
    stage, sheet = Stage(GENESIS), np.arange(64).reshape(8, 8) % 16
    video = stage.video
    solid, holed = video.upload_atlas(sheet), video.upload_atlas(sheet, [0])
    ramps = [[(red, 16 * step, 0) for step in range(16)] for red in (0, 90, 170, 255)]
    palettes = [video.upload_palette([(0, 0, 0, 0), *ramp[1:]]) for ramp in ramps[1:]]
    cells = [TileCell(0, holed, palette) for palette in palettes]
    ground = TileLayer("ground", [[TileCell(0, solid, video.upload_palette(ramps[0])), *cells]])
    sprites = SpriteLayer("actors", [Sprite("hero", 3, 3, atlas=holed, palette=palettes[0])], z=2)
    frame = Frame([ground, TileLayer("trees", [[*cells, None]], z=1), sprites], backdrop=BLUE)
    video.submit(frame)
    for _ in range(2):
        stage.console.step()
        assert np.array_equal(stage.console.screen, expected(frame, GENESIS))
        video.update_palette(palettes[0], ramps[0])  # Holes stay holes, though colour 0 is now opaque.


def test_equal_sheets_are_stored_once_until_the_last_is_released():
    stage = Stage()
    twins = [stage.video.upload_atlas(stage.atlas.indices, [0]) for _ in range(3)]
    stage.video.upload_atlas(stage.atlas.indices)
    assert len(stage.console.atlases) == 2
    for atlas in twins:
        stage.video.release_atlas(atlas)
    assert stage.show(crowd(stage, 1)).any()
    with pytest.raises(ValueError, match="released"):
        stage.show(crowd(stage, 1, atlas=twins[0]))
    stage.video.release_atlas(stage.atlas)
    assert len(stage.console.atlases) == 1
