"""`Save`: a dict that lives in `sram`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from bios.saves.encoding import decode, encode
from bios.saves.live import Adopter, LiveDict

if TYPE_CHECKING:
    from vconsole.hardware.api import Console


class _SavedValues:
    """One console's values, shared by all its `Save` objects."""

    def __init__(self, console: Console) -> None:
        self._sram = console.sram
        self._revision: int | None = None
        self._values = LiveDict()
        self._defaults: dict[str, Any] = {}

    def current(self) -> LiveDict:
        if self._revision != self._sram.revision:
            self._values = self.adopt(decode(self._sram.dump()))
            self._revision = self._sram.revision
            self._fill_in(self._defaults)
        return self._values

    def add_defaults(self, defaults: Mapping[str, Any]) -> None:
        """They also apply if `sram` is replaced later, as it is when a reload skips to a checkpoint."""
        self.current()
        self._defaults = {**defaults, **self._defaults}
        self._fill_in(defaults)

    def _fill_in(self, defaults: Mapping[str, Any]) -> None:
        # Defaults reach sram only with the first change, so a game that saves nothing leaves no file.
        for key, value in defaults.items():
            dict.setdefault(self._values, key, self.adopt(value))

    def adopt(self, value: Any) -> Any:
        return Adopter(self._commit).adopt(value)

    def _commit(self) -> None:
        values = self.current()
        self.adopt(values)  # What is written must be within the limits that reading applies.
        self._sram[:] = encode(values, len(self._sram))
        self._revision = self._sram.revision


class Save(MutableMapping[str, Any]):
    """JSON-like values by name. Every change, however deep inside a value, is written to `sram` at once.

    `defaults` fills in the keys that the save lacks. `reset=True` first erases whatever `sram` holds.
    """

    def __init__(
        self, console: Console, defaults: Mapping[str, Any] | None = None, *, reset: bool = False
    ) -> None:
        if not hasattr(console, "sram"):
            raise TypeError(f"Save needs the console, not {console!r}: write bios.Save(console)")
        contents = console.system.get("save")
        if not isinstance(contents, _SavedValues):
            contents = console.system["save"] = _SavedValues(console)
        self._contents = contents
        self._defaults = self._contents.adopt(dict(defaults or {}))
        if reset:
            console.sram.load(b"")
        self._contents.add_defaults(self._defaults)

    def __getitem__(self, key: str) -> Any:
        return self._contents.current()[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self._contents.current()[key] = value

    def __delitem__(self, key: str) -> None:
        del self._contents.current()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._contents.current()))

    def __len__(self) -> int:
        return len(self._contents.current())

    def __repr__(self) -> str:
        return f"Save({self._contents.current()!r})"

    def snapshot(self, key: str) -> Any:
        """A deep copy of a value, whose changes do not reach the save. Load a save slot with this."""
        return deepcopy(self[key])

    def setdefault(self, key: str, default: Any = None) -> Any:
        """As a dict's. A list or dict that it returns saves its own changes."""
        return self._contents.current().setdefault(key, default)

    def update(self, *values: Any, **named: Any) -> None:
        """Change several values together: all of them, or none."""
        self._contents.current().update(*values, **named)

    def clear(self) -> None:
        """Go back to the defaults."""
        values = self._contents.current()
        dict.clear(values)
        values.update(self._defaults)
