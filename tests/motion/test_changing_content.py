"""Giving a path, a walker or an actor other content, and the default timing."""

import copy

import pytest

import bios
from bios import Curve, PathPacing, SpritePath, SpritePathMove, SpritePathNode
from vconsole import GBC, NES, SNES


def towards(x, y):
    return SpritePathNode(SpritePathMove.to((x, y)), PathPacing.eased(1))


def test_a_path_follows_changes_until_it_plays():
    path = SpritePath([towards(50, 0)])
    path.apply_to(bios.Sprite("a"))
    assert not path.finished
    path.start = (4, 4)
    assert path.position == (4, 4)
    path.nodes[0] = towards(4, 90)
    copy.copy(path).advance(delta_ticks=30)
    assert path.position == (4, 4)
    path.advance(bios.PlaybackMode.single(), 100)
    assert path.position == (4, 90)
    path.nodes = [towards(70, 70)]
    assert path.position == (4, 90)


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        (SpritePath, []),
        (bios.PathWalker, [Curve.line((0, 0), (9, 0)), PathPacing.speed(1)]),
        (bios.TweenPlayer, [bios.Tween.of(0, 1, 1)]),
        (bios.PalettePlayer, [bios.PaletteAnimation(5, [0]), []]),
    ],
)
def test_the_default_timing_is_for_new_players_of_one_class(kind, content, monkeypatch):
    old = kind(*content)
    monkeypatch.setattr(kind, "default_timing", NES)
    assert [kind(*content).profile, kind(*content, profile=SNES).profile, old.profile] == [NES, SNES, GBC]
    assert bios.AnimationPlayer(bios.Animation([])).profile == GBC


def test_a_walker_keeps_its_clock_on_another_curve():
    walker = bios.PathWalker(Curve.line((0, 0), (100, 0)), PathPacing.eased(1))
    walker.elapsed_ticks = 30
    walker.curve = Curve.line((5, 0), (5, 40))
    assert (walker.position, walker.facing, walker.table.length) == ((5, 20), (0, 1), 40)
    walker.table = Curve.line((8, 8), (0, 8)).arc_table()
    walker.restart()
    assert walker.position == (8, 8)
    with pytest.raises(TypeError, match="curve must be a Curve"):
        walker.curve = [(0, 0), (1, 1)]


@pytest.mark.parametrize(("flags", "after_a_pass"), [(128, 52), (0, 56)])
def test_a_child_follows_a_parent_that_is_animated_from_a_file(flags, after_a_pass):
    nod = bios.SheetAnimation.from_text(f"2 {flags} |0 0 16 16| |16 0 16 16|")
    player = bios.SheetPlayer(nod.with_pivots({"head": [(8, 0), (8, 4)]}), None, 32)
    hat = bios.Actor(40, 52)
    hat.parent = bios.Actor(40, 60, (16, 16), player=player)
    hat.pivot = "head"
    player.advance(15)
    assert (hat.x, hat.y) == pytest.approx((40, 54), abs=0.05)
    player.advance(45)
    assert hat.y == pytest.approx(after_a_pass, abs=0.05)
    assert player.pivot("tail") is None
