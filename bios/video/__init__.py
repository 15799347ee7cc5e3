"""Frames of sprites, tile layers and text, and the `Video` that sends them to the hardware."""

from bios.geometry.primitives import Anchor, AssetDimensions, AssetSlot, Edge, IntRect, Rotation, Space, Vec2
from bios.geometry.shapes import ShapePoints
from bios.geometry.transform import Transform
from bios.scene.atlas import Atlas, ReadOrder, TransparentIndices
from bios.scene.batch import SpriteBatch
from bios.scene.gradient import Gradient
from bios.scene.layers import Frame, SpriteLayer, TileCell, TileLayer, TileWrap
from bios.scene.masks import FrozenSpriteMask, SpriteMask
from bios.scene.palette import Palette
from bios.scene.sprite import Sprite
from bios.scene.text.font import Font
from bios.scene.text.text import Text
from bios.scene.tracing import ShapeTrace
from bios.video.canvas import Canvas
from bios.video.video import Video
from vconsole.hardware.api import BlendMode, HardwareLimitError

__all__ = [
    "Anchor",
    "AssetDimensions",
    "AssetSlot",
    "Atlas",
    "BlendMode",
    "Canvas",
    "Edge",
    "Font",
    "Frame",
    "Gradient",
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
