"""The manual's pages, and the examples in them."""

import re

from tools.folders import DOCS

_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page, keep_line_numbers=False):
    """A page's Python blocks, in order."""
    text = page.read_text(encoding="utf-8")
    return [
        "\n" * text.count("\n", 0, found.start(1)) * keep_line_numbers + found[1]
        for found in _BLOCK.finditer(text)
    ]


def write_tutorial_game(folder):
    """The tutorial's game, put together as its reader would."""
    *game, test = examples(DOCS / "tutorial.md")
    folder.mkdir()
    (folder / "main.py").write_text("\n\n".join(game), encoding="utf-8")
    (folder / "test_catcher.py").write_text(test, encoding="utf-8")
    return folder
