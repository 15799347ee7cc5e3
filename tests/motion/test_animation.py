import pytest

from bios.motion import Animation, AnimationFrame, AnimationPlayer, ClipSheet
from bios.scene.sprite import Sprite
from tests.support.motion import LOOP, ONCE, SLOW, flipbook, laps, lasting


@pytest.mark.parametrize(
    ("mode", "indices"),
    [(LOOP, [1, 1, 3, 1, 1]), (ONCE, [1, 1, 3, 3, 3]), (laps(0), [0] * 5), (lasting(2), [1] * 5)],
)
def test_frames_of_no_ticks_are_skipped(mode, indices):
    assert [flipbook(0, 2, 0, 1, 0).sample(tick, mode, SLOW).frame_index for tick in range(5)] == indices


def test_animations_that_take_no_time():
    assert flipbook(0, 0, 0).sample(0).frame_index == 2
    assert Animation([]).sample(3) == (0, None, True)
    player, sprite = AnimationPlayer(Animation([])), Sprite("a", tile=4)
    player.apply_to(sprite)
    assert (player.frame, player.frame_index, player.finished, sprite.tile) == (None, 0, True, 4)


def test_a_frame_writes_only_what_it_sets():
    frames = [AnimationFrame(1, tile=0), AnimationFrame(1, atlas="other", size=[16, 8], palette="red")]
    player = AnimationPlayer(Animation(frames), profile=SLOW)
    sprite = Sprite("a", tile=9, atlas="sheet", palette="blue")
    player.apply_to(sprite)
    assert (sprite.atlas, sprite.tile, sprite.size, sprite.palette) == ("sheet", 0, (8, 8), "blue")
    player.advance()
    player.apply_to(sprite)
    assert (sprite.atlas, sprite.tile, sprite.size, sprite.palette) == ("other", 0, (16, 8), "red")


def test_seeking_a_frame():
    animation = Animation([AnimationFrame(0.1, label=label) for label in ("up", "hit", "hit")])
    assert (len(animation), animation[1].label, animation.total_ticks()) == (3, "hit", 18)
    assert (animation.index_of("hit"), animation.index_of("miss")) == (1, None)
    player = AnimationPlayer(animation)
    player.seek_frame("hit")
    assert (player.elapsed_ticks, player.frame_index) == (6, 1)
    player.seek_frame(2)
    assert player.elapsed_ticks == 12
    for wrong, error in ((3, IndexError), (-1, IndexError), ("miss", KeyError), (1.0, TypeError)):
        with pytest.raises(error):
            player.seek_frame(wrong)


def test_a_pivot_glides_between_its_points_and_holds_the_last():
    player = AnimationPlayer(flipbook(3, 3, pivots={"hat": [(0, 0), (2, 4), (6, 4)]}), profile=SLOW)
    seen = []
    for _ in range(7):
        seen.append(player.pivot("hat"))
        player.advance()
    assert seen == [(0, 0), (1, 2), (2, 4), (4, 4), (6, 4), (6, 4), (0, 0)]
    player.advance(ONCE)
    assert player.pivot("hat") == (6, 4)
    player.advance(laps(0))
    assert (player.pivot("hat"), player.pivot("arm")) == ((0, 0), None)


def test_pivots_are_frozen_with_the_animation():
    points = {"hat": [[1, 2]]}
    animation = flipbook(1, pivots=points)
    points["hat"].append([3, 4])
    assert animation.pivots == {"hat": ((1, 2),)}
    assert len({animation, flipbook(1, pivots={"hat": [(1, 2)]}), flipbook(1)}) == 2
    with pytest.raises(ValueError, match="no points"):
        flipbook(1, pivots={"hat": []})
    with pytest.raises(TypeError, match="pair"):
        flipbook(1, pivots={"hat": (1, 2)})


def test_a_planet_of_24_large_frames():
    sheet = ClipSheet((600, 400), (100, 100))
    rects = sheet.rects(1, 1, 24)
    assert (len(rects), sheet.pause_ms) == (24, 60)
    assert rects[0] == (0, 0, 100, 100)
    assert rects[5:7] == ((500, 0, 100, 100), (0, 100, 100, 100))
    assert rects[23] == (500, 300, 100, 100)
    with pytest.raises(ValueError, match="multiple"):
        sheet.clip(1, 1, 24, atlas="planet")


def test_a_clip_of_24_frames_at_60_ms_wraps_to_its_first():
    player = AnimationPlayer(ClipSheet((96, 64), (16, 16), 60).clip(1, 1, 24, atlas="planet"))
    player.advance(delta_ticks=95)
    assert (player.frame_index, player.frame.tile) == (23, 82)
    player.advance()
    assert player.frame_index == 0


def test_a_clip_skips_spare_pixels_and_may_set_its_own_pause():
    clip = ClipSheet((56, 40), (16, 16)).clip(1, 3, 2, atlas="a", palette="p", pause_ms=250)
    assert clip.frames == tuple(
        AnimationFrame(0.25, atlas="a", tile=tile, size=(16, 16), palette="p") for tile in (4, 14)
    )
    assert ClipSheet((8, 8), (8, 8)).clip(1, 1, 1, atlas="a", pause_ms=0)[0].duration == 0


@pytest.mark.parametrize(
    "run", [(0, 1, 1), (1, 0, 1), (3, 1, 1), (1, 4, 1), (1, 1, 0), (2, 2, 3), (1, 1, -1)]
)
def test_a_clip_must_lie_on_the_grid(run):
    with pytest.raises(ValueError, match="row"):
        ClipSheet((56, 40), (16, 16)).rects(*run)
