"""The game's variables as a tree, copied at one moment so that it can be compared with another."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

from vconsole.cartridge.faults import suspended_frames
from vconsole.debugger import values
from vconsole.debugger.world_shapes import WorldShapes, is_shape
from vconsole.hardware import Console
from vconsole.hardware.record.code_line import CodeLine, is_game_code

Path = tuple[str, ...]
"""A root's label, and then the label of each member on the way to a value."""

GLOBALS = "globals"
_NODES_READ_UNASKED = 3000
_LIBRARIES = ("bios.", "vconsole.", "random")


class RunningGame(NamedTuple):
    """A console, and the generator that its cartridge's `main` returned."""

    console: Console
    generator: object


@dataclass(slots=True)
class Variable:
    """One value of the tree. `children` is None if it has members that were not read."""

    path: Path
    text: str
    fingerprint: object
    children: list[Variable] | None
    source: CodeLine | None = None
    """For a function, the line that it has come to."""
    same_as: Path | None = None
    """Where the same object was met first, and so was read."""


@dataclass
class VariableTree:
    roots: list[Variable] = field(default_factory=list)
    by_path: dict[Path, Variable] = field(default_factory=dict)
    shapes: WorldShapes = field(default_factory=WorldShapes)

    def changes_since(self, before: VariableTree) -> set[Path]:
        """The values that are new or differ, and everything that holds one."""
        changed: set[Path] = set()
        for path, variable in self.by_path.items():
            if old := before.by_path.get(path):
                differs = old.fingerprint != variable.fingerprint
            else:
                parent = before.by_path.get(path[:-1])
                differs = parent is not None and parent.children is not None
            if differs:
                changed.update(path[:length] for length in range(1, len(path) + 1))
        for path, variable in self.by_path.items():
            if variable.same_as in changed:
                changed.add(path)
                # This goes up only through collections, or every object that knows the hero would be marked.
                while path[-1].startswith("["):
                    path = path[:-1]
                    changed.add(path)
        return changed


def path_text(path: Path) -> str:
    """A path as Python would write it, such as `guards[2].body.x`."""
    labels = path[1:] or path
    return "".join(label if label.startswith("[") else f".{label}" for label in labels).removeprefix(".")


def roots_of_frames(frames: Iterable[FrameType]) -> dict[str, Any]:
    """The game's own functions among some frames, by label."""
    roots: dict[str, Any] = {}
    for frame in filter(is_game_code, frames):
        _add_root(roots, f"{frame.f_code.co_name}()", frame)
    return roots


def roots_of(game: RunningGame) -> dict[str, Any]:
    """`main`, the generators running beneath it, the scenes on the stack, and the main module's globals."""
    frames = [frame for frame, _ in suspended_frames(game.generator)]
    roots = roots_of_frames(frames)
    if stack := game.console.system.get("scenes"):
        for scene in stack.scenes:
            _add_root(roots, f"scene {type(scene).__name__}", scene)
    if frames:
        roots[GLOBALS] = _Globals(frames[0].f_globals)
    return roots


def _add_root(roots: dict[str, Any], label: str, value: object) -> None:
    roots[f"{label} #{len(roots)}" if label in roots else label] = value


@dataclass
class _Globals:
    namespace: dict[str, Any]


def _members(value: object) -> dict[str, Any]:
    if type(value) is not _Globals:
        return values.members(value)
    named = value.namespace.items()
    return {name: item for name, item in named if not name.startswith("__") and not values.is_code(item)}


class Reading(NamedTuple):
    """A variable's value at one moment."""

    fingerprint: object
    text: str


def read_variable(roots: Mapping[str, Any], path: Path) -> Reading | None:
    """None if nothing is at the path now."""
    holder = roots
    for label in path[:-1]:
        holder = _members(holder.get(label))
    if path[-1] not in holder:
        return None
    value = holder[path[-1]]
    text = values.summary(value)
    return Reading(values.fingerprint(value, text), text)


class _Visit(NamedTuple):
    path: Path
    value: object
    """It is held so that it cannot be freed, and pass its id to another."""


def read_tree(roots: Mapping[str, Any], opened: frozenset[Path] = frozenset()) -> VariableTree:
    """Read breadth first, up to a limit. What is in `opened` is read whatever it is."""
    tree = VariableTree()
    waiting: deque[tuple[Variable, object]] = deque()
    visited: dict[int, _Visit] = {}

    def add(path: Path, value: Any) -> Variable:
        if type(value) is FrameType:
            variable = Variable(path, "", None, None, CodeLine(value.f_code.co_filename, value.f_lineno))
        else:
            text = "" if len(path) == 1 else values.summary(value)
            variable = Variable(path, text, values.fingerprint(value, text), None)
        if values.has_members(value):
            waiting.append((variable, value))
        else:
            variable.children = []
        tree.by_path[path] = variable
        return variable

    tree.roots = [add((label,), value) for label, value in roots.items()]
    while waiting:
        variable, value = waiting.popleft()
        is_new = id(value) not in visited
        if is_new:
            visited[id(value)] = _Visit(variable.path, value)
            if is_shape(type(value)):
                tree.shapes.add(path_text(variable.path), value)
        else:
            variable.same_as = visited[id(value)].path
        has_room = len(tree.by_path) < _NODES_READ_UNASKED
        if variable.path in opened or (is_new and has_room and _is_game_state(variable.path, value)):
            named = _members(value).items()
            variable.children = [add((*variable.path, label), item) for label, item in named]
    return tree


def _is_game_state(path: Path, value: object) -> bool:
    """Whether to read a value unasked. The insides of the library's machinery would only use up the limit."""
    kind = type(value)
    if kind.__module__ == "numpy":
        return False
    if kind is _Globals or not str(kind.__module__).startswith(_LIBRARIES):
        return True
    if path[-1].startswith("[") and getattr(vars(kind).get("__dataclass_params__"), "frozen", False):
        return False  # A tileset alone has hundreds of these, and none of them can change.
    is_plain_data = "__dataclass_fields__" in vars(kind) or "__slots__" in vars(kind)
    return is_plain_data or issubclass(kind, tuple | list | dict)
