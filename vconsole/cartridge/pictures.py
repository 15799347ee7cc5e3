"""Pictures as arrays and as PNG files."""

import os

import numpy as np
from numpy.typing import NDArray

from vconsole.cartridge.files import atomic_file

Picture = NDArray[np.uint8]


def save_png(path: str | os.PathLike[str], picture: Picture) -> None:
    """Write an array of shape (height, width, 3) as RGB, or one of (height, width, 4) as RGBA."""
    from PIL import Image

    with atomic_file(path) as stream:
        Image.fromarray(picture).save(stream, "PNG")


def read_png(path: str | os.PathLike[str]) -> Picture:
    from PIL import Image

    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))
