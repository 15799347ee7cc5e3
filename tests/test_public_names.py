"""What is exported is deliberate, and the generated pages say what the code does."""

import importlib
import re
import subprocess
import sys

import pytest

import bios
from tools import reference_page, register_page

PARTS = ["video", "ui", "assets", "motion", "effects", "world", "sound", "saves"]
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


def names_on(page):
    return re.findall(r"^####? `([\w.]+)`", page.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_name_is_on_one_reference_page(package):
    listed = names_on(reference_page.COMMON_PAGE) + names_on(reference_page.ADVANCED_PAGE)
    assert [name for name in importlib.import_module(package).__all__ if listed.count(name) != 1] == []


def test_the_short_reference_has_just_the_common_names():
    assert set(names_on(reference_page.COMMON_PAGE)) == reference_page.COMMON


def test_the_reference_is_up_to_date():
    for page, text in reference_page.pages().items():
        assert page.read_text(encoding="utf-8") == text, "run: python -m tools.reference_page"


def test_the_register_page_is_up_to_date():
    kept = register_page.PAGE.read_text(encoding="utf-8")
    assert kept == register_page.page(), "run: python -m tools.register_page"


def test_the_libraries_import_no_window_and_no_picture_reader():
    code = (
        "import sys\nfrom vconsole import *\nfrom bios import *\nprint({'pygame', 'PIL'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "set()\n"
    )
