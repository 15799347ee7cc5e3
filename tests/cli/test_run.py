import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tools.harness.command import TALLY, VCONSOLE, environment, vconsole, write_cartridge
from vconsole.cartridge.pictures import read_png
from vconsole.cartridge.recording import read_recording
from vconsole.cli.commands import dispatch
from vconsole.testing import play, replay, wait

IMPATIENT = """
import sys
from vconsole.cli import commands, run
from vconsole.host.desktop.watchdog import SignalWatchdog
run.SignalWatchdog = lambda: SignalWatchdog(step_limit_s=0.2, start_limit_s=float(sys.argv[2]))
sys.exit(commands.dispatch(["run", sys.argv[1], "--headless", "--frames", "4"]))
"""


@pytest.fixture
def game(tmp_path):
    return write_cartridge(tmp_path / "mon jeu é", TALLY)


def status(*words):
    try:
        return dispatch([str(word) for word in words])
    except SystemExit as leaving:
        return leaving.code


def impatient(game, start_limit_s=30, typed=""):
    command = [sys.executable, "-c", IMPATIENT, game, str(start_limit_s)]
    return subprocess.run(command, env=environment(), input=typed, capture_output=True, text=True, timeout=60)


def test_a_headless_run_writes_its_files(game, tmp_path):
    flags = ("--profile", "SNES", "--seed", 3, "--frames", 30, "--screenshot", tmp_path / "new/a.png")
    assert status("run", game, "--headless", *flags, "--gif", tmp_path / "a.gif") == 0
    assert np.array_equal(
        read_png(tmp_path / "new/a.png"), play(game, wait(30), profile="snes", seed=3).screen
    )
    with Image.open(tmp_path / "a.gif") as gif:
        assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)) == 500


def test_a_fault_exits_1_without_our_frames_and_spares_earlier_files(tmp_path):
    game = write_cartridge(tmp_path, "def main(console):\n    console.reg.NOPE = 1\n    yield\n")
    for name in ("a.png", "a.gif"):
        (tmp_path / name).write_text("earlier")
    done = vconsole("run", game, "--headless", "--screenshot", "a.png", "--gif", "a.gif", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith(f'File "{game / "main.py"}", line 2, in main\n    console.reg.NOPE = 1\n')
    assert done.stderr.count("File ") == 1
    assert {path.name for path in tmp_path.iterdir()} == {"a.gif", "a.png", "main.py"}
    assert (tmp_path / "a.png").read_text() == (tmp_path / "a.gif").read_text() == "earlier"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--profile n64", "genesis"),
        ("--scale 0", "from 1 to 16"),
        ("--frames -1", "0 or more"),
        ("--watch", "needs the window"),
        ("--screenshot .", "is a folder"),
        ("--screenshot main.py/a.png", "cannot write"),
        ("--record main.py", "write over"),
        ("--record a --replay a", "its own file"),
    ],
)
def test_bad_usage_exits_2_and_says_why(game, flags, words, capsys, monkeypatch):
    monkeypatch.chdir(game)
    assert status("run", ".", "--headless", *flags.split()) == 2
    assert words in capsys.readouterr().err


def test_other_slips(game, capsys):
    assert status("hello") == 2
    assert "vconsole run hello" in capsys.readouterr().err
    assert status("run", game / "absent.py") == status("run", game, "--replay", game / "absent") == 1
    assert status("run", game, "--headless", "--frames", 2, "--record", game / "r") == 0
    assert status("run", game, "--headless", "--replay", game / "r", "--profile", "nes") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_points_to_headless(game):
    done = vconsole("run", game, SDL_VIDEODRIVER=None, XDG_RUNTIME_DIR=game)
    assert done.returncode == 2
    assert "no display" in done.stderr and "--headless" in done.stderr


def test_info_names_the_back_end_and_the_profiles():
    done = vconsole("info", VCONSOLE_BACKEND="numpy")
    assert "Back end: numpy" in done.stdout
    assert "160x144 256x240 256x224 320x224" in " ".join(done.stdout.split())
    done = vconsole("info", VCONSOLE_BACKEND="cuda")
    assert done.returncode == 2 and "VCONSOLE_BACKEND" in done.stderr and "Traceback" not in done.stderr


def test_what_any_module_of_a_game_mentions_is_imported_before_play_and_the_rest_never(tmp_path):
    source = """
import sys, bios, later
def main(console):
    bios.Video(console)
    print(*(name in sys.modules for name in ("bios.assets.map_loading", "bios.motion.curve", "soundfile")))
    yield
"""
    game = write_cartridge(tmp_path, source)
    later = "import bios\nclass Stage:\n  def begin(self, video):\n    video.load_map('a.tmx'), bios.Curve"
    (tmp_path / "later.py").write_text(later)
    assert vconsole("run", game, "--headless").stdout == "True True False\n"


def test_the_hash_seed_is_fixed_and_headless_needs_no_pygame(tmp_path):
    source = (
        "import sys\ndef main(console):\n  print(hash('a'), {'pygame', 'PIL'} & set(sys.modules))\n  yield"
    )
    game = write_cartridge(tmp_path, source)
    first, second = (vconsole("run", game, "--headless", PYTHONHASHSEED=seed).stdout for seed in (None, 5))
    assert first == second and first.endswith(" set()\n")


def test_numpy_random_is_seeded_although_imported_late(tmp_path):
    source = "import numpy as np\ndef main(console):\n  yield\n  print(np.random.randint(10**9))"
    done = vconsole("run", write_cartridge(tmp_path, source), "--headless", "--seed", 4)
    assert int(done.stdout) == np.random.RandomState(4).randint(10**9)


def test_a_replay_starts_from_the_recorded_save_and_leaves_the_real_one_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("VCONSOLE_DATA", str(tmp_path / "data"))
    source = "def main(console):\n  console.sram[0] += 1\n  print('run', console.sram[0])\n  yield"
    run, record = ("run", write_cartridge(tmp_path / "game", source), "--headless"), tmp_path / "r.vrec"
    for flags in ((), ("--record", record), (), ("--replay", record, "--frames", 9), ()):
        assert status(*run, *flags) == 0
    printed = capsys.readouterr().out.splitlines()
    assert printed == ["run 1", "run 2", "run 3", "run 2", "2 frames matched the recording.", "run 4"]


def test_a_killed_run_leaves_a_recording_that_replays(game, tmp_path):
    record = tmp_path / "r.vrec"
    command = [*VCONSOLE, "run", game, "--headless", "--frames", "100000", "--record", record]
    with subprocess.Popen(command, env=environment()) as process:
        while process.poll() is None and not (record.exists() and record.stat().st_size > 1000):
            time.sleep(0.005)
        process.kill()
    assert replay(game, record).steps == len(read_recording(record).inputs) > 20


@pytest.mark.parametrize(
    "stuck",
    [
        "while True: pass",
        "time.sleep(50)",
        "while True: console.reg.LY",
        "while True:\n    try: time.sleep(50)\n    except: pass",
    ],
)
def test_a_cartridge_that_stops_yielding_is_ended_at_its_line(tmp_path, stuck):
    done = impatient(write_cartridge(tmp_path, f"import time\ndef main(console):\n  yield\n  {stuck}\n"))
    assert done.returncode == 1
    assert f'main.py", line {5 if "except" in stuck else 4}' in done.stderr and "0.2 s" in done.stderr
    assert done.stderr.count("File ") == 1


def test_starting_has_a_longer_limit(tmp_path):
    slow = "import time\ntime.sleep({})\ndef main(console):\n  time.sleep(0.3)\n  yield\n"
    assert impatient(write_cartridge(tmp_path, slow.format(0.3))).returncode == 0
    assert 'main.py", line 2' in impatient(write_cartridge(tmp_path, slow.format(50)), 2).stderr


def test_a_debugger_switches_the_limit_off(tmp_path):
    game = write_cartridge(tmp_path, "import time\ndef main(console):\n  yield\n  breakpoint()\n  yield\n")
    assert impatient(game, typed="time.sleep(0.6)\ncontinue\n").returncode == 0


def test_files_in_the_working_folder_do_not_replace_standard_modules(tmp_path):
    broken = "raise RuntimeError('not the real one')"
    game = write_cartridge(tmp_path / "game", TALLY, random=broken, argparse=broken, wave=broken)
    result = vconsole("run", ".", "--headless", "--frames", 2, cwd=game)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("unbuffered", [1, None])
def test_a_reader_that_stops_early_gets_no_complaint(unbuffered):
    variables = environment(PYTHONUNBUFFERED=unbuffered)
    with subprocess.Popen(
        [*VCONSOLE, "info"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=variables
    ) as run:
        run.stdout.close()
        assert run.stderr.read() == b""
