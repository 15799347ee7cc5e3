"""Checks on the fields of a profile or one of its parts. Each error names the field and what it takes."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import NoReturn


def refuse(part: object, field: str, wanted: str) -> NoReturn:
    """Raise the error for a field that does not hold what is `wanted`."""
    raise ValueError(f"{type(part).__name__}.{field} must be {wanted}, not {getattr(part, field)!r}")


def check_whole(part: object, field: str, lowest: int, highest: int | None = None, why: str = "") -> None:
    """The field must be a whole number within inclusive limits. `why` says where a limit comes from."""
    value = getattr(part, field)
    if isinstance(value, Integral) and lowest <= int(value) and (highest is None or int(value) <= highest):
        return
    limits = f"of at least {lowest}" if highest is None else f"from {lowest} to {highest}"
    refuse(part, field, f"a whole number {limits} ({why})" if why else f"a whole number {limits}")


def check_type(part: object, field: str, wanted: type) -> None:
    """The field must be an instance of a class."""
    if not isinstance(getattr(part, field), wanted):
        refuse(part, field, f"a {wanted.__name__}")


def check_items(part: object, field: str, wanted: type, noun: str, most: int | None = None) -> None:
    """The field must be a sequence of at least one `wanted`, and at most `most`. `noun` is their plural."""
    items = getattr(part, field)
    if not isinstance(items, Sequence) or not items or not all(isinstance(item, wanted) for item in items):
        refuse(part, field, f"a tuple of one or more {noun}")
    if most is not None and len(items) > most:
        refuse(part, field, f"at most {most} {noun}")
