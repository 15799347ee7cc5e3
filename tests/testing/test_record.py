from vconsole import Button
from vconsole.testing import hold, play, record, replay, wait


def test_a_recording_of_scripts_and_a_bot_replays_step_by_step(tmp_path):
    def bot(console):
        while console.steps < 9:
            yield Button.DOWN, Button.A

    file = tmp_path / "walk.vrec"
    recorded = record("hello", file, wait(1), hold(Button.RIGHT, 5), bot, seed=3)
    lines = [line.split() for line in file.read_text().splitlines()[1:]]
    pads = [["0000", "0000"]] + [["0008", "0000"]] * 5 + [["0002", "0010"]] * 3
    assert [line[:2] for line in lines] == pads
    assert all(len(line) == 3 for line in lines)

    seen = []
    replayed = replay("hello", file, lambda console: seen.append(console.steps))
    assert seen == list(range(1, 10))
    assert (replayed.screen == recorded.screen).all()
    assert (replayed.screen != play("hello", wait(9)).screen).any()
