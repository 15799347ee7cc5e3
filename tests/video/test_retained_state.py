"""`submit` keeps state between frames, and none of that state may show in the picture."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bios import (
    Frame,
    HardwareLimitError,
    Sprite,
    SpriteBatch,
    SpriteLayer,
    Text,
    TileCell,
    TileLayer,
    TileWrap,
    Transform,
    Video,
)
from bios.submit import translator
from bios.submit.tiles import content, vram_plan
from vconsole import GBC, GENESIS, NES, SNES, Console

PROFILES = [GBC, NES, SNES, GENESIS, GBC.expand()]
PALETTES = 5


class Game:
    """One frame's objects, with a method for each way that a game may edit them in place."""

    def __init__(self, profile):
        self.console = Console(profile)
        self.console.debug.report_drops = False
        self.video = Video(self.console)
        self.size = min(profile.palette_size, 16)
        random = np.random.default_rng(0)
        art = random.integers(0, self.size, (16, 16))
        self.atlases = [self.video.upload_atlas(art, holes) for holes in ([0], [], [1])]
        self.palettes = [self.video.upload_palette(self.colors(seed, 255)) for seed in range(PALETTES)]
        art = {"atlas": self.atlases[0], "palette": self.palettes[0]}
        self.tileset = [TileCell(tile) for tile in range(4)]
        self.world = TileLayer("world", random.integers(0, 4, (40, 70)), tileset=self.tileset, **art)
        self.panel = TileLayer("panel", [[0] * 4 for _ in range(4)], z=2, lines=(112, 143), **art)
        self.sprites = [Sprite(f"s{number}", 20 * number, 40, **art) for number in range(3)]
        self.batch = SpriteBatch("batch", 3, **art)
        self.batch.y = 70
        self.actors = SpriteLayer("actors", [*self.sprites, self.batch], z=1)
        self.text = Text("SCORE", 8, 8)
        self.items = [self.world, self.actors, self.text, self.panel]
        self.hidden = {3}

    def colors(self, seed, first_alpha):
        colors = np.random.default_rng(seed).integers(0, 256, (self.size, 3)).tolist()
        return [(*colors[0], first_alpha), *colors[1:]]

    def scroll(self, x, y):
        self.world.scroll = (self.world.scroll[0] + x, self.world.scroll[1] + y)

    def set_cell(self, row, column, tile):
        self.world.tiles[row, column] = tile

    def set_tileset_entry(self, tile, atlas, palette, flip_x):
        self.tileset[tile] = TileCell(tile, self.atlases[atlas], self.palettes[palette], flip_x=flip_x)

    def set_panel_block(self, block, atlas, palette):
        row, column = divmod(block, 2)
        for cells in self.panel.tiles[2 * row : 2 * row + 2]:
            cells[2 * column : 2 * column + 2] = [
                TileCell(1, self.atlases[atlas], self.palettes[palette])
            ] * 2

    def set_world_art(self, atlas, palette):
        self.world.atlas = self.atlases[atlas]
        self.world.palette = self.palettes[palette]

    def set_world_field(self, field):
        setattr(self.world, *field)

    def recolor(self, palette, seed, first_alpha):
        self.video.update_palette(self.palettes[palette], self.colors(seed, first_alpha))

    def edit_sprite(self, number, x, atlas, palette, flip_y):
        sprite = self.sprites[number]
        sprite.x = x
        sprite.atlas = self.atlases[atlas]
        sprite.palette = self.palettes[palette]
        sprite.flip_y = flip_y

    def edit_element(self, number, x, visible):
        self.batch.x[number] = x
        self.batch.visible[number] = visible

    def edit_text(self, words, color, using):
        self.text.text = words
        self.text.color = color
        self.text.using = using

    def toggle(self, item):
        self.hidden ^= {item}

    def show(self):
        """Submit the frame, and return its picture, or None if it is refused."""
        shown = [item for number, item in enumerate(self.items) if number not in self.hidden]
        try:
            self.video.submit(Frame(shown, backdrop="#204080"))
        except HardwareLimitError:
            return None
        return self.picture()

    def picture(self):
        self.console.step()
        return self.console.screen.copy()


def edit(method, *arguments):
    return st.tuples(st.just(method), st.tuples(*arguments))


atlas = st.integers(0, 2)
palette = st.integers(0, PALETTES - 1)
distance = st.integers(-9, 9) | st.integers(-400, 400)
WORLD_FIELDS = [
    *[("wrap", wrap) for wrap in TileWrap],
    *[("lines", lines) for lines in (None, (0, 111), (24, 100))],
    *[("transform", transform) for transform in (Transform.scale(1), Transform.scale(2))],
    *[("alpha", alpha) for alpha in (1, 0.5)],
    *[("z", z) for z in (0, 3)],
]
edits = st.one_of(
    edit(Game.scroll, distance, distance),
    edit(Game.set_cell, st.integers(0, 17), st.integers(0, 19), st.integers(-1, 3)),
    edit(Game.set_tileset_entry, st.integers(0, 3), atlas, palette, st.booleans()),
    edit(Game.set_panel_block, st.integers(0, 3), atlas, palette),
    edit(Game.set_world_art, atlas, palette),
    edit(Game.set_world_field, st.sampled_from(WORLD_FIELDS)),
    edit(Game.recolor, palette, st.integers(0, 9), st.sampled_from([0, 255])),
    edit(Game.edit_sprite, st.integers(0, 2), st.integers(-8, 160), atlas, palette, st.booleans()),
    edit(Game.edit_element, st.integers(0, 2), st.integers(-8, 160), st.booleans()),
    edit(
        Game.edit_text,
        st.sampled_from(["", "GO", "SCORE", "A line too wide for sprites"]),
        st.sampled_from(["#ffffff", "#ff0000"]),
        st.sampled_from(["auto", "sprites", "tiles"]),
    ),
    edit(Game.toggle, st.integers(0, 3)),
)


@pytest.mark.parametrize("profile", PROFILES, ids=repr)
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(frames=st.lists(st.lists(edits, min_size=1, max_size=4), min_size=2, max_size=6))
def test_any_edits_give_the_picture_of_a_fresh_console(profile, frames):
    game = Game(profile)
    game.show()
    history = []
    for frame_edits in frames:
        history += frame_edits
        for method, arguments in frame_edits:
            method(game, *arguments)
        before = game.picture()
        picture = game.show()
        fresh = Game(profile)
        for method, arguments in history:
            method(fresh, *arguments)
        expected = fresh.show()
        if expected is None:
            assert picture is None
            assert np.array_equal(game.picture(), before)
        else:
            assert np.array_equal(picture, expected)


@pytest.mark.parametrize("profile", PROFILES, ids=repr)
def test_a_frame_that_only_moves_things_plans_nothing(profile, monkeypatch):
    game = Game(profile)
    game.world.tiles = game.world.tiles[:16, :16]
    before = game.show()
    monkeypatch.delattr(translator, "lay_out")
    monkeypatch.delattr(content, "_find_art")
    for planner in ("plan_palettes", "plan_tiles", "fill_slice"):
        monkeypatch.delattr(vram_plan, planner)
    game.scroll(3, 50)
    game.sprites[0].x += 5
    assert not np.array_equal(game.show(), before)


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=repr)
def test_a_clear_color_zero_that_becomes_solid_shows(profile):
    def final_picture(first_alphas):
        game = Game(profile)
        game.set_tileset_entry(0, atlas=1, palette=0, flip_x=False)
        for alpha in first_alphas:
            game.recolor(0, 0, alpha)
            picture = game.show()
        return picture

    assert np.array_equal(final_picture([0, 255]), final_picture([255]))
    assert not np.array_equal(final_picture([0]), final_picture([255]))


def test_text_notices_palettes_that_an_edit_in_place_brings_in():
    def final_picture(show_each_edit):
        game = Game(GENESIS)
        for number in (1, 2, 3):
            if show_each_edit:
                game.show()
            game.set_tileset_entry(number, atlas=0, palette=number, flip_x=False)
        return game.show()

    assert final_picture(False) is not None
    assert np.array_equal(final_picture(True), final_picture(False))
