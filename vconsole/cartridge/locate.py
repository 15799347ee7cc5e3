"""Find a cartridge's files from the name or path that the user typed. Nothing here runs a cartridge."""

import os
from pathlib import Path
from typing import NamedTuple

from vconsole.cartridge.errors import CartridgeError


class Cartridge(NamedTuple):
    """Where a cartridge is. `main` is the absolute path of the file that defines its `main` function."""

    name: str
    main: Path

    @property
    def root(self) -> Path:
        """The folder of its modules and assets."""
        return self.main.parent


CartridgeLike = Cartridge | str | os.PathLike[str]


def bundled_folder() -> Path:
    package = Path(__file__).resolve().parent.parent
    installed = package / "cartridges"
    return installed if installed.is_dir() else package.parent / "cartridges"


def bundled_names() -> list[str]:
    """The cartridges that come with the console."""
    return sorted(main.parent.name for main in bundled_folder().glob("*/main.py"))


def find(cartridge: CartridgeLike) -> Cartridge:
    """Find a `.py` or `.vcart` file, a folder with `main.py` or, failing those, a bundled cartridge."""
    if isinstance(cartridge, Cartridge):
        return cartridge
    typed = os.fspath(cartridge)
    path = Path(os.path.realpath(os.path.expanduser(typed)))
    for main in (path / "main.py", path, Path(f"{path}.py")):
        if main.suffix.lower() == ".py" and os.path.isfile(main):
            return Cartridge(main.parent.name if main.name == "main.py" else main.stem, main)
    if os.path.isfile(path) and ".vcart" in (path.suffix.lower(), Path(typed).suffix.lower()):
        from vconsole.cartridge.archive import unpack

        manifest, folder = unpack(path)
        return Cartridge(manifest.name, folder / manifest.main)
    if typed in bundled_names():
        return Cartridge(typed, bundled_folder() / typed / "main.py")
    raise _not_a_cartridge(typed, path)


def _not_a_cartridge(typed: str, path: Path) -> CartridgeError:
    if os.path.isdir(path):
        return CartridgeError(
            f"The folder {path} has no main.py.", "Add one that defines main(console), or name a .py file."
        )
    if os.path.exists(path):
        return CartridgeError(
            f"{path} is not a cartridge.", "Name a .py or .vcart file, or a folder with a main.py."
        )
    from difflib import get_close_matches

    names = bundled_names()
    guess = "".join(f"Did you mean {name}? " for name in get_close_matches(typed, names, n=1))
    return CartridgeError(
        f'There is no cartridge "{typed}".',
        f"{guess}Name a .py file, a folder with a main.py, or one of: {', '.join(names)}.",
    )
