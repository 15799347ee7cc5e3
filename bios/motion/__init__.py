"""Motion as data: tweens, animations, curves, sprite paths and attachments. It needs no console."""

from typing import TYPE_CHECKING

from bios.lazy import lazy_names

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

# These are imported on first use, because loading art needs only `animation`.
_NAMES = {
    "actor": "Actor",
    "animation": "Animation AnimationFrame AnimationPlayer AnimationSample",
    "clips": "ClipSheet",
    "curve": "ArcLengthTable Curve",
    "easing": "Easing ease",
    "files": "PaletteAnimation SheetAnimation",
    "paths.nodes": "FacingPolicy ResumePolicy SpritePathMove SpritePathNode SpritePathSample",
    "pacing": "PathPacing",
    "rate_players": "PalettePlayer SheetPlayer",
    "paths.sprite_path": "SpritePath",
    "swarms.path_swarm": "PathSwarm",
    "timing": "PlaybackMode lround ticks_for_duration",
    "tween": "Tween TweenPlayer TweenSample TweenSegment",
    "walker": "PathWalker",
}

if TYPE_CHECKING:
    from bios.motion.actor import Actor
    from bios.motion.animation import Animation, AnimationFrame, AnimationPlayer, AnimationSample
    from bios.motion.clips import ClipSheet
    from bios.motion.curve import ArcLengthTable, Curve
    from bios.motion.easing import Easing, ease
    from bios.motion.files import PaletteAnimation, SheetAnimation
    from bios.motion.pacing import PathPacing
    from bios.motion.paths.nodes import (
        FacingPolicy,
        ResumePolicy,
        SpritePathMove,
        SpritePathNode,
        SpritePathSample,
    )
    from bios.motion.paths.sprite_path import SpritePath
    from bios.motion.rate_players import PalettePlayer, SheetPlayer
    from bios.motion.swarms.path_swarm import PathSwarm
    from bios.motion.timing import PlaybackMode, lround, ticks_for_duration
    from bios.motion.tween import Tween, TweenPlayer, TweenSample, TweenSegment
    from bios.motion.walker import PathWalker
else:
    __getattr__ = lazy_names(__name__, _NAMES)
