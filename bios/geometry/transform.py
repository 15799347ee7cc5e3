"""Projective transforms of the plane."""

from __future__ import annotations

import math
from dataclasses import dataclass

from bios.geometry.primitives import PLAIN_TYPES, Point, Vec2, plain_number

# The exact cosine and sine of 0, 90, 180 and 270 degrees.
_QUARTER_TURNS = ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))
_COEFFICIENT_NAMES = ("m00", "m01", "m02", "m10", "m11", "m12", "m20", "m21", "m22")


@dataclass(frozen=True, slots=True)
class Transform:
    """A 3x3 matrix, by rows, acting on the column (x, y, 1)."""

    m00: float = 1
    m01: float = 0
    m02: float = 0
    m10: float = 0
    m11: float = 1
    m12: float = 0
    m20: float = 0
    m21: float = 0
    m22: float = 1

    def __post_init__(self) -> None:
        if not PLAIN_TYPES.issuperset(map(type, self.coefficients)):
            for name, value in zip(_COEFFICIENT_NAMES, self.coefficients, strict=True):
                object.__setattr__(self, name, plain_number(value))

    @property
    def coefficients(self) -> tuple[float, float, float, float, float, float, float, float, float]:
        """The nine numbers, row by row."""
        return (self.m00, self.m01, self.m02, self.m10, self.m11, self.m12, self.m20, self.m21, self.m22)

    @staticmethod
    def identity() -> Transform:
        """The transform that moves nothing."""
        return IDENTITY

    @staticmethod
    def translation(dx: float, dy: float) -> Transform:
        """A move by (`dx`, `dy`)."""
        return Transform(1, 0, dx, 0, 1, dy)

    @staticmethod
    def scale(sx: float, sy: float | None = None, pivot: Point = (0, 0)) -> Transform:
        """A scale about `pivot`; by `sx` both ways if there is no `sy`."""
        return _about(pivot, sx, 0, 0, sx if sy is None else sy)

    @staticmethod
    def rotation(degrees: float, pivot: Point = (0, 0)) -> Transform:
        """Clockwise on screen; exact at multiples of 90."""
        degrees = plain_number(degrees)
        if degrees % 90 == 0:
            cosine, sine = _QUARTER_TURNS[int(degrees // 90) % 4]
        else:
            radians = math.radians(degrees % 360)
            cosine, sine = math.cos(radians), math.sin(radians)
        return _about(pivot, cosine, 0.0 - sine, sine, cosine)

    @staticmethod
    def skew(kx: float, ky: float, pivot: Point = (0, 0)) -> Transform:
        """A shear about `pivot`: x gains `kx` times y, and y gains `ky` times x."""
        return _about(pivot, 1, kx, ky, 1)

    @staticmethod
    def perspective(gx: float, gy: float) -> Transform:
        """Divides each point by `gx * x + gy * y + 1`."""
        return Transform(m20=gx, m21=gy)

    def then(self, other: Transform) -> Transform:
        """This transform followed by `other`."""
        a, b, c, d, e, f, g, h, i = self.coefficients
        p, q, r, s, t, u, v, w, z = other.coefficients
        return Transform(
            p * a + q * d + r * g, p * b + q * e + r * h, p * c + q * f + r * i,
            s * a + t * d + u * g, s * b + t * e + u * h, s * c + t * f + u * i,
            v * a + w * d + z * g, v * b + w * e + z * h, v * c + w * f + z * i,
        )  # fmt: skip

    def apply(self, point: Point) -> Vec2:
        """Map a point. One on the horizon of a perspective has no image, and gives NaNs."""
        x, y = map(plain_number, point)
        w = self.m20 * x + self.m21 * y + self.m22
        if w == 0:
            return Vec2(math.nan, math.nan)
        return Vec2(
            (self.m00 * x + self.m01 * y + self.m02) / w, (self.m10 * x + self.m11 * y + self.m12) / w
        )

    def inverse(self) -> Transform:
        """The transform that undoes this one. Raises ValueError if there is none."""
        inverse = inverse_or_none(self)
        if inverse is None:
            raise ValueError(
                f"{self} is singular (it flattens the plane, as a scale of 0 does): it has no inverse"
            )
        return inverse


IDENTITY = Transform()


def _about(pivot: Point, a: float, b: float, c: float, d: float) -> Transform:
    """The 2x2 matrix [[a, b], [c, d]], applied so that `pivot` stays where it is."""
    x, y = pivot
    numbers = (x, y, a, b, c, d)
    if not PLAIN_TYPES.issuperset(map(type, numbers)):
        x, y, a, b, c, d = map(plain_number, numbers)
    return Transform(a, b, x - (a * x + b * y), c, d, y - (c * x + d * y))


def inverse_or_none(transform: Transform) -> Transform | None:
    """The inverse, or None if the transform is singular."""
    a, b, c, d, e, f, g, h, i = transform.coefficients
    cofactor_a = e * i - f * h
    cofactor_b = f * g - d * i
    cofactor_c = d * h - e * g
    determinant = a * cofactor_a + b * cofactor_b + c * cofactor_c
    # Rounding can leave a singular matrix with a determinant that is not quite 0. So the determinant is
    # compared with the size of the products that it was summed from.
    magnitude = (
        abs(a) * (abs(e * i) + abs(f * h))
        + abs(b) * (abs(f * g) + abs(d * i))
        + abs(c) * (abs(d * h) + abs(e * g))
    )
    if not abs(determinant) > 1e-14 * magnitude:
        return None
    adjugate = (
        cofactor_a, c * h - b * i, b * f - c * e,
        cofactor_b, a * i - c * g, c * d - a * f,
        cofactor_c, b * g - a * h, a * e - b * d,
    )  # fmt: skip
    return Transform(*[value / determinant for value in adjugate])


def is_before_horizon(transform: Transform, x: float, y: float) -> bool:
    """Whether a transform can draw a point. A perspective draws nothing on or beyond its horizon."""
    return transform.m20 * x + transform.m21 * y + transform.m22 > 0
