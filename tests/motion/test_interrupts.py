import pytest

from bios.geometry.transform import Transform
from bios.motion import (
    FacingPolicy,
    PathPacing,
    ResumePolicy,
    SpritePath,
    SpritePathMove,
    SpritePathNode,
    Tween,
)
from bios.scene.sprite import Sprite
from tests.support.motion import LOOP, ONCE, SLOW, laps, lasting, leg, wait

CONTINUE, RETURN = ResumePolicy.CONTINUE, ResumePolicy.RETURN


@pytest.fixture
def path():
    """Two ticks along a ten-tick walk to the right."""
    path = SpritePath([leg(10, 0, label="base")], profile=SLOW)
    path.advance(delta_ticks=2)
    return path


def test_a_guard_breaks_off_and_patrols_on_from_the_spot():
    guard = SpritePath([leg(130, 112, 30)], (30, 112))
    guard.interrupt([leg(80, 44, 52, label="detour")])
    guard.advance(delta_ticks=96)
    assert guard.current_node.label == "detour"
    guard.advance()
    assert (guard.interrupted, guard.position, guard.start) == (False, (80, 44), (30, 112))


def test_a_detour_leaves_from_here_on_its_own_clock_and_mode(path):
    path.interrupt([wait(0), leg(2, 5, label="detour")])
    assert (path.position, path.facing, path.elapsed_ticks, path.interrupt_depth) == ((2, 0), (0, 1), 0, 1)
    path.advance(laps(0), 3)
    assert (path.position, path.current_node.label, path.current_node_index) == ((2, 3), "detour", 1)


@pytest.mark.parametrize(("resume", "y"), [(CONTINUE, 5), (RETURN, 0)])
def test_leftover_ticks_reach_the_base_under_this_calls_mode(path, resume, y):
    path.interrupt([leg(2, 5)], resume=resume)
    path.advance(ONCE, 20)
    assert (path.position, path.elapsed_ticks, path.finished, path.interrupted) == ((10, y), 17, True, False)
    path.advance(LOOP, 0)
    assert path.position == (7, y)
    path.seek(1)
    assert path.position == (1, y)
    path.restart()
    assert path.position == (0, 0)


def test_drift_moves_explicit_origins_too():
    path = SpritePath([SpritePathNode(SpritePathMove.to((9, 0), (5, 0)), PathPacing.speed(1))], profile=SLOW)
    path.interrupt([leg(5, 3)])
    path.advance(delta_ticks=3 + 4)
    assert path.position == (5, 3)


def test_a_timed_detour_ends_where_its_last_sample_stood(path):
    path.interrupt([leg(2, 9)], lasting(4))
    path.advance(delta_ticks=5)
    assert path.position == (3, 3)


def test_only_a_pop_ends_a_looping_detour_and_it_brings_back_the_facing(path):
    path.interrupt([leg(-8, 0, facing=FacingPolicy.FLIP_X)], LOOP)
    path.advance(delta_ticks=10**9 + 4)
    assert (path.position, path.flip_x, path.interrupted) == ((-2, 0), True, True)
    path.pop_interrupt()
    path.pop_interrupt()
    assert (path.position, path.facing, path.flip_x, path.elapsed_ticks) == ((-2, 0), (1, 0), False, 2)


@pytest.mark.parametrize(
    ("outer", "inner", "position"),
    [
        (CONTINUE, CONTINUE, (7, 4)),
        (CONTINUE, RETURN, (4, 4)),
        (RETURN, CONTINUE, (4, 0)),
        (RETURN, RETURN, (4, 0)),
    ],
)
def test_nested_detours_pop_in_one_batch(path, outer, inner, position):
    path.interrupt([leg(2, 4)], resume=outer)
    path.advance()
    path.interrupt([leg(5, 1)], resume=inner)
    assert path.interrupt_depth == 2
    path.advance(delta_ticks=3 + 3 + 2)
    assert (path.position, path.interrupt_depth) == (position, 0)


def test_a_detour_that_is_already_finished_pops_as_it_is_pushed(path):
    path.interrupt([])
    path.interrupt([leg(9, 9)], laps(0))
    assert (path.interrupted, path.position) == (False, (2, 0))
    path.interrupt([SpritePathNode(SpritePathMove.to((7, 7)), PathPacing.eased(0))])
    assert (path.interrupted, path.position, path.facing) == (False, (7, 7), (1, 0))


def test_a_detour_inherits_the_facing_and_a_paused_path_stays_paused(path):
    path.pause()
    path.interrupt([wait(2)])
    path.advance(delta_ticks=9)
    assert (path.facing, path.interrupted, path.playing) == ((1, 0), True, False)


@pytest.mark.parametrize(
    ("end", "position"), [(SpritePath.advance, (6, 5)), (SpritePath.pop_interrupt, (2, 5))]
)
def test_seeking_past_the_end_leaves_the_pop_for_later(path, end, position):
    path.interrupt([leg(2, 5)])
    path.seek(8)
    assert (path.finished, path.interrupted, path.position) == (True, True, (2, 5))
    end(path)
    assert (path.interrupted, path.position) == (False, position)


def test_stop_clears_the_stack(path):
    path.interrupt([leg(2, 5)])
    path.interrupt([leg(9, 9)])
    path.stop()
    assert (path.interrupt_depth, path.position, path.elapsed_ticks, path.playing) == (0, (0, 0), 0, False)


def test_every_level_counts_towards_the_fields_that_a_path_writes(path):
    sprite = Sprite("a", flip_x=True)
    path.interrupt([wait(5, rotation_degrees=Tween(90), facing=FacingPolicy.FLIP_X)])
    path.apply_to(sprite)
    assert (sprite.transform, sprite.flip_x) == (Transform.rotation(90, (4, 4)), False)
    path.interrupt([wait(5)])
    path.apply_to(sprite)
    assert sprite.transform == Transform()


def test_a_refused_interrupt_changes_nothing(path):
    with pytest.raises(TypeError, match="resume="):
        path.interrupt([leg(1, 1)], RETURN)
    with pytest.raises(TypeError, match="ResumePolicy"):
        path.interrupt([leg(1, 1)], resume="return")
    assert not path.interrupted
