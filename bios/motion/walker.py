"""A point that travels along one curve."""

from __future__ import annotations

import math
from fractions import Fraction

from bios.geometry.primitives import Vec2
from bios.motion import checks
from bios.motion.cursor import Cursor
from bios.motion.curve import NOWHERE, ArcLengthTable, Curve
from bios.motion.pacing import SLACK, PathPacing, SpeedPace, check_pacing, make_pace
from bios.motion.timing import Cadence, cut_off, locate


class PathWalker(Cursor):
    """Gives a position and a facing on a curve. Laps at a steady speed join without a hitch."""

    def __init__(
        self, curve_or_table: Curve | ArcLengthTable, pacing: PathPacing, *, profile: Cadence | None = None
    ) -> None:
        super().__init__(profile)
        self._table = _table_of(curve_or_table, "curve_or_table")
        self._facing = Vec2(*NOWHERE)
        self.pacing = pacing

    @property
    def curve(self) -> Curve:
        """What it travels along. Setting it keeps the clock, so call `restart` to begin at the start."""
        return self._table.curve

    @curve.setter
    def curve(self, curve: Curve) -> None:
        self.table = _table_of(curve, "curve")

    @property
    def table(self) -> ArcLengthTable:
        """The curve as it is measured. Setting it sets `curve`."""
        return self._table

    @table.setter
    def table(self, table: ArcLengthTable) -> None:
        self._table = _table_of(table, "table")
        self._reload()

    @property
    def pacing(self) -> PathPacing:
        """Setting it keeps the clock."""
        return self._pacing

    @pacing.setter
    def pacing(self, pacing: PathPacing) -> None:
        self._pacing = check_pacing(pacing)
        self._reload()

    @property
    def position(self) -> Vec2:
        """The point on the curve."""
        return self._table.at_distance(self._distance)

    @property
    def facing(self) -> Vec2:
        """The unit direction of travel. Where the curve has none, the last one seen."""
        return self._facing

    @property
    def distance(self) -> float:
        """How far along the curve the point is, in pixels."""
        return self._distance

    def _bake(self) -> None:
        self._pace = make_pace(self._pacing, self._table.length, self._period)
        self._lap: Fraction | None = None
        if isinstance(self._pace, SpeedPace) and self._pace.length and self._pace.step:
            # A lap's ticks are kept as a fraction, since a float would drift over millions of laps.
            self._lap = Fraction(self._pace.length) / (Fraction(self._pacing.px_per_second) * self._period)

    def _resample(self) -> None:
        backwards = False
        if self._lap is not None:
            self._distance, self._finished = self._wrap_distance(self._lap)
        else:
            total = self._pace.ticks
            tick, self._finished = locate(
                self._mode, self._elapsed, self._elapsed + 1 if total is None else total, self._period
            )
            self._distance = self._pace.distance(tick)
            backwards = self._pace.backwards(tick)
        x, y = self._table.tangent_at_distance(self._distance)
        if x or y:
            self._facing = Vec2(0.0 - x, 0.0 - y) if backwards else Vec2(x, y)

    def _wrap_distance(self, lap: Fraction) -> tuple[float, bool]:
        mode = self._mode
        tick = self._elapsed
        finished = False
        if mode.laps is not None and tick >= math.ceil(mode.laps * lap - Fraction(SLACK)):
            return (self._table.length if mode.laps else 0.0), True
        if mode.duration is not None:
            tick, finished = cut_off(mode.duration, tick, self._period)
        covered = tick * lap.denominator % lap.numerator
        if (lap.numerator - covered) / lap.denominator <= SLACK:
            return 0.0, finished
        top, bottom = self._table.length.as_integer_ratio()
        return covered * top / (lap.numerator * bottom), finished


def _table_of(curve_or_table: Curve | ArcLengthTable, name: str) -> ArcLengthTable:
    if isinstance(curve_or_table, ArcLengthTable):
        return curve_or_table
    return checks.instance(curve_or_table, Curve, name, "Curve.line((0, 0), (40, 0))").arc_table()
