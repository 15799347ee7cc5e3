"""The tutorial's game, put together as its reader would."""

import re
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs" / "tutorial.md"


def write_game(folder):
    *game, test = re.findall(
        r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )
    folder.mkdir()
    (folder / "main.py").write_text("\n\n".join(game), encoding="utf-8")
    (folder / "test_catcher.py").write_text(test, encoding="utf-8")
    return folder
