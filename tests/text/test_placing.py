import random

import numpy as np
import pytest

from bios import Dialogue, Font, Frame, Sprite, SpriteLayer, Text, TileLayer, Video
from bios.submit.sheets import SharedSheets
from vconsole import GBC, GENESIS, NES, SNES, Button, Console

FONT = Font.builtin()
WHITE, GOLD, RED, CYAN = (255, 255, 255), (255, 200, 0), (200, 0, 0), (0, 255, 255)
BACKDROP, GROUND = (0, 0, 160), [(0, 80, 0), (0, 160, 0), (120, 80, 0)]
LONG = "A line too wide for sprites"


class Game:
    """A scrolling background with text on it, and the picture that should result."""

    def __init__(self, profile, layers=1, expanded=False):
        self.console = Console(profile, expanded=expanded)
        self.profile = self.console.profile
        self.video = Video(self.console)
        self.pattern = np.random.default_rng(0).integers(1, 4, (8, 16))
        self.atlas = self.video.upload_atlas(self.pattern, [0])
        self.palette = self.video.upload_palette([(0, 0, 0), *GROUND])
        tiles = np.tile([0, 1], (80, 40))
        self.layers = [TileLayer(f"ground {z}", tiles, self.atlas, self.palette, z=z) for z in range(layers)]
        self.scroll = 0

    def show(self, *items):
        self.scroll += 3
        for layer in self.layers:
            layer.scroll = (self.scroll, self.scroll)
        self.video.submit(Frame([*self.layers, *items], BACKDROP))
        self.console.step()
        return self.console.screen

    def crowd(self, count, y):
        sprites = [
            Sprite(f"s{n}", 80 + 8 * n, y, atlas=self.atlas, palette=self.palette) for n in range(count)
        ]
        return SpriteLayer("crowd", sprites, z=9)

    def check(self, *texts, bar=(), others=()):
        rows, columns = np.mgrid[: self.profile.height, : self.profile.width] + self.scroll + 3
        picture = np.array([BACKDROP, *GROUND], np.uint8)[self.pattern[rows % 8, columns % 16]]
        picture[list(bar)] = BACKDROP
        for layer in others:
            for sprite in layer.sprites:
                picture[sprite.y : sprite.y + 8, sprite.x : sprite.x + 8] = np.array(GROUND)[
                    self.pattern[:, :8] - 1
                ]
        for text in texts:
            if text.shadow:
                write(picture, text.text, text.x + 1, text.y + 1, text.shadow)
            write(picture, text.text, text.x, text.y, text.color or WHITE)
        # Quantising each colour once is far quicker than quantising each pixel.
        _, first, where = np.unique(picture @ [65536, 256, 1], return_index=True, return_inverse=True)
        expected = self.profile.color.quantize(picture.reshape(-1, 3)[first])[where.reshape(rows.shape)]
        assert (self.show(*others, *texts) == expected).all()

    def shows(self, color):
        return (self.console.screen == self.profile.color.quantize(np.array(color, np.uint8))).all(axis=2)


def write(picture, string, x, y, color):
    for character in str(string):
        for row, column in np.argwhere(FONT.glyph(character)):
            if 0 <= y + row < picture.shape[0] and 0 <= x + column < picture.shape[1]:
                picture[y + row, x + column] = color
        x += FONT.glyph(character).shape[1] + 1


@pytest.mark.parametrize("expanded", [False, True])
@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=lambda profile: profile.name)
def test_a_score_shows_over_scrolling_scenery_with_no_lag(profile, expanded):
    game = Game(profile, expanded=expanded)
    for score in range(8, 14):
        game.check(
            Text(f"SCORE {score}", 5, 11, shadow=RED), Text("♥♥", 99, 61, GOLD), Text(score, 31, 90, CYAN)
        )
    assert game.console.lag_frames == 0
    game.check()


@pytest.mark.parametrize(("profile", "layers"), [(GBC, 1), (SNES, 3), (SNES, 4), (GENESIS, 2)])
def test_long_text_leaves_the_scenery_whole(profile, layers):
    game = Game(profile, layers)
    colors = [WHITE, GOLD, RED, CYAN, (255, 0, 255)]
    for _ in range(3):
        game.check(
            *(Text(LONG, 3 + n, 7 + 21 * n, color, shadow=(0, 0, 0)) for n, color in enumerate(colors))
        )


def test_long_text_on_the_nes_gets_bars():
    game = Game(NES)
    for _ in range(30):
        texts = Text(LONG, 3, 8), Text("GO", 200, 8, GOLD), Text(LONG, 9, 100, CYAN), Text("ok", 9, 150, RED)
        game.check(*texts, bar=[*range(18), *range(98, 110)])
    assert game.layers[0].lines is None and game.console.lag_frames == 0
    game.check()


def test_text_gives_way_to_the_games_sprites_and_does_not_flicker_back():
    game, score = Game(NES), Text("SCORE 10", 8, 40)
    game.check(score, others=[game.crowd(2, 42)])
    game.check(score, others=[game.crowd(3, 42)], bar=range(38, 50))
    game.check(score, bar=range(38, 50))
    game.check()
    game.check(score)


@pytest.mark.parametrize("profile", [GBC, NES], ids=lambda profile: profile.name)
@pytest.mark.parametrize("pitch", [10, 13, 19, 23, 31])
def test_a_page_of_separate_lines_fits_the_hardwares_map(profile, pitch):
    game = Game(profile)
    box = [TileLayer("box", [[-1]], game.atlas, game.palette, window=(0, 13), z=5)] * profile.has_window
    texts = [Text(LONG, 4, y) for y in range(1, profile.height - 8, pitch)][:7]
    expected = np.zeros((profile.height, profile.width, 3))
    for text in texts:
        write(expected, LONG, text.x, text.y, WHITE)
    for _ in range(3):
        game.show(*box, *texts)
        assert (game.shows(WHITE) == expected.all(axis=2)).all()


def test_sprites_off_the_screen_still_use_up_oam():
    game = Game(NES)
    game.show(game.crowd(64, -50), Text("10", 8, 40))
    assert game.shows(WHITE).any()


def test_using_overrides_the_choice():
    game = Game(NES)
    game.check(Text("10", 8, 40, using="tiles"), bar=range(38, 50))
    game.show(game.crowd(8, 42), Text("10", 8, 40, using="sprites"))
    assert game.shows(WHITE).any() and not game.shows(BACKDROP).any()


def test_text_goes_over_a_box_on_the_window_while_a_score_shares_the_window():
    game = Game(GBC)
    paper = game.video.upload_palette([RED] * 4)
    box = TileLayer("box", np.zeros((5, 20), int), game.atlas, paper, window=(0, 104), z=5)
    for _ in range(3):
        screen = game.show(box, Text(LONG, 4, 4, GOLD), Text(LONG, 4, 105))
    expected = np.full((40, 160, 3), RED, np.uint8)
    write(expected, LONG, 4, 1, WHITE)
    assert (screen[104:] == GBC.color.quantize(expected)).all()
    assert game.shows(GOLD).sum() == game.shows(WHITE).sum() and not game.shows(BACKDROP).any()


@pytest.mark.parametrize("profile", [GBC, NES], ids=lambda profile: profile.name)
def test_text_is_clipped_at_every_edge(profile):
    game, dice = Game(profile), random.Random(2)
    for _ in range(25):
        x = dice.choice([dice.randint(-30, 2), profile.width - dice.randint(-2, 30)])
        y = dice.choice([dice.randint(-10, 2), profile.height - dice.randint(-2, 10)])
        game.check(Text("Égjy", x, y, GOLD, shadow=RED))


def test_with_every_palette_taken_text_borrows_the_nearest_colour(capsys):
    game = Game(GENESIS)
    crowd = game.crowd(3, 100)
    for sprite, color in zip(crowd.sprites, (RED, WHITE, CYAN), strict=True):
        sprite.palette = game.video.upload_palette([(0, 0, 0), *GROUND, color])
    game.check(Text("exact", 8, 8), others=[crowd])
    assert capsys.readouterr().err == ""
    for n in range(3):
        game.show(crowd, Text(n, 8, 8, (255, 0, 90)))
    assert game.shows(RED).any()
    assert capsys.readouterr().err.count("nearest colours") == 1


@pytest.mark.parametrize("profile", [GBC, NES], ids=lambda profile: profile.name)
def test_sheets_are_reused_and_released(profile, monkeypatch):
    game, live, uploads = Game(profile), set(), []
    add, release = SharedSheets.add, SharedSheets.release

    def counting_add(sheets, atlas):
        add(sheets, atlas)
        uploads.append(atlas)
        live.add(atlas)

    def counting_release(sheets, atlas):
        release(sheets, atlas)
        live.remove(atlas)

    monkeypatch.setattr(SharedSheets, "add", counting_add)
    monkeypatch.setattr(SharedSheets, "release", counting_release)
    for frame in range(12):
        game.show(Text("READY" if frame % 2 else "GO", 8, 8))
    assert len(uploads) == 2
    for score in range(40):
        game.show(Text(score, 8, 8))
    assert len(live) <= 6


@pytest.mark.parametrize("profile", [GBC, NES], ids=lambda profile: profile.name)
def test_refused_frames_leave_the_text_on_screen(profile):
    game = Game(profile)
    before = game.show(Text("KEEP", 8, 8))
    for score in range(12):
        with pytest.raises(ValueError, match="OAM"):
            game.video.submit(Frame([*game.layers, pile(game), Text(score, 8, 8, using="sprites")]))
        game.console.step()
        assert (game.console.screen == before).all()
    game.check(Text("NEXT", 8, 8))


def pile(game):
    return SpriteLayer(
        "pile", [Sprite(f"s{n}", 9, n, atlas=game.atlas, palette=game.palette) for n in range(99)], z=9
    )


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=lambda profile: profile.name)
def test_a_dialogue_types_waits_and_turns_its_pages(profile):
    game = Game(profile)
    talk = Dialogue(game.console, "one\ntwo\nthree\nfour", "Voilà", speed=2, color=GOLD, border=WHITE)

    def step(buttons=0):
        game.console.step(buttons=Button(buttons))
        talk.update()
        game.show(*talk.view())
        return int(game.shows(GOLD).sum())

    def ink(string):
        return sum(int(FONT.glyph(character).sum()) for character in string)

    assert step(Button.A) == ink("on")
    assert step() == ink("onet") and talk.typing
    assert step(Button.A) == ink("onetwothree▼") and not talk.typing
    assert game.shows(WHITE)[-2, 1:-1].all()
    assert step(Button.A) == 0
    assert [step(), step(), step(Button.A), step()] == [ink("fo"), ink("four▼"), 0, ink("Vo")]
    step(Button.A)
    assert not talk.done
    step(Button.A)
    assert talk.done
    game.check()
