"""The manual's examples run, and its links lead somewhere."""

import re
import shutil
import sys

import pytest

import vconsole
from tools.folders import DOC_ASSETS, DOCS, ROOT
from tools.harness.manual import examples

PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.stem)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A page's blocks share their names. One that defines `main` is also played as a cartridge."""
    assets = DOC_ASSETS / page.stem
    if assets.is_dir():
        shutil.copytree(assets, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = type(sys)("manual_page")
    monkeypatch.setitem(sys.modules, names.__name__, names)
    for source in examples(page, keep_line_numbers=True):
        exec(compile(source, str(page), "exec"), vars(names))
        if re.search(r"^def main\(", source, re.MULTILINE):
            settings = "".join(
                f", {name}"
                for name in ("PROFILE", "EXPANDED", "DEVICES")
                if re.search(rf"^{name}\b", source, re.M)
            )
            (tmp_path / "example.py").write_text(f"from manual_page import main{settings}\n")
            console = vconsole.load(tmp_path / "example.py")
            console.step(30)
            assert console.screen.shape == (console.profile.height, console.profile.width, 3)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    broken = []
    for target in re.findall(r"\]\(([^)\s]+)\)", prose) + re.findall(r'src="([^"]+)"', prose):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        if "://" in target:
            continue
        headings = (
            re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            if anchor and path.is_file()
            else []
        )
        anchors = [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]
        if not path.exists() or (anchor and anchor not in anchors):
            broken.append(target)
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
