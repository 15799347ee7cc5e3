"""Read from a game's source the sizes at which it loads each outline font, to draw them ahead."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from vconsole.cartridge.errors import CartridgeError
from vconsole.cartridge.faults import source_line
from vconsole.cli.packaging.contents import parse_module


class _NotConstant(Exception):
    """An expression's value is known only when the game runs."""


class FontSizes:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._modules = {path: parse_module(path) for name, path in files.items() if name.endswith(".py")}
        self._font_classes = {"Font"}
        # Every value given to a name anywhere in the game. None is any but a plain assignment's.
        self._values: dict[str, list[ast.expr | None]] = defaultdict(list)
        for tree in self._modules.values():
            self._note_names(tree)

    def _note_names(self, tree: ast.Module) -> None:
        assigned: dict[ast.AST, ast.expr | None] = {}
        for node in ast.walk(tree):  # This visits an assignment before its targets.
            match node:
                case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target=target, value=value):
                    assigned[target] = value
                case ast.Name(id=name, ctx=ast.Store()) | ast.Attribute(attr=name, ctx=ast.Store()):
                    self._values[name].append(assigned.get(node))
                case ast.arg(arg=name):
                    self._values[name].append(None)
                case ast.alias(name="Font", asname=str(other_name)):
                    self._font_classes.add(other_name)

    def of(self, font: Path) -> set[int | None]:
        """None is the font's own size. Raises CartridgeError if the source does not tell a size."""
        sizes: set[int | None] = set()
        for module, call in self._loads():
            if not self._may_name(_argument(call, 0, "path"), font):
                continue
            size = _argument(call, 1, "size")
            try:
                values = self._constants(size) if size else [None]
            except _NotConstant:
                raise CartridgeError(
                    f"A web page cannot draw {font.name} by itself, so the export must know its size.",
                    'Write the size as a number or a constant, as in Font.load("name.ttf", 16).',
                    [source_line(str(module), call.lineno)],
                ) from None
            heights = (value[-1] if isinstance(value, tuple | list) else value for value in values)
            sizes.update(height for height in heights if height is None or isinstance(height, int))
        return sizes

    def _loads(self) -> Iterator[tuple[Path, ast.Call]]:
        for module, tree in self._modules.items():
            for node in ast.walk(tree):
                match node:
                    case ast.Call(func=ast.Attribute(ast.Name(owner) | ast.Attribute(attr=owner), "load")):
                        if owner in self._font_classes:
                            yield module, node

    def _may_name(self, path: ast.expr | None, font: Path) -> bool:
        if isinstance(path, ast.BinOp) and isinstance(path.op, ast.Div):
            path = path.right
        try:
            names = [str(value).replace("\\", "/").rpartition("/")[2] for value in self._constants(path)]
        except _NotConstant:
            return True
        return font.name.lower() in map(str.lower, names)

    def _constants(self, expression: ast.expr | None) -> list[object]:
        """The values that a literal, or a name that is only ever given literals, can have."""
        choices = [expression]
        match expression:
            case ast.Name(id=name) | ast.Attribute(attr=name):
                choices = self._values[name] or [None]
        try:
            return [ast.literal_eval(choice or "unknown") for choice in choices]
        except (ValueError, TypeError):
            raise _NotConstant from None


def _argument(call: ast.Call, position: int, name: str) -> ast.expr | None:
    """An argument that may be hidden in `*values` or `**values` is given as that expression."""
    for index, argument in enumerate(call.args):
        if index == position or isinstance(argument, ast.Starred):
            return argument
    named = {keyword.arg: keyword.value for keyword in call.keywords}
    return named.get(name) or (ast.Starred(named[None]) if None in named else None)
