"""What is exported is deliberate, and the generated pages say what the code does."""

import importlib
import re
import subprocess
import sys

import pytest

import bios
from tools import reference_page, register_page

PARTS = ["video", "assets", "motion", "effects", "world", "sound", "saves"]
PACKAGES = ["vconsole", "bios", "vconsole.testing", "vconsole.debugger"]


def test_bios_exports_just_what_its_parts_list():
    assert sorted(bios.__all__) == sorted(
        name for part in PARTS for name in importlib.import_module(f"bios.{part}").__all__
    )
    assert all(hasattr(bios, name) for name in bios.__all__)


@pytest.mark.parametrize("package", PACKAGES)
def test_everything_promised_is_described(package):
    module, bare = importlib.import_module(package), []
    for name in set(module.__all__) - set(reference_page.VALUES):
        thing = getattr(module, name)
        if callable(thing) and not reference_page.summary(thing):
            bare.append(name)
        if isinstance(thing, type):
            members = reference_page.members(thing)
            bare += [f"{name}.{member}" for member, (_, text) in members.items() if text == ""]
    assert bare == [], f"give each a docstring; start it with {reference_page.INTERNAL!r} to leave it out"


@pytest.mark.parametrize("package", PACKAGES)
def test_the_reference_has_every_public_name(package):
    headings = re.findall(r"^### `(\w+)`", reference_page.PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert set(importlib.import_module(package).__all__) - set(headings) == set()


@pytest.mark.parametrize("tool", [reference_page, register_page], ids=lambda tool: tool.__name__)
def test_a_generated_page_is_up_to_date(tool):
    assert tool.PAGE.read_text(encoding="utf-8") == tool.page(), f"run: python -m {tool.__name__}"


def test_the_libraries_import_no_window_and_no_picture_reader():
    code = (
        "import sys\nfrom vconsole import *\nfrom bios import *\nprint({'pygame', 'PIL'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "set()\n"
    )
