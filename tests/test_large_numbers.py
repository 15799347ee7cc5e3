"""NumPy's default integer has 32 bits in a browser. tools/check_pyodide.py runs these there."""

import numpy as np

import bios
from bios.assets.maps.labels import combine_labels
from bios.geometry.raster import line_pixels, whole_coordinates
from vconsole import GBC, Console
from vconsole.hardware.record.maps import map_offsets


def test_labels_stay_distinct_when_their_product_passes_32_bits():
    combined = combine_labels(np.array([0, 65536, 65536]), np.array([5, 5, 65535]))
    assert combined.tolist() == [0, 1, 2]


def test_a_maps_base_wraps_from_any_value_of_its_register():
    wrapped = map_offsets(GBC, 2**32 - 16, (32, 32))
    assert np.array_equal(wrapped, map_offsets(GBC, GBC.vram_bytes - 16, (32, 32)))
    assert wrapped[0] == GBC.vram_bytes - 16


def test_a_line_between_far_points_crosses_the_view():
    xs, ys, _ = line_pixels(whole_coordinates([[-(10**8)], [-(10**8)], [10**8], [10**8]]), 4, 4)
    assert xs.tolist() == ys.tolist() == [0, 1, 2, 3]


def test_a_batch_reaches_the_kernels_with_64_bit_indices():
    console = Console(GBC)
    video = bios.Video(console)
    atlas = video.upload_atlas(np.ones((8, 8), np.uint8))
    batch = bios.SpriteBatch("dots", 3, atlas=atlas, palette=bios.Palette(["#000000", "#ffffff"]))
    batch.x[:] = [0, 16, 32]
    video.submit(bios.Frame([bios.SpriteLayer("all", [batch])], backdrop="#000000"))
    console.step(2)
    assert console.screen[0, :48:8, 0].tolist() == [255, 0, 255, 0, 255, 0]
