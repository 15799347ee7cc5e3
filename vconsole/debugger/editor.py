"""Opens a line of the game in the user's editor."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import PureWindowsPath

from vconsole.hardware.record.code_line import CodeLine

_VARIABLES = ("VCONSOLE_EDITOR", "VISUAL", "EDITOR")
_USUAL_ARGUMENTS = ("+{line}", "{file}")
_ARGUMENTS = {
    **dict.fromkeys(["code", "code-insiders", "codium", "cursor"], ("--goto", "{file}:{line}")),
    **dict.fromkeys(["subl", "sublime_text", "zed", "hx"], ("{file}:{line}",)),
    **dict.fromkeys(["pycharm", "pycharm64", "charm", "idea", "kate"], ("--line", "{line}", "{file}")),
    "notepad++": ("-n{line}", "{file}"),
    "notepad": ("{file}",),
}


def editor_command(place: CodeLine, environment: Mapping[str, str]) -> list[str]:
    """The words to run. With no editor named, it is Visual Studio Code."""
    setting = next((environment[name] for name in _VARIABLES if environment.get(name, "").strip()), "code")
    # On Windows a backslash is part of a path, and does not escape anything.
    words = shlex.split(setting.replace("\\", "\\\\") if os.name == "nt" else setting)
    if not any("{file}" in word for word in words):
        words += _ARGUMENTS.get(PureWindowsPath(words[0]).stem.lower(), _USUAL_ARGUMENTS)
    return [word.replace("{line}", str(place.line)).replace("{file}", place.file) for word in words]


def open_in_editor(place: CodeLine) -> str:
    """Start the editor, without waiting for it. Returns what to tell the user."""
    try:
        program, *arguments = editor_command(place, os.environ)
        subprocess.Popen([shutil.which(program) or program, *arguments])
    except (OSError, ValueError) as error:
        return f"Cannot start an editor ({error}). Set VCONSOLE_EDITOR to its command, such as: subl"
    return f"Opening {os.path.basename(place.file)} at line {place.line} in {program}"
