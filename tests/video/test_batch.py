"""A SpriteBatch draws what as many Sprites would, eases as they do, and meets the same limits."""

import numpy as np
import pytest

import bios
from vconsole import GBC, GENESIS, Console

SIZE = (16, 8)


class Stage:
    def __init__(self, profile=GENESIS, expanded=True):
        self.console = Console(profile, expanded)
        self.video = video = bios.Video(self.console)
        self.art = {
            "atlas": video.upload_atlas(np.random.default_rng(0).integers(0, 4, (16, 32)), [0]),
            "palette": video.upload_palette(["#000000", "#ff0000", "#00ff00", "#2040ff"]),
            "size": SIZE,
        }

    def batch(self, count, key="b", blend=bios.BlendMode.NORMAL, **arrays):
        batch = bios.SpriteBatch(key, count, blend=blend, **self.art)
        for name, values in arrays.items():
            setattr(batch, name, values)
        return batch

    def sprites_of(self, batch):
        """Written from the documentation, with none of the batch's own code."""
        return [
            bios.Sprite(
                f"{batch.key}[{index}] of generation {batch.generation[index]}",
                *(getattr(batch, name).item(index) for name in ("x", "y", "z")),
                **{name: getattr(batch, name).item(index) for name in ("tile", "alpha", "flip_x")},
                transform=bios.Transform.scale(*[batch.scale.item(index)] * 2).then(
                    bios.Transform.rotation(batch.angle.item(index))
                ),
                pivot=(SIZE[0] / 2, SIZE[1] / 2),
                blend=batch.blend,
                **self.art,
            )
            for index in np.flatnonzero(batch.visible).tolist()
        ]

    def show(self, *items):
        self.video.submit(bios.Frame([bios.SpriteLayer("all", items)], backdrop="#404040"))
        self.console.step()
        return self.console.screen


def random_arrays(rng, count):
    return {
        "x": rng.integers(-40, 300, count) / 2,
        "y": rng.uniform(-20, 100, count),
        "z": rng.integers(0, rng.choice([1, 3]), count),
        "tile": rng.integers(0, 9, count),
        "angle": rng.choice([0, 0, 90, -90, 540, 33.3, -401.5], count),
        "scale": rng.choice([1, 1, 2, 0.5, 0, -1.25], count),
        "alpha": rng.choice([1, 1, 0.5, -1, 7], count),
        "flip_x": rng.random(count) < 0.5,
        "visible": rng.random(count) < 0.9,
        "generation": rng.integers(0, 2, count),
    }


@pytest.mark.parametrize("seed", range(4))
def test_it_draws_and_eases_as_sprites_do(backend, seed):
    rng, ours, theirs = np.random.default_rng(seed), Stage(), Stage()
    for _ in range(2):
        arrays = {"a": random_arrays(rng, 60), "b": random_arrays(rng, 25)}
        blend = bios.BlendMode(seed)
        for stage, spell_out in ((ours, False), (theirs, True)):
            a, b = (stage.batch(len(one["x"]), key, blend, **one) for key, one in arrays.items())
            between = bios.Sprite("between", 40, 40, z=1, **stage.art)
            stage.show(
                *([*stage.sprites_of(a), between, *stage.sprites_of(b)] if spell_out else [a, between, b])
            )
        assert np.array_equal(ours.console.screen, theirs.console.screen)
        keys = [key.split(" of ")[0] for key in theirs.console.record.symbols.sprite_keys]
        assert list(ours.console.record.symbols.sprite_keys) == keys
    eased = ours.console.render(0.4)
    assert np.array_equal(eased, theirs.console.render(0.4))
    assert not np.array_equal(eased, ours.console.screen)


def test_an_element_eases_until_its_generation_rises(backend):
    stage, still = Stage(), Stage()
    batch = stage.batch(2, x=10, y=[10, 30])
    stage.show(batch)
    batch.x, batch.generation[1] = 50, 1
    stage.show(batch)
    assert np.array_equal(stage.console.render(0.5), still.show(still.batch(2, x=[30, 50], y=[10, 30])))


def test_groups_of_one_z_each_are_drawn_by_z():
    stage = Stage()
    stage.show(stage.batch(1, "high", z=2), stage.batch(2, "low", z=1), stage.batch(1, "tied", z=2))
    assert list(stage.console.record.symbols.sprite_keys) == ["tied[0]", "high[0]", "low[1]", "low[0]"]


def test_a_crowded_line_drops_the_same_elements(backend, capsys):
    ours, theirs, roomy = Stage(GBC, False), Stage(GBC, False), Stage(GBC)
    row = {"x": np.arange(8) * 18, "y": 20}
    picture = ours.show(ours.batch(8, **row))
    assert "'b[2]' was dropped" in capsys.readouterr().err
    assert np.array_equal(picture, theirs.show(*theirs.sprites_of(theirs.batch(8, **row))))
    background = picture[0, 0]
    assert (picture[20:28, :54] == background).all() and (picture[20:28, 54:70] != background).any()
    assert (roomy.show(roomy.batch(8, **row))[20:28, :16] != roomy.console.screen[0, 0]).any()


def test_only_visible_elements_take_entries():
    stage = Stage(GBC, False)
    batch = stage.batch(100, y=np.arange(100) * 4, visible=np.arange(100) < 40)
    before = stage.show(batch)
    batch.visible[40] = True
    with pytest.raises(bios.HardwareLimitError, match="41 OAM entries"):
        stage.show(batch)
    stage.console.step()
    assert np.array_equal(stage.console.screen, before)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *((name, np.nan) for name in ("x", "z", "alpha", "angle")),
        ("y", np.inf),
        ("scale", np.inf),
        ("tile", -1),
    ],
)
def test_a_bad_element_is_named_unless_it_is_hidden(backend, field, value):
    stage = Stage()
    batch = stage.batch(5)
    getattr(batch, field)[3] = value
    with pytest.raises(ValueError, match=f"batch 'b', element 3: {field} must be"):
        stage.show(batch)
    batch.visible[3] = False
    stage.show(batch)
    assert len(stage.console.record.symbols.sprite_keys) == 4


def test_a_submitted_batch_is_a_snapshot():
    stage = Stage()
    batch = stage.batch(3, x=[10, 30, 50])
    before = stage.show(batch)
    batch.x, batch.visible = 90, False
    stage.console.step()
    assert np.array_equal(stage.console.screen, before)
