"""The fields of the registers for the features that came from the NES, the SNES and the Genesis."""

from vconsole.hardware.register_map.register import Field

QUIRKS = (
    Field("wrap_tiles", 0, 1, "tile numbers wrap at the end of VRAM, and a sprite's within their 16x16 grid"),
    Field("wrap_lines", 1, 1, "a sprite that passes line 255 comes back at line 0"),
    Field("far_left", 2, 1, "a sprite at x = -256 counts against the line limits as if it showed"),
    Field("sprite_masks", 3, 1, "a sprite 128 pixels left of the picture hides the later ones on its lines"),
    Field("attribute_rows", 4, 1, "a name table has 32 rows, and the last two show its attribute bytes"),
)
LEFT_MASK = (Field("tiles", 0, 1, "the tile layers"), Field("sprites", 1, 1, "the sprites"))
TINT = (
    Field("greyscale", 0, 1, "show every colour as a grey"),
    Field("red", 1, 1, "emphasise red: dim the other channels to three quarters"),
    Field("green", 2, 1, "emphasise green"),
    Field("blue", 3, 1, "emphasise blue"),
)
SHADOW = (
    Field("enabled", 0, 1, "a pixel is in shadow unless a cell there, or its sprite, has priority"),
    Field("palette", 8, 8, "the sprite palette whose colour 14 highlights and whose colour 15 shadows"),
)
MATH = (
    Field("backdrop", 0, 1, "the backdrop takes colour math"),
    Field("sub_screen", 1, 1, "the other operand is the sub screen; otherwise it is FIXED_COLOR"),
    Field("half", 2, 1, "halve the result, except over a hole in the sub screen or a pixel turned black"),
    Field("subtract", 3, 1, "subtract the other operand; otherwise add it"),
    Field("forbid", 4, 2, "where there is no math: 0 nowhere, 1 outside MATH_MASK, 2 inside, 3 everywhere"),
    Field("black", 6, 2, "where the main screen turns black first, likewise"),
)
MASK_AREA = (
    Field("invert_1", 0, 1, "take the outside of window 1"),
    Field("use_1", 1, 1, "window 1 is part of the area"),
    Field("invert_2", 2, 1, "take the outside of window 2"),
    Field("use_2", 3, 1, "window 2 is part of the area"),
    Field("logic", 4, 2, "how two windows are joined: 0 OR, 1 AND, 2 XOR, 3 XNOR"),
)
MASK = (
    *MASK_AREA,
    Field("main", 6, 1, "the area is cut out of it on the main screen"),
    Field("sub", 7, 1, "the area is cut out of it on the sub screen"),
)
SCREEN = (
    Field("main", 0, 1, "draw it on the main screen"),
    Field("sub", 1, 1, "draw it on the sub screen"),
    Field("math", 2, 1, "its pixels on the main screen take colour math"),
    Field("direct", 3, 1, "a layer's 8-bit pixels are colours themselves, BBGGGRRR"),
    Field("math_palette", 8, 8, "sprites of lower palettes than this take no math"),
)
LEVELS = Field("levels", 1, 1, "a sprite's `priority`, 0..3, picks its depth from DEPTHS")
DEPTHS = tuple(Field(f"priority_{level}", 8 * level, 8, "their depth") for level in range(4))
SPLIT = (
    Field("enabled", 0, 1, "it does not scroll, and covers the lines above Y and the columns left of X"),
    Field("right", 1, 1, "it covers the columns from X on instead"),
    Field("below", 2, 1, "it covers the lines from Y down instead"),
)
MODE_7 = (
    Field("enabled", 0, 1, "BG0 shows the 128x128 map in VRAM's even bytes, with tiles from the odd bytes"),
    Field("flip_x", 1, 1, "mirror the screen left to right"),
    Field("flip_y", 2, 1, "mirror the screen top to bottom"),
    Field("outside", 3, 2, "beyond the map: 0 and 1 repeat it, 2 is a hole, 3 is tile 0"),
)
