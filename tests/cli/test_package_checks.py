"""What `package` notices about a game's files, and what it clears away."""

import json

import pytest

from tools import ldtk_samples as ldtk
from tools.harness.command import TALLY, vconsole, write_cartridge
from vconsole.cartridge.locate import find
from vconsole.cli.packaging.contents import files_of
from vconsole.cli.packaging.references import unshipped_references
from vconsole.cli.packaging.scratch import keep_if_killed, scratch_folder

REFERRERS = {
    "a.tmx": lambda path: f'<map><tileset source="{path}"/></map>',
    "a.tsx": lambda path: f'<tileset><tile><image source="{path}"/></tile></tileset>',
    "template.tmx": lambda path: f'<map><object template="{path}"/></map>',
    "a.tx": lambda path: f'<template><property type="file" value="{path}"/></template>',
    "a.tmj": lambda path: json.dumps({"layers": [{"layers": [{"image": path}]}]}),
    "sheet.json": lambda path: json.dumps({"frames": [], "meta": {"image": path}}),
    "a.ldtk": lambda path: json.dumps({"defs": {"tilesets": [{"relPath": path}]}}),
    "a.tiled-project": lambda path: json.dumps({"objectTypesFile": path}),
    "level.ldtk": lambda path: json.dumps({"levels": [{"externalRelPath": path}]}),
}


@pytest.mark.parametrize("name", REFERRERS)
def test_references_that_a_package_would_break_are_found(tmp_path, name):
    game = write_cartridge(tmp_path / "game", "")
    for file in tmp_path / "outside.png", game / "inside.png", game / ".art/hidden.png", game / "maps/b.png":
        file.parent.mkdir(exist_ok=True)
        file.touch()
    broken = ["../../outside.png", "..\\..\\outside.png", "../../game/inside.png", "../.art/hidden.png"]
    broken.append(str(game / "inside.png"))
    for target in [*broken, "../inside.png", "b.png", "./b.png", ":/automap-tiles.tsx", ""]:
        (game / "maps" / name).write_text(REFERRERS[name](target), "utf-8-sig")
        expected = [(f"maps/{name}", target)] if target in broken else []
        assert list(unshipped_references(files_of(find(game)))) == expected


def test_the_command_warns_of_those_and_of_no_module_that_it_ships(tmp_path):
    game = write_cartridge(tmp_path / "game", TALLY + "\ndef later():\n    import rules, not_anywhere")
    write_cartridge(game / "lib", "", rules="")
    (tmp_path / "tiles.png").touch()
    (game / "late.tsx").write_text(REFERRERS["a.tsx"]("../tiles.png"))
    (game / "other.json").write_bytes(b"\xff not a map")
    warnings = vconsole("package", game, "--format", "cart", "-o", tmp_path / "dist").stderr
    assert "late.tsx refers to ../tiles.png" in warnings
    assert "imports not_anywhere" in warnings and "imports rules" not in warnings


def test_a_build_clears_only_what_a_dead_build_left(tmp_path):
    for name in ".building-dead", ".building-precious", "other":
        (tmp_path / name).mkdir()
        (tmp_path / name / ".lock").touch()
    keep_if_killed(tmp_path / ".building-precious")
    with scratch_folder(tmp_path, ".building-") as running, scratch_folder(tmp_path, ".building-"):
        assert running.exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == [".building-precious", "other"]


def test_a_separate_ldtk_levels_references_start_from_its_project(tmp_path):
    game = write_cartridge(tmp_path / "game", "")
    (tmp_path / "sky.png").touch()
    (game / "theme.ogg").touch()
    fields = [ldtk.field("music", "FilePath", "theme.ogg")]
    cave = ldtk.level("Cave", (8, 8), [], bgRelPath="../sky.png", fieldInstances=fields)
    ldtk.write_project(game / "world.ldtk", [cave], {}, separate=True)
    expected = [("world.ldtk", "../sky.png"), ("world/Cave.ldtkl", "../sky.png")]
    assert sorted(unshipped_references(files_of(find(game)))) == expected
