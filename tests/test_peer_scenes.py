"""The benchmark's contestants draw the same pictures, or its ratios would mean nothing."""

import pytest

from tools.benchmarks import scenes
from tools.benchmarks.peers import CONTESTS, PEERS, check_pictures
from tools.benchmarks.scene_players import by_batch, by_registers, by_sprites


@pytest.mark.parametrize(("scene", "ours"), [contest[1:3] for contest in CONTESTS])
def test_pygame_draws_what_we_do(scene, ours):
    scene = scene()
    check_pictures(
        scene, {"ours": ours(scene)} | {name: peer(scene) for name, peer in PEERS.items()}, frames=2
    )


def test_another_picture_is_noticed():
    scene = scenes.parallax()
    late = by_sprites(scene)
    late.draw()
    with pytest.raises(AssertionError, match="late draws another picture"):
        check_pictures(scene, {"registers": by_registers(scene), "batch": by_batch(scene), "late": late})
