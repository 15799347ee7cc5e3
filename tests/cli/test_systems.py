"""The parts of packaging that are for other systems, as far as they can be checked from any one."""

import json
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

from PIL import Image

from tools.harness.command import TALLY, write_cartridge
from vconsole.cartridge.locate import find
from vconsole.cli.options import how_to_start
from vconsole.cli.packaging import freezing, output
from vconsole.cli.packaging.licenses import license_text
from vconsole.cli.packaging.smoke_test import SourceReport
from vconsole.cli.player import PLAYER_INFO


def test_the_line_that_starts_a_player_suits_both_shells_of_windows(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        plain = how_to_start(PureWindowsPath(r"C:\dist\a.exe"))
        spaced = how_to_start(PureWindowsPath(r"C:\Jo's $game\a.exe"))
    assert plain == r"Play it with: C:\dist\a.exe"
    assert spaced.splitlines() == [
        r'''Play it with: "C:\Jo's $game\a.exe"''',
        r"In PowerShell: & 'C:\Jo''s $game\a.exe'",
    ]


def test_a_library_from_conda_gets_its_packages_licence(tmp_path, monkeypatch):
    licenses = tmp_path / "cache/info/licenses"
    licenses.mkdir(parents=True)
    (licenses / "COPYING").write_text("Do as you like.")
    files = ["Library/bin/one.dll", "Library/bin/two.dll"]
    package = {"name": "pair", "version": "1.2", "license": "MIT", "files": files}
    (tmp_path / "conda-meta").mkdir()
    (tmp_path / "conda-meta/pair.json").write_text(
        json.dumps(package | {"extracted_package_dir": str(tmp_path / "cache")})
    )
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    text = license_text([(Path(name).name, str(tmp_path / name), "BINARY") for name in files])
    assert text.count("pair 1.2") == text.count("Do as you like.") == 1 and "no licence text" not in text


def test_a_folder_for_macos_holds_the_application_and_can_be_replaced(tmp_path, monkeypatch):
    """PyInstaller makes an application only on a Mac, so a stand-in lays out the files that it would."""

    def pyinstaller(work, progress):
        for name in (
            "dist/player.app/Contents/MacOS/player",
            f"dist/player.app/Contents/Resources/{PLAYER_INFO}",
            output.LICENSES,
        ):
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).touch()

    cartridge = find(write_cartridge(tmp_path / "my game", TALLY))
    source = SourceReport(**dict.fromkeys(SourceReport._fields) | {"title": "Mine"})
    built = tmp_path / "Mine"
    with monkeypatch.context() as patch:
        patch.setattr(freezing, "_run_pyinstaller", pyinstaller)
        mac = SimpleNamespace(platform="darwin")
        patch.setattr(freezing, "sys", mac)
        patch.setattr(output, "sys", mac)
        program = freezing.freeze(cartridge, {}, [], source, built, False, tmp_path, print)
        output.check_replaceable(built, "onefile")
    assert program == built / "Mine.app/Contents/MacOS/player" and program.exists()
    assert json.loads((tmp_path / "job.json").read_text())["app"]["bundle_identifier"] == "vconsole.my-game"
    with Image.open(tmp_path / "icon.icns") as icon:
        assert icon.format == "ICNS"
