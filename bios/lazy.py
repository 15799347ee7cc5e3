"""Import only what a game uses: before its first frame if its code shows that, and else at first use."""

import sys
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from importlib import import_module

# What each of these methods and widgets imports when it is first used.
_IMPORTS_OF_NAMES = {
    **{widget: ["bios.submit.text.placer"] for widget in ("Bar", "Box", "Dialogue", "Menu", "Text")},
    "load": ["bios.assets.art"],
    "load_map": ["bios.assets.map_loading", "defusedxml.ElementTree"],
    "load_sample": ["soundfile"],
    "route": ["bios.motion.paths.sprite_path"],
}


def lazy_names(package: str, names: Mapping[str, str]) -> Callable[[str], object]:
    """A `__getattr__` for `package`. `names` lists, for each module within it, the names that it holds."""
    homes = {name: module for module, listed in names.items() for name in listed.split()}

    def find(name: str) -> object:
        owner = sys.modules[package]
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}", name=name, obj=owner)
        value = getattr(import_module(f"{package}.{homes[name]}"), name)
        setattr(owner, name, value)
        return value

    return find


def import_ahead(names_in_code: Set[str]) -> None:
    """Import now what a cartridge's code mentions, so that its first use does not stall a frame of play."""
    bios = sys.modules["bios"]
    for name in sorted(names_in_code & set(bios.__all__)):
        getattr(bios, name)
    for name in sorted(names_in_code & _IMPORTS_OF_NAMES.keys()):
        for module in _IMPORTS_OF_NAMES[name]:
            # A web page has no soundfile. Elsewhere, the call that needs a broken library reports it.
            with suppress(ImportError, OSError):
                import_module(module)
