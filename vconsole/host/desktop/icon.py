"""The icon of a window, and of a packaged game."""

from pathlib import Path

from PIL import Image

from vconsole.cartridge.errors import CartridgeError

_SIZE = 256
_MAX_SOURCE_SIZE = 4096


def read_icon(folder: Path) -> Image.Image:
    """The cartridge's icon.png, or else the console's, as a square of RGBA with its pixels kept sharp."""
    path = folder / "icon.png" if (folder / "icon.png").is_file() else Path(__file__).with_name("icon.png")
    try:
        with Image.open(path) as file:
            if max(file.size) > _MAX_SOURCE_SIZE:
                raise ValueError(f"it is more than {_MAX_SOURCE_SIZE} pixels across")
            picture = file.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        remedy = "Save it again as a small PNG, or delete it to get the console's icon."
        raise CartridgeError(f"Cannot use {path} as the icon: {error}.", remedy) from error
    if scale := _SIZE // max(picture.size):
        picture = picture.resize((picture.width * scale, picture.height * scale), Image.Resampling.NEAREST)
    picture.thumbnail((_SIZE, _SIZE))
    icon = Image.new("RGBA", (_SIZE, _SIZE))
    icon.paste(picture, ((_SIZE - picture.width) // 2, (_SIZE - picture.height) // 2))
    return icon
