"""The console's system library: sprites, tile maps, effects, motion, art, worlds, sound and saves."""

from typing import TYPE_CHECKING

from bios.lazy import lazy_names

# Every public name, by the part that holds it. A part is imported when one of its names is first used.
_NAMES = {
    "video": """
        Anchor AssetDimensions AssetSlot Atlas BlendMode Canvas Edge Font Frame FrozenSpriteMask
        Gradient HardwareLimitError IntRect Palette ReadOrder Rotation ShapePoints ShapeTrace Space Sprite
        SpriteBatch SpriteLayer SpriteMask Text TileCell TileLayer TileWrap Transform TransparentIndices
        Vec2 Video
    """,
    "ui": """
        Bar Box Dialogue Menu fade wait
    """,
    "assets": """
        Art AssetError EntityRef Level MapObject MapTile Picture read_image
    """,
    "motion": """
        Actor Animation AnimationFrame AnimationPlayer AnimationSample ArcLengthTable ClipSheet Curve Easing
        FacingPolicy PaletteAnimation PalettePlayer PathPacing PathSwarm PathWalker PlaybackMode
        ResumePolicy SheetAnimation SheetPlayer SpritePath SpritePathMove SpritePathNode SpritePathSample
        Tween TweenPlayer TweenSample TweenSegment ease lround ticks_for_duration
    """,
    "effects": """
        Axis Bloom ColorFill ColorSaturation Custom Gleam Glow Region Ripple RowDisplacement Scope
        ScreenSpaceEffect StencilMode Swirl Transparency stencil
    """,
    "world": """
        Body Camera Minimap Particles Scene SceneStack Terrain Transitions Walls simplex_noise
    """,
    "sound": """
        Instrument MMLError Music Sample Sound SoundEffect
    """,
    "saves": """
        Save SaveError
    """,
}

if TYPE_CHECKING:
    from bios.assets import *  # noqa: F403
    from bios.effects import *  # noqa: F403
    from bios.motion import *  # noqa: F403
    from bios.saves import *  # noqa: F403
    from bios.sound import *  # noqa: F403
    from bios.ui import *  # noqa: F403
    from bios.video import *  # noqa: F403
    from bios.world import *  # noqa: F403
else:
    __all__ = [name for names in _NAMES.values() for name in names.split()]
    __getattr__ = lazy_names(__name__, _NAMES)

    def __dir__():
        return __all__
