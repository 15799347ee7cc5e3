from itertools import product

import numpy as np
import pytest

from bios import Terrain, Transitions, simplex_noise

RANGES = [0.3, 0.35, 0.5, 0.7, 0.9, 1]


def assert_tiles_agree(layouts):
    """`layouts` is [row, column, corner]: top-left, top-right, bottom-left, bottom-right."""
    assert (layouts[:, :-1][..., [1, 3]] == layouts[:, 1:][..., [0, 2]]).all()
    assert (layouts[:-1][..., [2, 3]] == layouts[1:][..., [0, 1]]).all()


def chain_layouts(tiles, count, variants):
    """The documented sheet order, written apart from the code under test."""
    borders = (count - 1) * 16
    drawn = (tiles // 16)[..., None] + (tiles[..., None] % 16 >> np.arange(4) & 1)
    return np.where((tiles < borders)[..., None], drawn, ((tiles - borders) // variants)[..., None])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("scale", [2, 9, 40])
def test_neighbouring_tiles_agree_at_their_corners(seed, scale):
    diagonals = seed % 2 == 0
    terrain = Terrain.generate(
        (70, 50), seed, RANGES, Transitions.chain(6, diagonals=diagonals, variants=3), scale=scale
    )
    layouts = chain_layouts(terrain.tiles, 6, 3)
    assert terrain.tiles.shape == (50, 70) and terrain.size == (70, 50)
    assert_tiles_agree(layouts)
    assert (layouts[..., 0] == terrain.corners[:-1, :-1]).all()
    assert len(np.unique(terrain.corners)) >= 3
    assert diagonals or not np.isin(terrain.tiles[terrain.tiles < 80] % 16, (6, 9)).any()


@pytest.mark.parametrize("seed", range(20))
def test_any_set_of_borders_with_missing_tiles_is_mended(seed):
    dice = np.random.default_rng(seed)
    count = int(dice.integers(2, 12))
    layouts = [(kind,) * 4 for kind in range(count)]
    for kind in range(1, count):
        mixed = list(product((int(dice.integers(kind)), kind), repeat=4))[1:-1]
        layouts += [mixed[n] for n in dice.permutation(14)[: dice.integers(8, 15)]]
    transitions = Transitions({layout: number for number, layout in enumerate(layouts)})
    terrain = Terrain(dice.integers(count, size=(6, 6)).repeat(4, 0).repeat(4, 1), transitions)
    assert_tiles_agree(np.array(layouts)[terrain.tiles])
    assert (transitions.mend(terrain.corners) == terrain.corners).all()


def test_mending_puts_the_missing_terrains_between_and_leaves_the_rest():
    corners = np.array([[0, 0, 3, 3, 3, 3]] * 3)
    assert Transitions.chain(4).mend(corners).tolist() == [[0, 0, 1, 2, 3, 3]] * 3
    assert corners[0, 2] == 3


def test_terrains_that_only_border_a_third_are_parted_by_a_strip_of_it():
    layouts = {layout for other in (0, 2, 3) for layout in product((1, other), repeat=4)}
    mended = Transitions(dict.fromkeys(layouts, 0)).mend([[2, 2, 2, 3, 3, 3]] * 2)
    assert mended[0].tolist() in ([2, 2, 1, 3, 3, 3], [2, 2, 2, 1, 3, 3])


def test_a_tile_with_three_terrains_is_used_as_it_is():
    transitions = Transitions({**Transitions.chain(3).tiles, (0, 1, 2, 2): 99})
    assert Terrain([[0, 1], [2, 2]], transitions).tiles.tolist() == [[99]]


def test_ranges_and_variants():
    terrain = Terrain.from_heights([[-1, 0.49, 0.5, 0.69, 0.7, 5]] * 2, [0.5, 0.7, 1])
    assert terrain.corners[0].tolist() == [0, 0, 1, 1, 2, 2]
    assert [terrain.kind_at(x, 0) for x in (-9, 1.4, 1.5, 99)] == [0, 0, 1, 2]
    plain = Terrain(np.zeros((40, 40), int), Transitions.chain(2, variants=2))
    assert np.unique(plain.tiles).tolist() == [0, 16, 17]


def test_noise_is_seeded_smooth_and_fills_its_range():
    noise = simplex_noise((256, 200), 7, scale=20, octaves=1)
    assert noise.shape == (200, 256)
    assert 0 < noise.min() < 0.1 and 0.9 < noise.max() < 1 and abs(noise.mean() - 0.5) < 0.02
    assert max(np.abs(np.diff(noise, axis=axis)).max() for axis in (0, 1)) < 0.2
    assert (noise == simplex_noise((256, 200), 7, scale=20, octaves=1)).all()
    other = simplex_noise((256, 200), 8, scale=20, octaves=1)
    assert abs(np.corrcoef(noise.ravel(), other.ravel())[0, 1]) < 0.2


def test_noise_pieces_join():
    whole = simplex_noise((40, 30), -3, origin=(-20, -10))
    assert (simplex_noise((15, 10), -3, origin=(5, 10)) == whole[20:, 25:]).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: simplex_noise((10**6, 10**6)), "at most 4096x4096"),
        (lambda: simplex_noise((8, 8), scale=0), "scale above 0"),
        (lambda: Terrain.generate((8, 8), 0, [0.6, 0.5]), "rising"),
        (lambda: Terrain([[0, 5], [0, 0]], Transitions.chain(2)), "terrain 5 has no tiles"),
        (lambda: Transitions({(0, 0, 0, 0): 0, (0, 0, 0, 1): 1}), "terrain 1 has no plain tile"),
        (lambda: Transitions({(0, 0, 0, 0): 0, (1, 1, 1, 1): 1}), "no tiles lead from terrain 1"),
        (lambda: Transitions({(0, 0, 0): 0}), "four terrain numbers"),
        (lambda: Transitions.chain(3).arrange([[0, 2], [0, 0]]), "call mend first"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(ValueError, match=message):
        make()
