"""The manual's walk-through, on the manual's own cartridge, and that each cure works."""

import pytest

from tools.harness.debugger import User, write_faults


@pytest.fixture
def user(tmp_path):
    return User(write_faults(tmp_path), 140)


def cured(tmp_path, old, new):
    path = write_faults(tmp_path)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return User(path, 140)


def test_a_sprite_dropped_from_a_line(user):
    user.click_pixel(14, 44)
    assert "dropped\n'coin 0'" in user.look()
    user.click("OAM 12")
    assert "sprites\n11/10" in user.look() and "Lines 40-47 had no room" in user.look()


def test_a_wrong_palette(user):
    user.click_pixel(80, 92)
    assert "shown\n'hero'" in user.look()
    user.click("colour 0:2")
    assert "of sprite palette 0" in user.look() and "Show where\ngold" in user.look()
    assert "sprite palette 1 \nblue" in user.look()
    user.click("OAM 0")
    user.fill_in("palette", "1")
    assert user.bench.picture[92, 80].tolist() == user.bench.picture[92, 60].tolist()


def test_an_upload_that_overruns_vblank(user, tmp_path):
    user.key("7")
    assert "overran" not in user.look()
    user.click("Previous overrun")
    assert user.session.position == 121
    assert "The work overran it" in user.look() and "1 lag frame" in user.look()
    user.click_at(user.control("chart").move(100, 13).topleft)
    assert "see\ntiles of layer 'scenery'" in user.look()

    user = cured(tmp_path, "console.steps // 60 % 6", "0")
    user.key("7")
    user.click("Previous overrun")
    assert "No earlier step in the history overran" in user.look()


def test_a_split_one_line_late(user, tmp_path):
    def runs(user):
        user.click_pixel(30, 96)
        user.click("BG0 'scenery'")
        return user.look()

    text = runs(user)
    assert "split" in text and "lines 0-96" in text and "lines 97-143" in text and "line 96, dot" in text
    user.key("7")
    user.click_at(user.control("chart").move(user.control("chart").width * 258 // 456, 106 * 3 + 1).topleft)
    if "BG0_X = 0\nat" not in user.look():  # The handler starts on the same dot as its write.
        user.key("DOWN", mod=1)
    assert "shows\nfrom line 97" in user.look()
    assert "lines 96-143" in runs(cured(tmp_path, "line == 96", "line == 95"))


@pytest.fixture
def cellar(tmp_path):
    return User(write_faults(tmp_path, "cellar.py"), 100)


def test_a_stale_collision_grid(cellar, monkeypatch):
    opened = []
    monkeypatch.setattr(
        "vconsole.debugger.code_links.open_in_editor", lambda place: opened.append(place) or ""
    )
    plain = cellar.picture()[cellar.place_of_pixel(99, 80)[::-1]]
    cellar.key("V")
    red, green, _ = cellar.picture()[cellar.place_of_pixel(99, 80)[::-1]]
    assert red > green and red > plain[0]
    cellar.click_pixel(99, 90)
    assert "walls  solid\ncellar.py:28\nwalls = bios.Walls(level == 1)" in cellar.look()
    cellar.key("F")
    assert opened == [(str(cellar.session.cartridge.main), 28)]


def test_a_register_overwritten_by_a_forgotten_handler(cellar):
    cellar.click_pixel(30, 130)
    assert "at BRIGHTNESS 64" in cellar.look()
    cellar.click("details")
    cellar.click("64, where 128 is normal")
    assert "2 writes in this frame" in cellar.look()
    assert "line 71, dot 252: 64\ncellar.py:8\nconsole.reg.BRIGHTNESS = 64" in cellar.look()
    cellar.key("B")
    cellar.fill_in("breakpoint", "BRIGHTNESS = 64")
    cellar.key("P")
    cellar.play(1)
    assert cellar.session.paused and "dim()\ncellar.py:8" in cellar.look()


def test_a_slow_function(cellar):
    cellar.play(25)
    cellar.key("T")
    functions = cellar.look().split("function\n")[1].splitlines()
    assert functions[1] == "count_treasure" and functions[3] == "cellar.py:17"


def test_the_cellars_cures(tmp_path):
    path = write_faults(tmp_path, "cellar.py")
    source = path.read_text().replace("Walls(level == 1)", "Walls(level)")
    source = source.replace("console.on_line(72, dim)", "handle = console.on_line(72, dim)")
    path.write_text(source.replace("bios.wait(20)", "bios.wait(20); handle.remove()"))
    record = User(path, 115).session.record
    assert record.annotations.watched["x"].value > 104 and record.register("BRIGHTNESS", 130) == 128
