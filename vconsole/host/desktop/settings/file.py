"""The player's settings, and the file that keeps them."""

import itertools
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from vconsole.cartridge.files import data_folder, write_atomically
from vconsole.host.desktop.input.remapping import DEFAULT_LAYOUT, Layout, control_names, reassigned
from vconsole.host.session.speaker import FULL_VOLUME

FORMAT = "vconsole-settings"
VERSION = 1
_MAX_BYTES = 64 << 10
_MAX_DEPTH = 16
_SWITCHES = ("muted", "smooth", "lcd_grid", "lcd_colors")


class Settings(NamedTuple):
    volume: int = FULL_VOLUME
    muted: bool = False
    smooth: bool = True
    lcd_grid: bool = False
    lcd_colors: bool = False
    controls: Layout = DEFAULT_LAYOUT


class _NewerVersion(ValueError):
    """A later release wrote the file, and may still want it."""


def _is_too_deep(value: object, depth_left: int = _MAX_DEPTH) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth_left < 0 or any(_is_too_deep(item, depth_left - 1) for item in inner)


def _parse_document(data: bytes) -> dict[str, Any]:
    if len(data) > _MAX_BYTES:
        raise ValueError(f"it is larger than {_MAX_BYTES >> 10} KiB")
    try:
        document = json.loads(data) if data.strip() else {}
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno} is not JSON ({error.msg})") from None
    except (UnicodeDecodeError, RecursionError):
        raise ValueError("it is not JSON in UTF-8, or is nested too deeply") from None
    if not isinstance(document, dict) or document.get("format", FORMAT) != FORMAT:
        raise ValueError("it is not a vconsole settings file")
    version = document.get("version", VERSION)
    if type(version) not in (int, float) or not version >= 1:
        raise ValueError(f'"version" must be the number {VERSION}')
    if version != VERSION:
        raise _NewerVersion(f"it has version {version!r}, and this vconsole reads version {VERSION}")
    if _is_too_deep(document):
        raise ValueError(f"it is nested more than {_MAX_DEPTH} deep")
    return document


def _parse_layout(given: object) -> Layout:
    """A target that the file leaves out keeps its default controls, except any that the file uses."""
    if not isinstance(given, dict):
        raise ValueError('"controls" must be an object')
    chosen = {}
    for section, defaults in DEFAULT_LAYOUT.items():
        targets = given.get(section, {})
        known = control_names(section)
        if not isinstance(targets, dict):
            raise ValueError(f'"{section}" must be an object')
        for typed, value in targets.items():
            target = typed.lower() if section == "actions" else typed.upper()
            if target not in defaults and section == "actions":
                continue  # A later release may have more actions.
            if target not in defaults:
                raise ValueError(f'"{section}" has no button {typed!r}; it has {", ".join(defaults)}')
            listed = value if isinstance(value, list) else [value]
            names = [str(name).strip().upper() for name in listed]
            if unknown := [name for name in names if name not in known]:
                like = "A, DPAD_UP or LEFTX+" if section == "gamepad" else "Z, UP or RETURN"
                raise ValueError(
                    f'"{section}" gives {typed} the control {unknown[0]!r}; use names like {like}'
                )
            chosen[section, target] = names
    layout = DEFAULT_LAYOUT
    for (section, target), names in chosen.items():
        layout, _ = reassigned(layout, section, target, names)
    # The file may give one key two jobs on purpose, so its own choices override that reassignment.
    return {
        section: {target: chosen.get((section, target), names) for target, names in targets.items()}
        for section, targets in layout.items()
    }


def _parse_settings(document: dict[str, Any]) -> Settings:
    values: dict[str, Any] = {
        name: document.get(name, default) for name, default in Settings()._asdict().items()
    }
    for name in _SWITCHES:
        if not isinstance(values[name], bool):
            raise ValueError(f'"{name}" must be true or false')
    if values["volume"] not in range(FULL_VOLUME + 1):
        raise ValueError(f'"volume" must be a whole number from 0 to {FULL_VOLUME}')
    values["volume"] = int(values["volume"])
    if "controls" in document:
        values["controls"] = _parse_layout(document["controls"])
    return Settings(**values)


def _format_json(value: object, indent: str = "") -> str:
    """JSON with each list on one line, which is easier to edit."""
    if not isinstance(value, dict) or not value:
        return json.dumps(value)
    lines = (
        f"{indent}  {json.dumps(key)}: {_format_json(inner, indent + '  ')}" for key, inner in value.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


class SettingsFile:
    """All of a user's games share this file. Problems go to `report` and are not raised, so play goes on."""

    def __init__(self, report: Callable[[str], None], path: Path | None = None) -> None:
        self.path = path or data_folder("settings.json")
        self._report = report
        self._last = Settings()
        self._failure_reported = False

    def _read(self) -> tuple[dict[str, Any], Settings]:
        try:
            with open(self.path, "rb") as stream:
                document = _parse_document(stream.read(_MAX_BYTES + 1))
        except (FileNotFoundError, NotADirectoryError):
            document = {}
        return document, _parse_settings(document)

    def load(self) -> Settings:
        try:
            _, self._last = self._read()
        except (ValueError, OSError) as error:
            remedy = (
                "Upgrade vconsole to use it"
                if isinstance(error, _NewerVersion)
                else "Correct it or delete it"
            )
            reason = getattr(error, "strerror", None) or error
            self._report(f"Cannot use {self.path}: {reason}. {remedy}; until then the defaults apply.")
        return self._last

    def store(self, settings: Settings) -> None:
        """Write only the settings that have changed, so that another running game's changes are kept."""
        now = settings._asdict()
        before = self._last._asdict()
        changes = {name: value for name, value in now.items() if value != before[name]}
        if not changes:
            return
        try:
            document, stored = self._read_or_set_aside()
            whole = {"format": FORMAT, "version": VERSION, **stored._asdict(), **document, **changes}
            write_atomically(self.path, f"{_format_json(whole)}\n".encode())
            self._last = settings
        except (_NewerVersion, OSError) as error:
            if not self._failure_reported:
                reason = getattr(error, "strerror", None) or error
                self._report(f"Cannot write {self.path}: {reason}. Changes will last until you quit.")
            self._failure_reported = True

    def _read_or_set_aside(self) -> tuple[dict[str, Any], Settings]:
        try:
            return self._read()
        except _NewerVersion:
            raise
        except ValueError:
            names = (self.path.with_name(f"settings-damaged-{number}.json") for number in itertools.count(1))
            aside = next(name for name in names if not os.path.lexists(name))
            os.rename(self.path, aside)
            self._report(f"The settings file that could not be used is now {aside}.")
            return {}, self._last
