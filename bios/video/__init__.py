"""Frames of sprites, tile layers and text, and the `Video` that sends them to the hardware."""

from bios.video.atlas import Atlas, ReadOrder, TransparentIndices
from bios.video.batch import SpriteBatch
from bios.video.geometry import Anchor, AssetDimensions, AssetSlot, IntRect, Rotation, Space, Transform, Vec2
from bios.video.layers import Edge, Frame, SpriteLayer, TileCell, TileLayer, TileWrap
from bios.video.masks import FrozenSpriteMask, SpriteMask
from bios.video.palette import Palette
from bios.video.shapes import ShapePoints
from bios.video.sprite import Sprite
from bios.video.text.dialogue import Dialogue
from bios.video.text.font import Font
from bios.video.text.item import Text
from bios.video.tracing import ShapeTrace
from bios.video.video import Video
from vconsole.hardware import BlendMode, HardwareLimitError

__all__ = [
    "Anchor",
    "AssetDimensions",
    "AssetSlot",
    "Atlas",
    "BlendMode",
    "Dialogue",
    "Edge",
    "Font",
    "Frame",
    "FrozenSpriteMask",
    "HardwareLimitError",
    "IntRect",
    "Palette",
    "ReadOrder",
    "Rotation",
    "ShapePoints",
    "ShapeTrace",
    "Space",
    "Sprite",
    "SpriteBatch",
    "SpriteLayer",
    "SpriteMask",
    "Text",
    "TileCell",
    "TileLayer",
    "TileWrap",
    "Transform",
    "TransparentIndices",
    "Vec2",
    "Video",
]
