"""The same scenes drawn by vconsole, pygame-ce and Pyxel. Pyxel comes with the `bench` extra."""

from functools import partial
from importlib.util import find_spec

from tools.benchmarks import scenes
from tools.benchmarks.scene_players import by_batch, by_pygame, by_pyxel, by_registers, by_sprites
from tools.benchmarks.timing import Row, interleave
from vconsole.hardware.ppu import kernels

CONTESTS = (
    ("160x144, a layer, 40 sprites, registers", scenes.handheld, by_registers, 1),
    ("320x224, two line-scrolled layers, 80 sprites, registers", scenes.parallax, by_registers, 2),
    ("the same through bios, with a SpriteBatch", scenes.parallax, by_batch, 1.5),
    ("320x224, a line-scrolled layer, 10,000 sprites, bios", scenes.crowd, by_batch, 2),
    ("256x224, a line-scrolled layer, 500 rotating sprites, bios", scenes.spinners, by_batch, 4),
)
PEERS = {"pygame-ce": partial(by_pygame, depth=32), "pygame-ce, 8-bit": partial(by_pygame, depth=8)}
TURNED_AGREEMENT = 0.85
"""Each library rounds a rotation in its own way, which moves edges by a pixel. Others must be equal."""


def check_pictures(scene, players, frames=3):
    """Raise unless every player draws what the first does."""
    for frame in range(frames):
        pictures = {name: (player.draw(), player.picture())[1] for name, player in players.items()}
        first = next(iter(pictures.values()))
        for name, picture in pictures.items():
            share = (picture == first).all(axis=2).mean()
            if share < (TURNED_AGREEMENT if scene.turning else 1):
                raise AssertionError(f"{name} draws another picture: {share:.1%} of frame {frame} agrees")


def _race(scene, ours, peers):
    """Timings by name. Ours go under the name of each back end."""
    players = {"ours": ours(scene)} | {name: peer(scene) for name, peer in peers.items()}
    check_pictures(scene, players)
    cases = {name: player.draw for name, player in players.items()}
    cases |= dict.fromkeys(kernels.available(), cases.pop("ours"))
    backends = {name: partial(kernels.use, name) for name in kernels.available()}
    # Many short rounds, so that a busy spell on the machine falls on everyone alike.
    return interleave(cases, rounds=21, round_seconds=0.015, around=backends)


def run() -> list[Row]:
    if not find_spec("pyxel"):
        raise SystemExit("the peers need Pyxel: pip install -e '.[bench]'")
    rows, best = [], kernels.available()[0]
    for name, scene, ours, target in CONTESTS:
        times = _race(scene(), ours, PEERS | {"Pyxel": by_pyxel})
        pygame = min(PEERS, key=lambda peer: times[peer].median)
        peer = min(times[pygame].median, times["Pyxel"].median)
        detail = f"{times[best]}; {pygame} {times[pygame]}; Pyxel {times['Pyxel']}"
        for backend, label in (("portable", "portable C"), ("numpy", "NumPy")):
            if backend in times:
                detail += f"; {label} {times[backend]} ({peer / times[backend].median:.2g})"
        rows.append(Row(f"faster peer / ours: {name}", peer / times[best].median, target, detail=detail))
    times = _race(scenes.crowd(2000, layers=0), by_sprites, {"Pyxel": by_pyxel})
    ratio, detail = times[best].median / times["Pyxel"].median, f"{times[best]} against {times['Pyxel']}"
    return [*rows, Row("2,000 Sprite objects / Pyxel", ratio, 1.5, at_most=True, detail=detail)]
