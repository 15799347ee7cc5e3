"""A profile that cannot work is refused when it is made, by the name of the field at fault."""

from dataclasses import fields, replace

import pytest

from vconsole import GBC, GENESIS, NES, SNES, Console, Costs, Mode, Profile, Rate, TileFormat, Timing

REFUSED = [
    (GBC, "tile_layers", 2),
    (GBC, "tile_layers", 0),
    (GBC.expand(), "tile_layers", 17),
    (SNES, "has_window", True),
    (GBC, "height", 150),
    (GBC, "width", 0),
    (GBC, "width", 160.5),
    (GBC, "master_hz", 0),
    (GBC, "timing", None),
    (GBC, "color", "15-bit"),
    (GBC, "vram_bytes", 0x4001),
    (GBC, "vram_bytes", 0x2000),
    (GBC, "tile_formats", ()),
    (GBC, "map_sizes", ((48, 48),)),
    (NES, "map_sizes", ((32, 32),)),
    (GBC, "map_bases", (0x1800, 0x4000)),
    (GBC, "tile_ranges", range(256)),
    (GBC, "palette_size", 257),
    (GBC, "oam_entries", 0),
    (GBC, "sprites_per_line", -1),
    (GBC, "sprite_tile_order", "spiral"),
    (NES, "ports", "pocket"),
    (GBC.timing, "lines", 144),
    (GBC.timing, "vblank_lines", 11),
    (GBC.timing, "hblank_start", 79),
    (GBC.timing, "dots", 457),
    (GBC.costs, "bus_cycles", 1),
    (GBC.costs, "vram_open", frozenset()),
    (GBC.costs, "oam_open", frozenset({Mode.IDLE})),
    (GBC.costs, "oam_dma", (160, 640)),
    (Rate(16, 32), "count", 0),
    (TileFormat(2, "pairs"), "bits", 3),
    (TileFormat(2, "packed"), "bits", 3),
    (TileFormat(2, "pairs"), "layout", "chunky"),
]


@pytest.mark.parametrize(("part", "field", "value"), REFUSED)
def test_a_field_that_cannot_work_is_named(part, field, value):
    with pytest.raises(ValueError, match=field):
        replace(part, **{field: value})


def test_the_error_gives_the_limit_and_the_remedy():
    with pytest.raises(ValueError, match=r"height .* 1 to 144 .*raise `timing.vblank_line`.*, not 150"):
        replace(GBC, height=150)


def test_a_profile_can_be_built_from_exported_types():
    always = frozenset(Mode)
    own = {
        "timing": Timing(400, 250, 230, 20, 400, 1, draw_start=10, hblank_start=330),
        "costs": Costs(4, 1, 4, Rate(16, 32), Rate(160, 640), 160, 4, always, always, always),
        "tile_formats": (TileFormat(4, "planes"),),
    }
    console = Console(
        Profile(**{field.name: getattr(GENESIS, field.name) for field in fields(Profile)} | own)
    )
    console.step()
    assert console.cycle == 100_000


def test_either_field_chooses_the_game_boy_ports():
    without_ports = replace(GBC, has_gbc_ports=False)
    with pytest.raises(ValueError, match="nothing is at address 0xff44"):
        Console(without_ports).peek(0xFF44)
    assert Console(replace(without_ports, ports="gbc")).peek(0xFF44) == 144


def test_a_profile_marked_expanded_has_free_transfers():
    console = Console(replace(GBC, expanded=True))
    console.reg.DISPLAY = 1
    console.reg.BG0_X = 1
    assert console.cycle == 0
