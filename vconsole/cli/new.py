"""Write a small working game, with art, sound and a test, into a new folder."""

import argparse
import contextlib
import os
import re
from pathlib import Path
from string import Template

from vconsole.cli.options import UsageError, quoted

_TEMPLATE = Path(__file__).with_name("template")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the game's folder, which must be new or empty")


def _literal(text: str) -> str:
    """The text as a Python string literal, so that a game's name can never become code."""
    written = repr(text)
    return written if '"' in text or "'" in text else f'"{written[1:-1]}"'


def _files(name: str) -> dict[str, bytes]:
    title = re.sub("[-_]", " ", name).strip() or name
    # The ID names the save. Its random part keeps apart the saves of two games that are both called "demo".
    fields = {
        "title": _literal(title[:1].upper() + title[1:]),
        "id": _literal(f"{name}-{os.urandom(3).hex()}"),
    }
    files = {}
    for path in sorted(filter(Path.is_file, _TEMPLATE.iterdir())):
        if path.suffix == ".in":
            text = Template(path.read_text("utf-8")).substitute(fields)
            files[".gitignore" if path.stem == "gitignore" else path.stem] = text.encode()
        else:
            files[path.name] = path.read_bytes()
    return files


def execute(arguments: argparse.Namespace) -> int:
    if not arguments.name.strip():
        raise UsageError("NAME is empty. Give the game a name, as in: vconsole new demo")
    folder = Path(os.path.abspath(os.path.expanduser(arguments.name)))
    existed = os.path.lexists(folder)
    # A folder with only hidden things in it, such as .git or .venv, counts as empty.
    if existed and not (folder.is_dir() and all(name.startswith(".") for name in os.listdir(folder))):
        raise UsageError(f"{folder} already exists, and was left as it is. Choose another name.")
    files = {name: data for name, data in _files(folder.name).items() if not os.path.lexists(folder / name)}
    with contextlib.ExitStack() as undoing:
        if not existed:
            folder.mkdir(parents=True)
            undoing.callback(folder.rmdir)
        for name, data in files.items():
            with open(folder / name, "xb") as stream:
                undoing.callback((folder / name).unlink)
                stream.write(data)
        undoing.pop_all()
    typed = quoted(folder if arguments.name.startswith(("-", "~")) else arguments.name)
    print(f"Wrote a game in {folder}. Its program is main.py.")
    print(f"  Play it, and see each edit:  vconsole run {typed} --watch")
    print(f"  Test it (needs pytest):      python -m pytest {typed}")
    print(f"  Make it a program:           vconsole package {typed}")
    return 0
