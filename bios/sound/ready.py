"""Effects that every game may use by name."""

from functools import cache

from bios.sound.score import SoundEffect

READY = {
    "jump": "@up = duty=25 fade=1 slide=110\n t150 @up v13 o4 d8",
    "coin": "@ring = fade=2\n t150 @ring v13 o6 e32 a4",
    "hit": "@thud = fade=1 slide=-160\n noise: t150 @thud v15 o5 c8",
    "shoot": "@zap = duty=12.5 fade=1 slide=-200\n t150 @zap v12 o7 c16.",
    "explosion": "@boom = fade=4 slide=-36\n noise: t120 @boom v15 o4 c2",
    "select": "t150 @1 v10 o5 g32 > d32",
    "powerup": "t180 @1 v12 l32 o5 c e g d f+ a e g+ b @bell > e4",
    "lose": "@droop = duty=25 fade=3 vibrato=0.4\n t140 @droop v13 l8 o4 a f d < b4.",
}


@cache
def ready_effect(name: str) -> SoundEffect:
    if name not in READY:
        raise ValueError(
            f"there is no ready effect {name!r}: choose from {', '.join(READY)}, or pass "
            "bios.SoundEffect(mml), sound.load_effect(path) or sound.load_sample(path)"
        )
    return SoundEffect(READY[name], name=name)
