"""Show only some of an Aseprite file's layers."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from bios.files.images.aseprite.parse import AseFile, AseLayer
from bios.files.reading import AssetError

_MAX_LISTED = 30


def show_only(document: AseFile, names: Collection[str]) -> None:
    """Show the layers with these names or `group/layer` paths, hidden or not, and hide the others.

    A group that is named keeps its members as they were saved.
    """
    paths = dict(_paths(document.top_layers, ""))
    chosen: set[int] = set()
    for name in names:
        matches = [layer.number for layer in document.layers if name in (layer.name, paths[layer.number])]
        if not matches:
            listed = ", ".join(map(repr, list(paths.values())[:_MAX_LISTED]))
            raise AssetError(document.path, f"it has no layer {name!r}", f"choose among {listed}")
        chosen.update(matches)
    _apply(document.top_layers, chosen, in_chosen_group=False)


def _paths(layers: list[AseLayer], prefix: str) -> Iterator[tuple[int, str]]:
    for layer in layers:
        yield layer.number, prefix + layer.name
        yield from _paths(layer.children or [], f"{prefix}{layer.name}/")


def _apply(layers: list[AseLayer], chosen: set[int], in_chosen_group: bool) -> bool:
    """Set `shown` on each layer, and say whether any of them is chosen or holds one that is."""
    holds_choice = False
    for layer in layers:
        is_wanted = layer.number in chosen or (in_chosen_group and layer.shown)
        leads_to_choice = _apply(layer.children or [], chosen, is_wanted)
        layer.shown = is_wanted or leads_to_choice
        holds_choice |= leads_to_choice or layer.number in chosen
    return holds_choice
