"""Export games to the web, and play them in a real browser. Pictures of the page go to build/web.

python -m tools.check_web                     from a wheel, in Chromium
python -m tools.check_web --checkout          the same from the checkout, which is quicker
python -m tools.check_web --browser firefox   what does not need Chromium's own protocol
"""

import argparse
import contextlib
import json
import re
import subprocess
import tempfile
import zipfile
import zlib
from pathlib import Path

import numpy as np

import vconsole
from tools import web_samples
from tools.check_package import call, expect, install_wheel
from tools.folders import ROOT
from tools.harness.browser import Tab, launched, serving
from tools.harness.command import VCONSOLE, environment
from vconsole import Button

MAX_ZIP_BYTES = 10_000_000
PICTURES = ROOT / "build/web"
PHONE = {
    "viewport": {"width": 390, "height": 760},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}
PHONE_ON_ITS_SIDE = {"width": 760, "height": 360}
GAMEPAD = (
    """navigator.getGamepads = () => [null, { axes: [0, -1], buttons: [{}, {}, {}, { pressed: true }] }]"""
)
HIDE = """Object.defineProperty(document, "hidden", { value: true, configurable: true });
document.dispatchEvent(new Event("visibilitychange"));
delete document.hidden"""
FILL_STORAGE = """localStorage.clear();
for (let size = 1 << 22, count = 0; size; ) {
  try { localStorage.setItem(count++, "x".repeat(size)) } catch { size >>= 1 }
}"""
BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied", "SecurityError") }
})"""


def install_with_extra(work):
    command = install_wheel(work)
    refused = subprocess.run([*command, "package", "hello", "--format", "web"], cwd=work, capture_output=True)
    expect(
        b'pip install ".[web]"' in refused.stderr, "without the extra, the error does not give the command"
    )
    [wheel] = work.glob("*.whl")
    call(work / "venv/bin/python", "-m", "pip", "install", f"{wheel}[web]", cwd=work, PYTHONPATH=None)
    return command


@contextlib.contextmanager
def previewing(command, game, work):
    """Export with --serve, and yield the address that it prints."""
    words = [*command, "package", game, "--format", "web", "--serve", "--port", "0"]
    with subprocess.Popen(words, cwd=work, env=environment(), stdout=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"http://\S+", line) for line in server.stdout)
            address = next(filter(None, addresses), None)
            expect(address, f"{game} was not exported")
            yield address[0]
        finally:
            server.terminate()


def basket_x(tab):
    return int(tab.python("player.session._program._generator.gi_frame.f_locals['cat'].x"))


def best_score(tab):
    return tab.python("import bios; bios.Save(player.session.console)['best']")


def expect_clean(tab, address):
    outside = [url for url in tab.requests if not url.startswith((address, "data:"))]
    expect(tab.requests and not outside, f"the page asked for {outside}")
    expect(not tab.errors, f"the page's script failed: {tab.errors}")


def expect_sound(tab):
    """A busy machine causes real gaps, so they are only printed here. The benchmark has a target."""
    blocks = tab.page.evaluate("blocks")
    expect(len(blocks) > 50 and max(block["peak"] for block in blocks) > 0.02, "there was no sound")
    print(f"  {len(blocks)} blocks of sound, with {tab.sound_gaps()} gaps")


def check_keys(context, address, label):
    tab = Tab(context).open(address)
    expect(tab.page.title() == "Demo", "the page has the wrong title")
    expect(tab.python("import vconsole; vconsole.BACKEND") == "native", "the C kernels are not in use")
    tab.page.screenshot(path=PICTURES / f"{label}-cover.png")
    first = tab.picture()
    tab.page.keyboard.press("Enter")
    tab.wait_steps(120)  # The first apple falls into the basket by itself.
    start = basket_x(tab)
    tab.page.keyboard.down("ArrowLeft")
    tab.wait_steps(10)
    tab.page.keyboard.up("ArrowLeft")
    expect(basket_x(tab) < start, "the left arrow did not move the cat")
    expect_sound(tab)
    tab.page.screenshot(path=PICTURES / f"{label}-play.png")
    tab.page.keyboard.press("Escape")
    shown = tab.picture()
    expect(not np.array_equal(first, shown), "the canvas never changed")
    screen = tab.python("import zlib; str(zlib.crc32(player.session.console.screen.tobytes()))")
    expect(str(zlib.crc32(shown.tobytes())) == screen, "the canvas is not the console's screen")
    best = best_score(tab)
    tab.open(address)
    expect(best_score(tab) == best > 0, "the save did not survive a reload")
    expect_clean(tab, address)
    tab.page.close()


def touch(tab, *places):
    """Hold a finger on each place for a few steps. A place is a selector and shares of its sides."""
    session = tab.page.context.new_cdp_session(tab.page)
    points = []
    for selector, across, down in places:
        box = tab.page.locator(selector).bounding_box()
        points.append(
            {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"], "id": len(points)}
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points})
    tab.wait_steps(10)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.wait_steps(2)


def photograph_both_ways(tab, name):
    tab.page.screenshot(path=PICTURES / f"{name}-upright.png", scale="css")
    tab.page.set_viewport_size(PHONE_ON_ITS_SIDE)
    tab.wait_steps(5)
    tab.page.screenshot(path=PICTURES / f"{name}-sideways.png", scale="css")


def check_touch(context, address):
    tab = Tab(context).open(address)
    tab.page.screenshot(path=PICTURES / "phone-cover.png", scale="css")
    tab.page.tap("#play")
    tab.wait_steps(120)
    start = basket_x(tab)
    touch(tab, ("#cross", 0.9, 0.5))
    expect(basket_x(tab) > start, "the cross did not move the cat")
    expect(tab.python("int(player.session.console.pad.held)") == 0, "a lifted finger still holds a button")
    expect_sound(tab)
    scale = tab.page.locator("#screen").bounding_box()["width"] * PHONE["device_scale_factor"] / 160
    expect(abs(scale - round(scale)) < 0.01, f"the picture is enlarged {scale} times")
    photograph_both_ways(tab, "phone")
    expect_clean(tab, address)
    tab.page.close()


def seen(tab, name):
    return json.loads(tab.python(f"import json, sys; json.dumps(sys.modules['main'].seen[{name!r}])"))


def order(tab, command):
    tab.python(f"import sys; sys.modules['main'].seen['order'] = {command!r}")


def wait_for_text(tab, element, words):
    tab.page.locator(f"#{element}", has_text=words).wait_for()


def check_input(tab):
    page = tab.page
    for key in ("KeyZ", "KeyN"):
        page.keyboard.press(key)
    page.evaluate(GAMEPAD)
    tab.wait_steps(3)
    expect(
        seen(tab, "buttons") == [Button.A | Button.UP | Button.Y, Button.A], "a key or the gamepad was lost"
    )
    box = page.locator("#screen").bounding_box()
    scale = box["width"] / 256
    page.mouse.click(box["x"] + 30.5 * scale, box["y"] + 200.5 * scale)
    page.mouse.wheel(0, -300)
    tab.wait_steps(10)
    expect(seen(tab, "clicks") == [[30, 200]] and seen(tab, "wheel") > 0, "the pointer was not followed")
    tab.python("player.session.console.keyboard.start()")
    tab.wait_steps(2)
    page.keyboard.type("Zap 0xx")
    page.keyboard.press("Backspace")
    page.keyboard.type("é冒")
    tab.wait_steps(3)
    expect(seen(tab, "line") == "Zap 0xé冒", f"typing gave {seen(tab, 'line')!r}")
    expect(not seen(tab, "buttons")[0] & Button.B, "typing pressed a button")
    tab.python("player.session.console.keyboard.stop()")


def check_probe(context, address, wanted, label):
    tab = Tab(context).open(address)
    page = tab.page
    expect(page.title() == page.text_content("h1") == web_samples.TITLE, "the title did not stay text")
    page.click("#play")
    check_input(tab)
    order(tab, "read")
    tab.wait_steps(10)
    expect(seen(tab, "files") == wanted, f"the page read {seen(tab, 'files')}, and the desktop {wanted}")
    expect(tab.python("import os; os.path.isfile('/game/Art/STILL.png')"), "a name's case matters")
    page.evaluate(HIDE)
    position = tab.python("player.session.position")
    page.wait_for_timeout(300)
    expect(tab.python("player.session.position") == position, "a hidden page played on")
    page.click("#play")
    page.click("#fullscreen")
    page.wait_for_function("document.fullscreenElement")
    page.evaluate(FILL_STORAGE)
    order(tab, "save")
    wait_for_text(tab, "notice", "is full")
    page.evaluate("localStorage.clear()")
    wait_for_text(tab, "notice", "works again")
    order(tab, "fail")
    wait_for_text(tab, "fault", "ValueError: <b>bold</b>")
    expect(re.match(r'File "main.py", line \d+, in main', tab.text("fault")), "a fault lacks its place")
    page.screenshot(path=PICTURES / f"{label}-fault.png")
    expect(not page.evaluate("window.injected"), "the title ran as a script")
    expect_clean(tab, address)
    page.close()


def check_blocked_storage_on_a_phone(context, address):
    tab = Tab(context)
    tab.page.add_init_script(BLOCK_STORAGE)
    tab.open(address)
    wait_for_text(tab, "notice", "does not let this page store")
    tab.page.tap("#play")
    order(tab, "save")
    touch(tab, ("#cross", 0.1, 0.1), ("#face :text-is('X')", 0.5, 0.5), ("#screen", 0.502, 0.502))
    expect(seen(tab, "buttons") == [Button.UP | Button.LEFT | Button.X, 0], "a finger was lost")
    expect(seen(tab, "clicks") == [[128, 112]], f"the finger on the picture gave {seen(tab, 'clicks')}")
    photograph_both_ways(tab, "phone-snes")
    order(tab, "quit")
    wait_for_text(tab, "status", "has ended")
    tab.page.close()


def unzip(work, name):
    """Unpack a game's archive into a folder of the site, as itch.io does."""
    with zipfile.ZipFile(work / f"dist/{name}-web.zip") as archive:
        expect("index.html" in archive.namelist(), "index.html is not at the top of the archive")
        archive.extractall(work / "site" / name)


def check(command, work, browser):
    label = browser.browser_type.name
    desktop = browser.new_context(viewport={"width": 640, "height": 576})
    phone = browser.new_context(**PHONE) if label == "chromium" else None
    call(*command, "new", "demo", cwd=work)
    with previewing(command, "demo", work) as address:
        print("The template's game, with keys")
        check_keys(desktop, address, label)
        if phone:
            print("The template's game, with touch")
            check_touch(phone, address)
    size = (work / "dist/demo-web.zip").stat().st_size
    expect(size < MAX_ZIP_BYTES, f"the archive takes {size:,} bytes")
    print("A game with every kind of file and input, from its archive")
    probe = web_samples.write_probe(work / "probe")
    call(*command, "package", probe, "--format", "web", cwd=work)
    unzip(work, "probe")
    with serving(work / "site") as address:
        check_probe(desktop, f"{address}probe/", web_samples.files_as_read(vconsole.load(probe)), label)
        if phone:
            check_blocked_storage_on_a_phone(phone, f"{address}probe/")
    print(f"All passed. The pictures are in {PICTURES}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--checkout", action="store_true")
    parser.add_argument("--browser", choices=("chromium", "firefox"), default="chromium")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        command = VCONSOLE if arguments.checkout else install_with_extra(work)
        with launched(arguments.browser) as browser:
            check(command, work, browser)


if __name__ == "__main__":
    main()
