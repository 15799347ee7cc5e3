"""Read from a release's manual what it promises, as subjects for `tools.release.interface`."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

PROFILES = ("gbc", "nes", "snes", "genesis", "gbc+expanded")
MOST_LAYERS_OR_PLANES = 16


def _reference(page: str) -> Iterator[str]:
    package = owner = ""
    for line in page.splitlines():
        if found := re.match(r"From `([\w.]+)`", line):
            package = found[1]
        elif found := re.match(r"### `(\w+)`", line):
            owner = f"{package}.{found[1]}"
            yield f"name {owner}"
        elif found := re.match(r"#### `([\w.]+)`", line):
            owner = found[1]
        elif found := re.match(r"- `\w*\.(\w+)(\(?)", line):
            yield f"{'call' if found[2] else 'attribute'} {owner}.{found[1]}"
        elif line.startswith("- Attributes:"):
            yield from (f"attribute {owner}.{name}" for name in re.findall(r"`(\w+)`", line))
        elif found := re.match(r"`\w+\((.*?)\)`", line):
            yield f"call {owner}"
            # The page does not list a dataclass's fields again. Arguments that are not fields drop out later.
            yield from (f"attribute {owner}.{name}" for name in re.findall(r"(?:^|, )([a-z]\w*)", found[1]))
        elif found := re.search(r"(`[A-Z0-9_]+`(, |$))+$", line):
            yield from (f"name {owner}.{name}" for name in re.findall(r"`(\w+)`", found[0]))


def _registers(page: str) -> Iterator[str]:
    rows = re.findall(r"^\| `(\w+)` \| (0x\w+) \| (\d+).*\n((?:\| \| \|.*\n)*)", page, re.MULTILINE)
    regions = re.findall(r"^\| [a-z ]+ \| (0x\w+) \|[^|]*\|(.*)\|$", page, re.MULTILINE)
    for column, profile in enumerate(PROFILES):
        for start, lengths in regions:
            if length := lengths.split("|")[column].strip():
                yield f"memory {profile} {start} {length}"
        for name, address, size, field_rows in rows:
            fields = re.findall(r"\| `(\w+)`:", field_rows)
            # The page shows only the first layer and plane. Those that a profile lacks drop out later.
            copies = MOST_LAYERS_OR_PLANES if name.startswith(("BG0_", "PLANE0_")) else 1
            for index in range(copies):
                numbered = re.sub("^(BG|PLANE)0", rf"\g<1>{index}", name)
                moved = hex(int(address, 16) + 0x100 * index)
                yield " ".join(["register", profile, numbered, moved, size, *fields])
    yield from (f"oam {name}" for name in re.findall(r"^\| `(\w+)` \| \d+ \|", page, re.MULTILINE))


def _imports(checkout: Path) -> Iterator[str]:
    sources = [path.read_text("utf-8") for path in checkout.glob("cartridges/**/*.py")]
    for page in [checkout / "README.md", *checkout.glob("docs/*.md")]:
        sources += re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    for source in sources:
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (f"import {alias.name}" for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"from {node.module} import {alias.name}" for alias in node.names)


def subjects(checkout: Path) -> list[str]:
    docs = checkout / "docs"
    commands = re.findall(r"`(vconsole [a-z]+)", (docs / "command.md").read_text("utf-8"))
    found = [
        *_reference((docs / "reference.md").read_text("utf-8")),
        *sorted(line for line in _imports(checkout) if re.match(r"\w+ (bios|vconsole)\b", line)),
        *(f"command {command}" for command in ["vconsole", *sorted(commands)]),
        *_registers((docs / "registers.md").read_text("utf-8")),
    ]
    return list(dict.fromkeys(found))
