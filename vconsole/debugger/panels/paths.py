"""The `paths` panel."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from pygame import Rect

from vconsole.debugger import decode
from vconsole.debugger.game_view import Screen
from vconsole.debugger.panels.base import Panel
from vconsole.debugger.placing import Placing, sprite_mask
from vconsole.debugger.ui import font, theme
from vconsole.debugger.ui.canvas import ROW, UiCanvas
from vconsole.debugger.ui.layout import below, clamp, split
from vconsole.debugger.ui.widgets import Facts, Scroller, Toolbar, list_row
from vconsole.debugger.variables import RunningGame
from vconsole.debugger.workbench import Workbench
from vconsole.hardware.debug_port import MarkerView, Point, RouteView

_SWITCHES = {
    "routes": theme.BLUE,
    "labels": theme.TEXT,
    "anchors": theme.PINK,
    "pivots": theme.ORANGE,
    "masks": theme.TEAL,
}
_MOST_DRAWN = 96
_FEW = 4
_CLOSE_UP = 6
_FAR = 8000

Mapper = Callable[[Point], Point]


def _views_of(game: RunningGame) -> list[RouteView | MarkerView]:
    return game.console.debug.views()


class PathsPanel(Panel):
    """Live routes, anchors, pivots and masks, drawn over the game."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._on = set(_SWITCHES)
        self._chosen = 0
        self._list = Scroller()
        self._stack = Scroller()
        self._views: list[RouteView | MarkerView] = []
        self._placing = Placing(bench.painter, bench.band)

    def move(self, across: int, down: int) -> None:
        self._chosen = clamp(self._chosen + down, len(self._views))
        self._stack.scroll(across * self._stack.room)

    def page(self, step: int) -> None:
        self.move(0, step * self._list.room)

    def draw(self, canvas: UiCanvas, rect: Rect) -> None:
        bar = Toolbar(canvas, rect.x, rect.y)
        bar.label("draw")
        for name, color in _SWITCHES.items():
            bar.switch(name, color, partial(self._on.symmetric_difference_update, [name]), name in self._on)
        views = self.bench.past.ask(_views_of)
        self._placing = Placing(self.bench.painter, self.bench.band)
        self._views = sorted(views or [], key=lambda view: isinstance(view, MarkerView))
        if views is not None:
            self._views += self._placing.markers(_MOST_DRAWN)
        body = below(rect, rect.y + 30)
        if not self._views:
            facts = Facts(canvas, body)
            facts.heading("Nothing to list" if views is not None else "Looking for this frame's routes")
            nothing = "Each SpritePath and Actor goes here. For bodies and walls, see the state panel."
            facts.note(nothing if views is not None else self.bench.past.waiting)
            return
        self._chosen = clamp(self._chosen, len(self._views))
        upper = Rect(body.topleft, (body.width, 200))
        names, detail = split(upper, 256)
        self._draw_list(canvas, names)
        view = self._views[self._chosen]
        if isinstance(view, RouteView):
            self._draw_stack(canvas, detail, view)
            self._draw_plan(canvas, below(body, upper.bottom + 8), view)
            return
        facts = Facts(canvas, detail, 10)
        facts.heading(f"{view.kind.capitalize()} {view.label!r}")
        facts.fact("sprite", view.sprite_key or "none")
        facts.fact("in layer", _place_text(view.position))
        facts.fact("on screen", _place_text(self._placing.of_layer(view.sprite_key, view.position)))
        if view.linked_to:
            facts.fact("hangs on", _place_text(view.linked_to))
        self._draw_close_up(canvas, below(body, upper.bottom + 8), view)

    def _draw_list(self, canvas: UiCanvas, rect: Rect) -> None:
        facts = Facts(canvas, rect)
        routes = sum(isinstance(view, RouteView) for view in self._views)
        facts.heading(
            f"{decode.counted(routes, 'route')}, {decode.counted(len(self._views) - routes, 'point')}"
        )
        if self.newly(self._chosen):
            self._list.reveal(self._chosen)
        for row, place in self._list.rows(canvas, facts.rest, len(self._views)):
            view = self._views[row]
            list_row(canvas, place, row == self._chosen, partial(setattr, self, "_chosen", row))
            if isinstance(view, RouteView):
                name = view.sprite_key or f"route {row}"
                color = theme.SERIES[row % len(theme.SERIES)]
                about = next((leg.label for leg in view.levels[-1] if leg.current), "")
            else:
                name = view.sprite_key or view.label
                color = _SWITCHES[_switch_of(view)]
                about = view.kind if view.label == name else view.label
            canvas.fill((place.x + 3, place.y + 4, 8, 8), color)
            canvas.text(place.x + 16, place.y + 1, name, width=112)
            canvas.text(place.x + 135, place.y + 1, about, theme.QUIET, width=place.width - 135)

    def _draw_stack(self, canvas: UiCanvas, rect: Rect, view: RouteView) -> None:
        facts = Facts(canvas, rect)
        facts.heading(f"Interrupt stack, top first; at {_place_text(view.position)}")
        rows: list[tuple[str, theme.Color]] = []
        for depth in reversed(range(len(view.levels))):
            note = view.notes[depth] if depth < len(view.notes) else ""
            rows.append((f"{depth}: {note}", theme.GREEN if depth == len(view.levels) - 1 else theme.ORANGE))
            for leg in view.levels[depth]:
                text = f" {'▶' if leg.current else ' '} {leg.label:16} to {_place_text(leg.points[-1])}"
                rows.append((text, theme.TEXT if leg.current else theme.QUIET))
        for row, place in self._stack.rows(canvas, facts.rest, len(rows)):
            canvas.text(place.x, place.y, *rows[row], width=place.width)

    def _draw_plan(self, canvas: UiCanvas, rect: Rect, view: RouteView) -> None:
        """The whole route, however far it strays from the screen."""
        facts = Facts(canvas, rect)
        facts.heading("The whole route, and the screen")
        area = facts.rest
        to_screen = partial(self._placing.of_layer, view.sprite_key)
        points = [to_screen(point) for level in view.levels for leg in level for point in leg.points]
        corners = np.nan_to_num([(0, 0), (self.profile.width, self.profile.height), *points]).clip(-1e9, 1e9)
        low, high = corners.min(axis=0), corners.max(axis=0)
        scale = float((np.subtract(area.size, 32) / (high - low)).min())
        left, top = (area.center - (low + high) / 2 * scale).tolist()
        canvas.fill(area, theme.WELL)
        frame = Rect(left, top, self.profile.width * scale + 1, self.profile.height * scale + 1)
        canvas.fill(frame, theme.PANEL)
        canvas.frame(frame, theme.FAINT)

        def place(point: Point) -> Point:
            x, y = to_screen(point)
            return left + x * scale, top + y * scale

        with canvas.within(area):
            _draw_route(canvas, view, place, theme.SERIES[self._chosen % len(theme.SERIES)])
            _draw_labels(canvas, area, _node_labels(view, place))

    def _draw_close_up(self, canvas: UiCanvas, rect: Rect, view: MarkerView) -> None:
        facts = Facts(canvas, rect)
        facts.heading("Close up")
        area = facts.rest
        whole = Rect(0, 0, self.profile.width, self.profile.height)
        part = Rect(0, 0, area.width // _CLOSE_UP, area.height // _CLOSE_UP)
        part.center = (
            np.nan_to_num(self._placing.of_layer(view.sprite_key, view.position)).clip(0, _FAR).tolist()
        )
        part.clamp_ip(whole)
        picture = self.bench.picture[part.top : part.bottom, part.left : part.right]
        area = canvas.picture(area.x, area.y, picture, _CLOSE_UP)
        with canvas.within(area):
            self._draw_views(
                canvas, area, (area.x - part.x * _CLOSE_UP, area.y - part.y * _CLOSE_UP), _CLOSE_UP
            )

    def draw_on_game(self, screen: Screen) -> None:
        if "masks" in self._on:
            screen.outline(sprite_mask(self.bench.painter, self.bench.hidden), _SWITCHES["masks"])
        self._draw_views(screen.canvas, screen.rect, screen.rect.topleft, screen.scale)

    def _draw_views(self, canvas: UiCanvas, area: Rect, corner: Point, scale: int) -> None:
        """In a crowd, only the chosen one's sprite gets labels."""
        if not self._views:
            return
        labels: list[tuple[Point, str]] = []

        def of_layer(key: str | None, point: Point) -> Point:
            x, y = self._placing.of_layer(key, point)
            left, top = corner
            return left + x * scale, top + y * scale

        chosen = self._views[self._chosen]
        rows = {*range(min(len(self._views), _MOST_DRAWN)), self._chosen}
        for row in sorted(rows, key=lambda row: row == self._chosen):
            view = self._views[row]
            place = partial(of_layer, view.sprite_key)
            akin = view is chosen or (view.sprite_key is not None and view.sprite_key == chosen.sprite_key)
            labelled = akin or len(rows) <= _FEW
            if isinstance(view, RouteView) and "routes" in self._on:
                _draw_route(canvas, view, place, theme.SERIES[row % len(theme.SERIES)])
                if labelled:
                    labels[:0] = _node_labels(view, place)
            elif isinstance(view, MarkerView) and (switch := _switch_of(view)) in self._on:
                if view.linked_to:
                    _draw_line(canvas, [place(view.linked_to), place(view.position)], _SWITCHES[switch])
                color = theme.YELLOW if view is chosen else _SWITCHES[switch]
                _draw_dot(canvas, place(view.position), color, 4 if switch == "anchors" else 2)
                if labelled:
                    labels.insert(0, (place(view.position), view.label))
        if "labels" in self._on:
            _draw_labels(canvas, area, labels)


def _switch_of(view: MarkerView) -> str:
    return "anchors" if view.kind == "anchor" else "pivots"


def _place_text(point: Point) -> str:
    x, y = point
    return f"{x:.6g},{y:.6g}" if max(abs(x), abs(y)) > 1e5 else f"{x:.0f},{y:.0f}"


def _near(point: Point) -> bool:
    return all(abs(coordinate) < _FAR for coordinate in point)


def _draw_line(canvas: UiCanvas, points: list[Point], color: theme.Color, width: int = 1) -> None:
    if len(points := list(filter(_near, points))) > 1:
        canvas.lines(points, (0, 0, 0), width + 2)
        canvas.lines(points, color, width)


def _draw_dot(canvas: UiCanvas, point: Point, color: theme.Color, radius: int = 3) -> None:
    if _near(point):
        canvas.disc(point, radius + 1, (0, 0, 0))
        canvas.disc(point, radius, color)


def _draw_route(canvas: UiCanvas, view: RouteView, place: Mapper, color: theme.Color) -> None:
    """Suspended levels are grey, and the leg being travelled is thick."""
    for level in view.levels:
        is_top = level is view.levels[-1]
        level_color = color if is_top else theme.QUIET
        for leg in level:
            _draw_line(canvas, list(map(place, leg.points)), level_color, 3 if is_top and leg.current else 1)
        for leg in level:
            _draw_dot(canvas, place(leg.points[-1]), level_color)
    _draw_dot(canvas, place(view.position), theme.YELLOW, 4)


def _node_labels(view: RouteView, place: Mapper) -> list[tuple[Point, str]]:
    nodes = [(place(leg.points[-1]), leg.label) for level in reversed(view.levels) for leg in level]
    return [(place(view.position), ""), *nodes]


def _draw_labels(canvas: UiCanvas, area: Rect, labels: Iterable[tuple[Point, str]]) -> None:
    """Each goes at the first corner of its point that covers no other point or label, if there is one."""
    seen = [(point, label) for point, label in labels if _near(point) and area.collidepoint(point)]
    taken = [Rect(x - 2, y - 2, 5, 5) for (x, y), _ in seen]
    for (x, y), label in seen:
        if not label:
            continue
        width = min(len(font.plain(label)), 20) * font.WIDTH + 4
        for corner in (
            (x + 5, y - ROW - 2),
            (x + 5, y + 4),
            (x - width - 5, y - ROW - 2),
            (x - width - 5, y + 4),
        ):
            rect = Rect(corner, (width, ROW - 1))
            if area.contains(rect) and rect.collidelist(taken) < 0:
                taken.append(rect)
                canvas.fill(rect, theme.WINDOW)
                canvas.text(rect.x + 2, rect.y, label, width=width - 4)
                break
