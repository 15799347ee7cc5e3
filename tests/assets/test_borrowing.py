"""Art that is drawn in palettes which are already on screen."""

import numpy as np
import pytest

import bios
from tests.support.assets import as_shown, distinct_colors, new_video, show, speckled
from tools.asset_samples import write_png
from vconsole import GBC, GENESIS, NES, SNES, HardwareLimitError

CLEAR = (0, 0, 0, 0)


def blocks(profile, seed):
    """Four 16x16 blocks, each with holes and a palette's worth of its own colours."""
    each = profile.palette_size - 1
    colors = [tuple(color) for color in distinct_colors(profile, 4 * each)]
    return [speckled([CLEAR, *colors[n * each : (n + 1) * each]], 16, 16, seed) for n in range(4)]


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=lambda profile: profile.name)
def test_a_layer_in_given_palettes_shows_its_own_colours_and_takes_no_slot(tmp_path, profile):
    video = new_video(profile)
    above, below = np.hstack(blocks(profile, 1)), np.hstack(blocks(profile, 2)[::-1])
    first = video.load(write_png(tmp_path / "a.png", above))
    second = video.load(write_png(tmp_path / "b.png", below), palettes=first.palettes)
    assert second.palettes == first.palettes

    def both(art):
        return [first.layer("a", lines=(0, 15)), art.layer("b", z=1, scroll=(0, -16), lines=(16, 31))]

    assert np.array_equal(show(video, both(second))[:32, :64], as_shown(np.vstack([above, below]), profile))
    if profile.tile_palettes == 4:
        with pytest.raises(HardwareLimitError, match="8 (tile )?palettes"):
            show(video, both(video.load(tmp_path / "b.png")))


def test_a_sprite_keeps_its_holes_and_padding_in_a_palette_that_has_no_hole(tmp_path):
    video, colors = new_video(GBC), [tuple(color) for color in distinct_colors(GBC, 4)]
    palette, pixels = video.upload_palette(colors), speckled([CLEAR, *colors], 11, 13)
    art = video.load(write_png(tmp_path / "a.png", pixels), palettes=[palette])
    expected = np.pad(pixels, ((0, 5), (0, 3), (0, 0)))
    screen = show(video, [bios.SpriteLayer("s", [art.sprite("a")])])
    assert art.palette is palette
    assert np.array_equal(screen[:16, :16], as_shown(expected, GBC))


def test_colours_that_no_given_palette_has_are_named_with_their_place(tmp_path):
    video, (one, two, *_) = new_video(NES), blocks(NES, 1)
    palettes = video.load(write_png(tmp_path / "a.png", one)).palettes
    file = write_png(tmp_path / "b.png", np.hstack([one, two]))
    with pytest.raises(bios.AssetError, match=r"block at pixel \(16, 0\) has the colours"):
        video.load(file, palettes=palettes)
    with pytest.raises(TypeError, match="level.palettes"):
        video.load(file, palettes=["#ffffff"])
    with pytest.raises(ValueError, match="drop lossy"):
        video.load(file, palettes=palettes, lossy=True)
