"""Maps, whichever editor made them: from the plain `MapData` that a reader gives to a `Level`.

1. `planes` groups the map's layers into *planes*, each of which is one hardware layer.
2. A plane is a grid of square *blocks*, each of which takes one palette. `layer_tiles` finds the map's
   tiles that fall on a block.
3. `metatiles` paints each different block once. Such a picture, with its animation, is a *metatile*.
4. `palettes` fits the metatiles to the profile, and `art` uploads them.
"""
