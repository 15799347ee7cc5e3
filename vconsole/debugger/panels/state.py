"""The `state` panel."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from pygame import Rect

from vconsole.debugger.breakpoints import VariableBreak
from vconsole.debugger.game_view import Screen
from vconsole.debugger.latest import Latest
from vconsole.debugger.lookback import Lookback
from vconsole.debugger.panels.base import Panel, break_button
from vconsole.debugger.panels.variable_list import VariableList
from vconsole.debugger.panels.watch_plots import WatchPlots
from vconsole.debugger.panels.world_view import WorldView
from vconsole.debugger.ui import theme
from vconsole.debugger.ui.canvas import UiCanvas
from vconsole.debugger.ui.layout import above, below
from vconsole.debugger.ui.widgets import BUTTON, Facts, Toolbar
from vconsole.debugger.variables import Path, RunningGame, VariableTree, path_text, read_tree, roots_of
from vconsole.debugger.workbench import Workbench


@dataclass(frozen=True)
class _ReadVariables:
    opened: frozenset[Path]

    def __call__(self, game: RunningGame) -> VariableTree:
        return read_tree(roots_of(game), self.opened)


class StatePanel(Panel):
    """The game's own variables and watched values, with its bodies and walls drawn over the picture."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._variables = VariableList(bench.code)
        self._trees: Lookback[VariableTree] = Lookback(bench)
        self._tree: Latest[VariableTree | None] = Latest()
        self._plots = WatchPlots(bench)
        self._world = WorldView(bench)

    def move(self, across: int, down: int) -> None:
        self._variables.move(across, down)

    def page(self, step: int) -> None:
        self._variables.page(step)

    def _read_tree(self) -> VariableTree | None:
        """Opening a value can ask for members that the tree lacks, and it is then read again."""
        while True:
            wanted = self._variables.wanted
            ask = partial(self._trees.ask, _ReadVariables(wanted))
            tree = self._tree.get((self.bench.plan, wanted), ask) or ask()
            self._variables.open_in(tree or VariableTree())
            if self._variables.wanted == wanted:
                return tree

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        tree = self._read_tree()
        self._world.show((tree or VariableTree()).shapes)
        plots = below(rect, rect.bottom - self._plots.height)
        world = below(above(rect, plots.y), plots.y - self._world.height)
        self._draw_variables(canvas, above(rect, world.y - 6), tree)
        self._world.draw(canvas, world)
        self._plots.draw(canvas, plots)

    def _draw_variables(self, canvas: UiCanvas, rect: Rect, tree: VariableTree | None) -> None:
        if tree is None or not tree.roots:
            facts = Facts(canvas, rect)
            facts.heading("Looking for this frame's variables" if tree is None else "No variables")
            facts.note(self.bench.past.waiting if tree is None else "The cartridge's main is not running.")
            return
        bar = Toolbar(canvas, rect.x, rect.y)
        chosen = self._variables.chosen
        if chosen and len(chosen) > 1:
            hint = f"Pause at the line that next changes {path_text(chosen)}."
            break_button(bar, self.bench, VariableBreak(chosen), hint, "Break on change")
        earlier = self._trees.earlier
        if earlier:
            bar.label(f"Orange has changed since step {self._trees.earlier_step}.", theme.ORANGE)
        else:
            bar.label("Go on a step to see what changes.")
        changed = tree.changes_since(earlier) if earlier else ()
        self._variables.draw(canvas, below(rect, rect.y + BUTTON + 4), changed)

    def draw_on_game(self, screen: Screen) -> None:
        self._world.draw_on_game(screen)
