"""Public names that are imported when first used, so that a game starts without what it never needs."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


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
