import random

import numpy as np
import pytest
from PIL import Image

import bios
from bios.assets.packing import pack
from tests.support.assets import as_shown, distinct_colors, new_video, show, speckled
from tools.asset_samples import write_png
from tools.harness.command import vconsole, write_cartridge
from vconsole import GBC, GENESIS, NES, SNES, load

CLEAR = (0, 0, 0, 0)


def write_indexed(path, indices, colors, **options):
    image = Image.fromarray(np.asarray(indices, np.uint8))
    image.putpalette(np.asarray(colors)[:, :3].tobytes())
    image.save(path, **options)
    return path


def assert_shows(video, layer, pixels):
    expected = np.zeros_like(screen := show(video, [layer]))
    expected[: pixels.shape[0], : pixels.shape[1]] = as_shown(pixels, video.console.profile)
    assert np.array_equal(screen, expected)


def test_an_indexed_file_keeps_its_indices_and_drops_unused_entries_at_the_end(tmp_path):
    colors, indices = distinct_colors(GBC, 200), np.tile([2, 0, 3, 3], (8, 4))
    art = new_video().load(write_indexed(tmp_path / "a.png", indices, colors, transparency=2))
    assert np.array_equal(art.atlas.indices, indices)
    assert [color[:3] for color in art.palette.colors] == list(map(tuple, colors[:4, :3]))
    assert list(art.atlas.transparent) == [2]


def test_indices_beyond_a_palette_are_fitted(tmp_path):
    colors, indices, video = distinct_colors(GBC, 200), np.tile([9, 0, 150, 9], (8, 4)), new_video()
    art = video.load(write_indexed(tmp_path / "a.png", indices, colors))
    assert len(art.palette) == 3
    assert_shows(video, bios.SpriteLayer("s", [art.sprite("a")]), colors[indices])


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("expanded", [False, True])
def test_padding_is_a_hole_and_costs_no_colour(tmp_path, indexed, expanded):
    colors, indices, video = (
        distinct_colors(GBC, 4),
        np.arange(55).reshape(5, 11) % 4,
        new_video(GBC, expanded),
    )
    file = tmp_path / "a.png"
    art = video.load(write_indexed(file, indices, colors) if indexed else write_png(file, colors[indices]))
    assert bios.read_image(file).size == (11, 5)
    assert art.size == (11, 5)
    assert_shows(video, bios.SpriteLayer("s", [art.sprite("a")]), colors[indices])


def test_a_sheet_with_margin_spacing_and_a_colour_key(tmp_path):
    colors, video = distinct_colors(GBC, 13), new_video()
    frames = [speckled([colors[12], *colors[3 * n : 3 * n + 3]], 10, 12) for n in range(4)]
    sheet = np.full((2 + 10 + 3 + 10, 2 + 12 + 3 + 12 + 2, 4), 255)
    for number, frame in enumerate(frames):
        sheet[2 + number // 2 * 13 :, 2 + number % 2 * 15 :][:10, :12] = frame
    key = tuple(colors[12, :3])
    art = video.load(write_png(tmp_path / "a.png", sheet), (12, 10), margin=2, spacing=3, color_key=key)
    assert (len(art.frames), len(art.palettes), art.size) == (4, 4, (12, 10))
    for number, frame in enumerate(frames):
        frame[(frame == colors[12]).all(axis=-1)] = 0
        assert_shows(video, bios.SpriteLayer("s", [art.sprite("a", number)]), frame)


def test_a_plain_sheet_keeps_its_tile_numbers(tmp_path):
    art = new_video().load(write_png(tmp_path / "a.png", speckled(distinct_colors(GBC, 3), 32, 40)), (16, 16))
    assert (
        [frame.tile for frame in art.frames]
        == [slot.tile for slot in art.atlas.slice((16, 16))]
        == [0, 2, 10, 12]
    )
    assert [frame.tile for frame in art.animation([3, 1], 0.2)] == [12, 2]
    with pytest.raises(IndexError, match="frames 0 to 3, not 4"):
        art.sprite("a", 4)


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=lambda profile: profile.name)
@pytest.mark.parametrize("seed", range(2))
def test_art_made_to_fit_loses_nothing(tmp_path, profile, seed):
    rng, size, side = random.Random(seed), profile.palette_size, 8 * profile.map_format.palette_block
    colors = [*distinct_colors(profile, 6 * size, seed), CLEAR]
    palettes = [rng.sample(colors, size) for _ in range(profile.tile_palettes)]

    def block():
        return speckled(
            rng.sample(rng.choice(palettes), rng.randint(size // 2, size)), side, side, rng.randrange(99)
        )

    pixels = np.vstack([np.hstack([block() for _ in range(6)]) for _ in range(6)])
    video = new_video(profile)
    art = video.load(write_png(tmp_path / "a.png", pixels))
    assert len(art.palettes) <= profile.tile_palettes
    assert_shows(video, art.layer("a"), pixels)


def test_the_packer_finds_the_fewest_palettes():
    def fewest(sets, palettes=()):
        if not sets:
            return len(palettes)
        homes = [n for n, palette in enumerate([*palettes, frozenset()]) if len(palette | sets[0]) <= 4]
        grown = ((*palettes[:n], sets[0].union(*palettes[n : n + 1]), *palettes[n + 1 :]) for n in homes)
        return min(fewest(sets[1:], option) for option in grown)

    for seed in range(40):
        rng = random.Random(seed)
        sets = [frozenset(rng.sample(range(7), rng.randint(2, 3))) for _ in range(7)]
        palettes, proven = pack(sets, 4, 8)
        assert (len(palettes), proven) == (fewest(sets), True)
        assert all(any(colors <= palette and len(palette) <= 4 for palette in palettes) for colors in sets)


def test_the_packer_recovers_large_palettes_from_small_samples():
    rng = random.Random(1)
    palettes = [rng.sample(range(40), 16) for _ in range(4)]
    sets = [frozenset(rng.sample(rng.choice(palettes), rng.randint(2, 7))) for _ in range(300)]
    found = pack(sets, 16, 4).palettes
    assert len(found) == 4
    assert all(any(colors <= palette and len(palette) <= 16 for palette in found) for colors in sets)


def test_repeated_and_mirrored_tiles_are_shared(tmp_path):
    tile, video = speckled(distinct_colors(GBC, 4)), new_video()
    pixels = np.hstack([tile, tile[::-1], tile[:, ::-1], tile[::-1, ::-1], tile])
    art = video.load(write_png(tmp_path / "a.png", pixels))
    assert {cell.tile for cell in art.tileset} == {0}
    assert_shows(video, art.layer("a"), pixels)


@pytest.mark.parametrize("flips", [{}, {"flip_x": True}, {"flip_y": True}])
def test_a_frame_of_two_palettes_takes_several_sprites(tmp_path, flips):
    colors, video = distinct_colors(GBC, 7), new_video()
    holed, full = speckled([CLEAR, *colors[:3]], 8, 16), speckled(colors[3:])
    pixels = np.vstack([np.hstack([holed, full]), np.hstack([full * 0, holed])])
    art = video.load(write_png(tmp_path / "a.png", pixels))
    with pytest.raises(bios.AssetError, match=r"takes 2 palettes.*art\.sprites"):
        art.sprite("a")
    sprites = art.sprites("a", **flips)
    assert len(sprites) == 3
    expected = pixels[:: -1 if "flip_y" in flips else 1, :: -1 if "flip_x" in flips else 1]
    assert_shows(video, bios.SpriteLayer("s", sprites), expected)


def test_a_frame_that_fits_one_palette_keeps_to_one_beside_a_frame_that_does_not(tmp_path):
    colors = distinct_colors(GBC, 8)
    pixels = np.hstack([speckled(colors[part]) for part in ([0, 1, 2, 3], [4, 5, 6, 7], [0, 1], [6, 7])])
    video = new_video()
    art = video.load(write_png(tmp_path / "a.png", pixels), (16, 8))
    assert len(art.sprites("a", 0)) == 2
    assert_shows(video, bios.SpriteLayer("s", [art.sprite("a", 1)]), pixels[:, 16:])


@pytest.fixture
def crowded(tmp_path):
    pixels = np.full((16, 32, 4), 255)
    pixels[8:, 16:24] = speckled(
        [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (8, 8, 8, 255), CLEAR]
    )
    return write_png(tmp_path / "crowded.png", pixels)


def test_a_crowded_tile_is_named_with_its_place_colours_and_limit(crowded):
    wanted = (
        r"crowded.png: tile 6 at pixel \(16, 8\) has 5 colours \(transparent, #080808, #0000ff, #ff0000, "
    )
    with pytest.raises(
        bios.AssetError, match=wanted + r"#00ff00\), and a palette of the GBC profile holds 4.*lossy"
    ):
        new_video().load(crowded)


def test_lossy_reduction_keeps_holes_and_says_how_much_it_changed(crowded):
    video = new_video()
    art = video.load(crowded, (8, 8), lossy=True)
    original, shown = (
        bios.read_image(crowded).frames[0],
        show(video, [art.layer("a", 6)], (255, 0, 255))[:8, :8],
    )
    assert np.array_equal((shown == (255, 0, 255)).all(axis=-1), original[8:, 16:24, 3] == 0)
    assert (
        art.changed_pixels
        == (shown != as_shown(original[8:, 16:24], GBC, (255, 0, 255))).any(axis=-1).sum()
        > 0
    )


def test_the_palette_limit_is_on_each_frame(tmp_path):
    colors = distinct_colors(GBC, 36)
    file = write_png(tmp_path / "a.png", np.hstack([speckled(colors[n : n + 4]) for n in range(0, 36, 4)]))
    with pytest.raises(
        bios.AssetError, match=r"needs 9 palettes of 4 colours.* has 8.* tile \d at pixel \(\d+, 0\)"
    ):
        new_video().load(file)
    assert len(new_video().load(file, (8, 8)).palettes) == 9


def test_an_nes_layer_has_one_palette_to_a_block(tmp_path):
    colors = distinct_colors(NES, 6)
    art = new_video(NES).load(
        write_png(tmp_path / "a.png", np.hstack([speckled(colors[:3]), speckled(colors[3:])]))
    )
    assert len(art.sprites("a")) == 2
    with pytest.raises(bios.AssetError, match=r"block at pixel \(0, 0\) has 6 colours"):
        art.layer("a")


def test_paths_start_from_the_cartridge(tmp_path):
    source = """
        import bios
        def main(console):
            console.sram[0] = bios.Video(console).load("art\\\\a.png").size[0]
            console.sram[1] = bios.read_image("art/a.png").size[0]
            yield
    """
    write_png(write_cartridge(tmp_path / "game", source) / "art/a.png", np.full((8, 13, 4), 255))
    console = load(tmp_path / "game")
    console.step()
    assert (console.sram[0], console.sram[1]) == (13, 13)


def test_the_command_reports_and_marks(crowded):
    folder = crowded.parent
    fits = vconsole("art", "crowded.png", "--profile", "SNES", cwd=folder)
    assert fits.returncode == 0
    assert all(
        row in fits.stdout for row in ("palettes  1 of 8", "tiles     2 of 1,023", "VRAM      64 of 32,736")
    )
    assert not (folder / "crowded.marked.png").exists()

    fails = vconsole("art", "crowded.png", cwd=folder)
    assert fails.returncode == 1
    assert "tile 6 at pixel (16, 8)" in fails.stderr
    rows, columns = np.nonzero(
        (bios.read_image(folder / "crowded.marked.png").frames[0] == (255, 0, 0, 255)).all(-1)
    )
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (128, 64, 191, 127)

    assert vconsole("art", "crowded.png", "-o", "crowded.png", cwd=folder).returncode == 2
    missing = vconsole("art", "crowde.png", cwd=folder)
    assert missing.returncode == 1
    assert "that folder has 'crowded.png'" in missing.stderr


def off_grid_picture(profile):
    """Two full palettes. The tiles of the last column, which are partly padding, each lack one colour."""
    size = profile.palette_size
    colors = distinct_colors(profile, 2 * size)
    pixels = np.vstack([speckled(colors[:size], 64, 67), speckled(colors[size:], 64, 67)])
    pixels[:64, 64:], pixels[64:, 64:] = speckled(colors[1:size], 64, 3), speckled(colors[:2], 64, 3)
    return pixels


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=repr)
def test_a_picture_off_the_grid_shows_as_a_layer_though_its_palettes_are_full(tmp_path, profile):
    video, pixels = new_video(profile), off_grid_picture(profile)
    art = video.load(write_png(tmp_path / "a.png", pixels))
    layer = art.layer("title")
    assert_shows(video, layer, pixels)
    used = {cell.palette for cell in layer.tileset if cell}
    assert len(used) == 4 and used <= set(art.palettes)


def test_padding_that_is_one_colour_too_many_for_a_layer_is_named_or_reduced(tmp_path):
    video = new_video()
    path = write_png(tmp_path / "a.png", speckled(distinct_colors(GBC, 4), 16, 70))
    art = video.load(path)
    assert art.sprite("whole").size == (70, 16)
    with pytest.raises(bios.AssetError, match=r"tile 8 at pixel \(64, 0\) has 5 colours \(transparent"):
        art.layer("title")
    assert vconsole("art", path, cwd=tmp_path).returncode == 1
    lossy = video.load(path, lossy=True)
    screen = show(video, [lossy.layer("title")], backdrop=(0, 0, 0))
    assert screen[:16, :70].any(axis=2).all() and not screen[:, 70:].any() and lossy.changed_pixels > 0


def test_lossy_makes_a_layer_of_nes_art_that_fits_by_tiles_but_not_by_blocks(tmp_path):
    colors = distinct_colors(NES, 8)
    pixels = np.tile(np.hstack([speckled(colors[:4]), speckled(colors[4:])]), (6, 3, 1))
    video, path = new_video(NES), write_png(tmp_path / "a.png", pixels)
    with pytest.raises(bios.AssetError, match="16x16 block.*lossy=True"):
        video.load(path).layer("title")
    assert show(video, [video.load(path, lossy=True).layer("title")])[:48, :48].any(axis=2).all()
