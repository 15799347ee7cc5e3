"""Motion as data: tweens, animations, curves, sprite paths and attachments. It needs no console."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Actor",
    "Animation",
    "AnimationFrame",
    "AnimationPlayer",
    "AnimationSample",
    "ArcLengthTable",
    "ClipSheet",
    "Curve",
    "Easing",
    "FacingPolicy",
    "PaletteAnimation",
    "PalettePlayer",
    "PathPacing",
    "PathSwarm",
    "PathWalker",
    "PlaybackMode",
    "ResumePolicy",
    "SheetAnimation",
    "SheetPlayer",
    "SpritePath",
    "SpritePathMove",
    "SpritePathNode",
    "SpritePathSample",
    "Tween",
    "TweenPlayer",
    "TweenSample",
    "TweenSegment",
    "ease",
    "lround",
    "ticks_for_duration",
]

# Imported on first use: loading art needs only `animation`, and should not wait for the rest.
_NAMES = {
    "actor": "Actor",
    "animation": "Animation AnimationFrame AnimationPlayer AnimationSample",
    "clips": "ClipSheet",
    "curve": "ArcLengthTable Curve",
    "easing": "Easing ease",
    "files": "PaletteAnimation SheetAnimation",
    "nodes": "FacingPolicy ResumePolicy SpritePathMove SpritePathNode SpritePathSample",
    "pacing": "PathPacing",
    "rate_players": "PalettePlayer SheetPlayer",
    "sprite_path": "SpritePath",
    "swarm": "PathSwarm",
    "timing": "PlaybackMode lround ticks_for_duration",
    "tween": "Tween TweenPlayer TweenSample TweenSegment",
    "walker": "PathWalker",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

if TYPE_CHECKING:
    from bios.motion.actor import Actor
    from bios.motion.animation import Animation, AnimationFrame, AnimationPlayer, AnimationSample
    from bios.motion.clips import ClipSheet
    from bios.motion.curve import ArcLengthTable, Curve
    from bios.motion.easing import Easing, ease
    from bios.motion.files import PaletteAnimation, SheetAnimation
    from bios.motion.nodes import FacingPolicy, ResumePolicy, SpritePathMove, SpritePathNode, SpritePathSample
    from bios.motion.pacing import PathPacing
    from bios.motion.rate_players import PalettePlayer, SheetPlayer
    from bios.motion.sprite_path import SpritePath
    from bios.motion.swarm import PathSwarm
    from bios.motion.timing import PlaybackMode, lround, ticks_for_duration
    from bios.motion.tween import Tween, TweenPlayer, TweenSample, TweenSegment
    from bios.motion.walker import PathWalker
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
