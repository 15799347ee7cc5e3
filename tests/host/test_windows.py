"""Where Windows differs: open files, signals and its own loops. `.ci/wine` runs these."""

import ctypes
import json
import signal
import subprocess
import sys
import threading
import time

import pytest

from tools.harness.command import TALLY, VCONSOLE, environment, vconsole, write_cartridge
from vconsole.cartridge import files
from vconsole.cli.player import PLAYER_INFO
from vconsole.host.desktop.watchdog import SignalWatchdog
from vconsole.host.desktop.window import Window
from vconsole.host.session.session import Session

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or Wine")


def test_a_file_is_replaced_once_a_scanner_lets_go_of_it(tmp_path):
    path = tmp_path / "current.sav"
    path.write_bytes(b"old")
    scanner = path.open("rb")
    seen = []
    threading.Timer(0.3, lambda: (seen.append(scanner.read()), scanner.close())).start()
    files.write_atomically(path, b"new")
    assert (seen, path.read_bytes()) == ([b"old"], b"new")


def test_a_file_that_a_viewer_keeps_open_is_written_in_place(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_PATIENCE_S", 0.1)
    path = tmp_path / "shot.png"
    path.write_bytes(b"the old picture")
    with path.open("rb"):
        files.write_atomically(path, b"new")
    assert path.read_bytes() == b"new" and list(tmp_path.iterdir()) == [path]


def test_output_can_go_to_nul(tmp_path):
    done = vconsole("run", write_cartridge(tmp_path, TALLY), "--headless", "--wav", "NUL", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_watchdog_ends_a_sleep_and_leaves_ctrl_c_alone(tmp_path):
    game = write_cartridge(tmp_path, "import time\ndef main(console):\n    yield\n    time.sleep(60)")
    with SignalWatchdog(step_limit_s=1) as watchdog:
        session = Session(game, watchdog=watchdog)
        session.advance()
        session.advance()
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    assert "line 4" in str(session.fault)


def test_killing_the_command_ends_the_game_that_it_restarted(tmp_path):
    game = write_cartridge(tmp_path, "def main(console):\n    print('on', flush=True)\n    while True: yield")
    command = [*VCONSOLE, "run", game, "--headless"]
    process = subprocess.Popen(command, env=environment(PYTHONHASHSEED=None), stdout=subprocess.PIPE)
    assert process.stdout.readline().strip() == b"on"
    process.kill()
    process.communicate(timeout=20)  # The pipe closes only when the game has ended too.


def test_an_exception_that_windows_handled_is_not_called_a_crash(tmp_path):
    raises_as_com_does = """
        import contextlib, ctypes
        def main(console):
            with contextlib.suppress(OSError):
                ctypes.windll.kernel32.RaiseException(0x8001010D, 0, 0, None)
            yield
    """
    write_cartridge(tmp_path / "cartridge", raises_as_com_does)
    (tmp_path / PLAYER_INFO).write_text(json.dumps({"name": "g", "main": "main.py", "title": "G"}))
    start = "import pathlib, sys; from vconsole.cli.player import main; sys.exit(main(pathlib.Path()))"
    for _ in range(2):
        command = [sys.executable, "-c", start, "--headless", "--frames", "2"]
        done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")


@pytest.fixture
def window(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "windows")
    window = Window(Session(write_cartridge(tmp_path, TALLY)), scale=1)
    window.tick()
    yield window
    window.close()


def test_the_window_is_aware_of_dpi(window):
    assert ctypes.windll.user32.IsProcessDPIAware()


def test_play_goes_on_while_windows_moves_the_window(window):
    user32 = ctypes.windll.user32
    handle = user32.FindWindowW(None, window.session.header.title)
    system_command, move, key_down, escape = 0x0112, 0xF010, 0x0100, 0x1B
    steps = []

    def let_go():
        deadline = time.monotonic() + 10
        while window.session.position < before + 20 and time.monotonic() < deadline:
            time.sleep(0.05)
        steps.append(window.session.position - before)
        user32.PostMessageW(handle, key_down, escape, 0)

    before = window.session.position
    user32.PostMessageW(handle, system_command, move, 0)
    threading.Thread(target=let_go).start()
    window.tick()  # Windows' loop keeps this one tick until Esc ends the move.
    assert steps and steps[0] >= 20
