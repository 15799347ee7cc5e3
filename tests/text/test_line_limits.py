"""Text that is free to choose its way to the screen never costs the game a sprite."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bios import Frame, Sprite, SpriteBatch, SpriteLayer, Text, TileLayer, Transform, Video
from vconsole import GBC, GENESIS, NES, SNES, Console

TRANSFORMS = [Transform.scale(1), Transform.translation(0, -60), Transform.scale(2)]

crowds = st.fixed_dictionaries(
    {
        "spare": st.integers(-1, 5),
        "width": st.sampled_from([8, 16, 32]),
        "top": st.integers(4, 28),
        "scroll": st.integers(-50, 50),
        "transform": st.sampled_from(TRANSFORMS),
        "as_batch": st.booleans(),
    }
)
texts = st.builds(Text, st.sampled_from(["1", "GO", "SCORE"]), st.integers(-4, 40), st.integers(4, 30))


def crowd_layer(profile, art, spare, width, top, scroll, transform, as_batch):
    """A row of sprites near screen line `top`, which is `spare` sprites short of filling its lines."""
    count = profile.sprites_per_line
    if profile.sprite_pixels_per_line:
        count = min(count, profile.sprite_pixels_per_line // width)
    count = max(count - spare, 1)
    right, y = transform.inverse().apply((profile.width, top))
    xs = np.linspace(0, right - width, count).round()
    if as_batch:
        batch = SpriteBatch("crowd", count, size=(width, 8), **art)
        batch.x = xs
        batch.y = y + scroll
        sprites = [batch]
    else:
        sprites = [Sprite(f"s{n}", x, y + scroll, size=(width, 8), **art) for n, x in enumerate(xs)]
    return SpriteLayer("actors", sprites, z=9, scroll=(0, scroll), transform=transform)


def picture(profile, crowd, labels):
    """Red sprites over blue scenery that takes every tile layer, so that text would rather be sprites."""
    console = Console(profile)
    console.debug.report_drops = False
    video = Video(console)
    atlas = video.upload_atlas(np.ones((8, 32), int), [0])
    red, blue = (video.upload_palette(["#000000", color]) for color in ("#ff0000", "#0000ff"))
    scenery = [TileLayer(f"ground {z}", [[0]], atlas, blue, z=z) for z in range(profile.tile_layers)]
    if profile.has_window:
        scenery.append(TileLayer("panel", [[0]], atlas, blue, z=8, window=(profile.width - 8, 0)))
    actors = crowd_layer(profile, {"atlas": atlas, "palette": red}, **crowd)
    video.submit(Frame([*scenery, actors, *labels]))
    console.step()
    return console.screen.astype(int)


@pytest.mark.parametrize("profile", [GBC, NES, SNES, GENESIS], ids=repr)
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(crowd=crowds, labels=st.lists(texts, min_size=1, max_size=3))
def test_text_never_removes_a_sprite(profile, crowd, labels):
    plain = picture(profile, crowd, [])
    with_text = picture(profile, crowd, labels)
    is_sprite = plain[..., 0] > plain[..., 2]
    is_letter = with_text.min(axis=2) > 200
    assert is_sprite.any()
    assert is_letter.any() or all(label.x < 0 for label in labels)
    assert (with_text == plain)[is_sprite & ~is_letter].all()
