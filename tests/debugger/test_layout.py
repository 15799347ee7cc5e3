import random

import numpy as np
import pygame
import pytest

from tests.support.machine_states import random_frame
from tools.harness.command import write_cartridge
from tools.harness.debugger import User
from vconsole import GENESIS, NES
from vconsole.debugger import PANELS
from vconsole.debugger.ui import font
from vconsole.hardware import PROFILES
from vconsole.hardware.register_map.layout import layout_of

MACHINES = [(profile, expanded) for profile in PROFILES.values() for expanded in (False, True)]


def assert_tidy(user):
    user.look()
    window = user.surface.get_rect()
    panel_left = user.panel_rect.x
    rects = [rect for rect, _ in user.canvas.texts]
    for number, (rect, text) in enumerate(user.canvas.texts):
        assert window.inflate(-8, 0).contains(rect), text
        assert not 28 <= rect.y < 640 or not rect.left < panel_left < rect.right, text
        assert [
            user.canvas.texts[other][1] for other in rect.collidelistall(rects) if other != number
        ] == [], text


@pytest.mark.parametrize(("profile", "expanded"), MACHINES, ids=lambda value: getattr(value, "name", value))
def test_no_text_overlaps_or_is_cut_off(profile, expanded):
    user = User("raster", 3, profile=profile, expanded=expanded)
    assert pygame.Rect(0, 32, 1280, 688).size == user.overlay.size  # The rest of 720 lines is the title bar.
    user.play(1)
    source = user.session.cartridge.main.read_text(encoding="utf-8") + user.session.header.title
    user.click_pixel(40, 40)
    for panel in PANELS:
        user.click_at(user.control(panel).center)
        assert user.bench.panel == panel
        assert_tidy(user)
        # Only the game's own words, which can be of any length, may be cut short.
        cut = [text for text in user.look().splitlines() if text.endswith("…")]
        assert panel in ("events", "state") or all(text[:-1] in source for text in cut), (panel, cut)


def test_every_registers_help_and_fields_fit_the_narrowest_panel():
    user = User("raster", 1, "registers", profile=GENESIS)
    for register in layout_of(GENESIS).table:
        if register.name.startswith(("PLANE", "BG1")) or not (register.fields or len(register.help) > 60):
            continue
        user.bench.go("registers", register=register.name)
        text = user.look()
        assert "…" not in text and all(part.name in text for part in register.fields), register.name


@pytest.mark.parametrize("profile", [*PROFILES.values(), NES.expand()], ids=lambda profile: profile.label)
def test_senseless_state_and_aimless_input_break_nothing(profile, tmp_path):
    idle = write_cartridge(tmp_path, "def main(console):\n    while True:\n        yield")
    user, rng = User(idle, profile=PROFILES[profile.name], expanded=profile.expanded), random.Random(5)
    for seed in range(3):
        user.session.history.append(random_frame(profile, seed, wild=True))
        user.session.inputs.append((0, 0))
    for panel in PANELS:
        user.session.seek(rng.choice([1, 2]))
        user.bench.go(panel)
        user.click_pixel(rng.randrange(profile.width), rng.randrange(profile.height))
        assert_tidy(user)
        user.key(rng.choice(["LEFT", "UP", "DOWN", "RIGHT"]), rng.choice(["PAGEUP", "PAGEDOWN"]), mod=1)
        user.click_at((rng.randrange(680, 1270), rng.randrange(30, 640)))
        user.key("F2")
        assert_tidy(user)


def test_the_last_of_65536_entries_is_a_page_away(tmp_path):
    source = """
        EXPANDED = True
        def main(console):
            console.oam.shadow["enabled"] = 1
            console.oam.shadow["x"] = range(65536)
            console.oam.dma()
            console.reg.DISPLAY = 1
            yield
    """
    user = User(write_cartridge(tmp_path, source), 1, "oam")
    user.fill_in("number or key", "65520")
    user.key("PAGEDOWN")
    assert "Entry 65535" in user.look() and "in use: 65,536" in user.look()
    assert len(user.canvas.texts) < 250
    user.fill_in("number or key", "70000")
    assert "give a number below 65536" in user.look()


@pytest.mark.parametrize(
    ("desktop", "window"),
    [
        ((1280, 720), (1280, 688)),
        ((1920, 1080), (1829, 983)),
        ((2560, 1440), (2377, 1278)),
        ((3840, 2160), (3840, 2064)),
    ],
)
def test_the_overlay_grows_with_the_screen_and_is_clicked_where_it_is_drawn(desktop, window):
    user = User("hello", 1)
    width, height = desktop
    assert user.overlay.size_within((width, height - 80)) == window
    x, y = user.control("events").center
    user.surface = pygame.Surface(np.add(window, 40))
    user.look()
    assert user.canvas.surface.get_size() == window
    scale = window[0] / 1280
    user.click_at((20 + round(scale * x), 20 + round(scale * y)))
    assert user.bench.panel == "events"


def test_every_letter_differs_and_any_text_can_be_shown():
    shapes = {pygame.image.tobytes(font.lettering(chr(code), (9, 9, 9)), "RGBA") for code in range(32, 127)}
    assert len(shapes) == 95
    assert font.plain("café\n敵") == "cafe\\n\\u6575"
