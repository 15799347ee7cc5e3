import pytest

from bios.motion import Actor, AnimationPlayer
from bios.scene.sprite import Sprite
from tests.support.motion import SLOW, flipbook


def place(actor):
    return actor.x, actor.y, actor.flip_x


def child_of(parent, *arguments, **options):
    child = Actor(*arguments, **options)
    child.parent = parent
    return child


def test_a_turret_follows_its_tank_only_once_attached():
    tank, turret = Actor(100, 50), Actor(104, 40)
    tank.x += 10
    assert (turret.x, turret.relative_x) == (104, 104)
    turret.parent = tank
    assert (turret.x, turret.relative_x, turret.relative_y) == (104, -6, -10)
    tank.x, tank.y, turret.relative_x = 0, 0, 3
    assert place(turret) == (3, -10, False)
    turret.parent = None
    tank.x = 70
    assert (turret.x, turret.relative_x) == (3, 3)


def test_an_absolute_position_becomes_the_new_offset():
    child = child_of(Actor(500, 500))
    child.x, child.y = 500, 700
    assert (child.relative_x, child.relative_y) == (0, 200)


def test_a_child_mirrors_across_the_midpoint_of_the_solid_part():
    parent = Actor(100, 100, (32, 16), solid=(0, 8, 8, 8))
    child = child_of(parent, 93, 100)
    assert (parent.midpoint, child.relative_x, child.relative_y) == ((88, 104), 5, -4)
    parent.flip_x = True
    assert (parent.midpoint, place(child)) == ((112, 104), (107, 100, True))
    child.flip_x, child.x = False, 110
    parent.flip_x = True
    assert (place(child), child.relative_x) == ((110, 100, False), 2)
    parent.flip_x = False
    assert place(child) == (90, 100, True)


def test_attaching_to_a_mirrored_parent_keeps_place_and_facing():
    child = child_of(Actor(10, 0, flip_x=True), 14, 2)
    assert (place(child), child.relative_x) == ((14, 2, False), -4)


def test_a_hat_bobs_with_its_pivot():
    player = AnimationPlayer(flipbook(2, 2, pivots={"head": [(10, 0), (12, 4)]}), profile=SLOW)
    hero = Actor(50, 50, (16, 16), player=player)
    hat = child_of(hero, 52, 40)
    hat.pivot = "head"
    assert (place(hat), hat.relative_x, hat.relative_y) == ((52, 40, False), 0, -2)
    player.advance()
    assert place(hat) == (53, 42, False)
    hero.flip_x = True
    assert place(hat) == (47, 42, True)
    player.animation = flipbook(1)
    assert place(hat) == (50, 48, True)
    hero.player = None
    assert place(hat) == (50, 48, True)


def test_velocity_is_relative_and_mirrors():
    ship = Actor(flip_x=True, player=AnimationPlayer(flipbook(1)))
    shot = child_of(ship)
    ship.velocity_x, shot.velocity_x, shot.velocity_y = 100, 3, -1
    ship.advance(profile=SLOW)
    assert (shot.x, ship.player.elapsed_ticks) == (100, 0)
    shot.advance(2, profile=SLOW)
    assert (shot.x, shot.y, shot.relative_x) == (94, -2, 6)
    shot.parent = None
    shot.advance(profile=SLOW)
    assert (shot.x, shot.velocity_x) == (97, 3)


def test_a_batch_equals_single_ticks_exactly():
    single, batched = Actor(0.1), Actor(0.1)
    batched.velocity_x = 33.3
    batched.advance(600)
    for _ in range(600):
        single.velocity_x = 33.3
        single.advance()
    assert single.x == batched.x == pytest.approx(334.619272)
    batched.velocity_x = 0
    assert batched.x == single.x


def test_long_chains_never_lag_and_cycles_are_refused():
    links = [Actor(index) for index in range(1200)]
    for index in reversed(range(1, 1200)):
        links[index].parent = links[index - 1]
    links[0].x, links[0].flip_x = 5, True
    assert place(links[-1]) == (-1194, 0, True)
    for parent in (links[1], links[-1]):
        with pytest.raises(ValueError, match="descendants"):
            links[1].parent = parent
    assert (links[1].parent, links[1].x) == (links[0], 4)


def test_apply_allows_for_the_sprites_origin():
    sprite = Sprite("a", origin=(4, 16), tile=3)
    Actor(10.5, -8.5, (16, 16), flip_x=True).apply_to(sprite)
    assert sprite == Sprite("a", 7, -1, origin=(4, 16), tile=3, flip_x=True)


@pytest.mark.parametrize(
    ("error", "field", "value"),
    [
        (ValueError, "x", float("nan")),
        (ValueError, "velocity_y", float("inf")),
        (TypeError, "parent", Sprite("a")),
        (TypeError, "pivot", (1, 2)),
        (TypeError, "player", flipbook(1)),
        (TypeError, "solid", (1, 2)),
    ],
)
def test_bad_input(error, field, value):
    with pytest.raises(error, match=field):
        setattr(Actor(), field, value)
