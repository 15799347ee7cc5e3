"""Motion as data: tweens, animations, curves, sprite paths and attachments. It needs no console."""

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
