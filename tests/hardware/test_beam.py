"""Modes, latching, interrupts, waits and lag."""

import pytest

from tests.support.hardware import WHITE, Script, cost, lit, show_sprites
from vconsole import GBC, GENESIS, NES, SNES, Button, Console
from vconsole.hardware.register_map.addresses import OAM_BASE, PALETTE_BASE, VRAM_BASE

ALL = [GBC, NES, SNES, GENESIS]


def whiten(console):
    console.reg.BACKDROP = console.profile.color.encode(WHITE)


def first_white_line(console):
    return int((console.screen[:, 0] == 255).all(axis=1).argmax())


def mode_3_dots(console, line):
    for dot in range(80, 456):
        console.run_to(line, dot)
        if console.peek(0xFF41, timed=False) & 3 != 3:
            return dot - 80
    return None


def test_gbc_modes():
    console, seen = lit(GBC), []
    for dot in (0, 79, 80, 251, 252, 455):
        console.run_to(5, dot)
        seen.append(console.reg.get("STAT", timed=False) & 3)
    assert seen == [2, 2, 3, 3, 0, 0]


@pytest.mark.parametrize(
    ("scroll", "window", "lefts", "dots"),
    [
        (0, None, [], 172),
        (3, 40, [], 181),
        (0, None, [0], 183),
        (0, None, [3], 180),
        (0, None, [1, 0], 189),
        (2, None, [3], 180),
        (5, None, [-8], 188),
        (0, 43, [43], 189),
        (0, None, [160], 172),
        (0, None, range(0, 96, 8), 282),
    ],
)
def test_mode_3_penalties(scroll, window, lefts, dots):
    console = lit(GBC)
    console.reg.BG0_X = scroll
    if window:
        console.reg.update({"WIN_CONTROL": 1, "WIN_X": window, "WIN_Y": 7})
    show_sprites(console, [(left, 20, 8) for left in lefts])
    assert mode_3_dots(console, 20) == dots


def test_a_window_that_has_not_started_costs_nothing():
    console = lit(GBC)
    console.reg.update({"WIN_CONTROL": 1, "WIN_Y": 21})
    assert [mode_3_dots(console, line) for line in (20, 21, 22)] == [172, 178, 178]


@pytest.mark.parametrize(("profile", "dot"), [(GBC, 80), (NES, 1), (SNES, 22), (GENESIS, 100)])
def test_a_line_is_latched_as_its_drawing_starts(profile, dot):
    for when, shown in ((dot - 1, 30), (dot, 31)):
        console = lit(profile)
        console.run_to(30, when)
        whiten(console)
        console.step()
        assert first_white_line(console) == shown


@pytest.mark.parametrize("profile", ALL)
@pytest.mark.parametrize("line", [1, 96, 143])
def test_a_line_wait_and_a_line_handler_show_from_their_line(profile, line):
    def main(console):
        yield console.line(line)
        whiten(console)
        yield

    waited, handled = lit(profile), lit(profile)
    Script(waited, main)
    handled.on_line(line, lambda: whiten(handled))
    for console in (waited, handled):
        console.step()
        assert (first_white_line(console), console.frame, console.lag_frames) == (line, 1, 0)


def test_a_line_wait_ends_when_the_lengthened_mode_3_does():
    seen = []

    def main(console):
        console.reg.BG0_X = 5
        for line in (0, 96):
            yield console.line(line)
            seen.append(console.position)

    console = lit(GBC)
    Script(console, main)
    console.step()
    assert (seen, console.halted) == ([(153, 252), (95, 257)], True)


@pytest.mark.parametrize("profile", ALL)
def test_hblank_handlers_follow_every_visible_line(profile):
    console, lines = lit(profile), []
    handle = console.on_hblank(lines.append)
    console.step(2)
    handle.remove()
    console.step()
    assert lines == [*range(profile.height)] * 2


def test_vblank_handlers_run_once_a_frame_before_the_program():
    order = []

    def main(console):
        console.on_vblank(lambda: order.append("handler"))
        while True:
            order.append("program")
            yield

    console = lit(GBC)
    Script(console, main)
    console.step(3)
    assert order == ["program", "handler", "program", "handler", "program"]
    assert console.position == (144, 0)


def test_a_handler_interrupts_a_transfer_and_lengthens_it():
    console = lit(GBC)
    console.on_line(146, console.oam.dma)
    assert cost(console, lambda: console.vram.write(0, bytes(1024))) == 2048 + 640


def stat_interrupts(sources, compare=200):
    console, seen = lit(GBC), []
    console.run_to(150)
    console.on_stat(lambda: seen.append(console.position))
    console.reg.set("LYC", compare, timed=False)
    console.reg.set("STAT", sources, timed=False)
    console.step()
    return seen


def test_stat_sources():
    assert stat_interrupts(0x40, compare=77) == [(77, 0)]
    assert stat_interrupts(0x40, compare=0) == [(153, 12)]
    assert stat_interrupts(0x08) == [(line, 252) for line in range(144)]
    assert stat_interrupts(0x20) == [(line, 0) for line in range(144)]


def test_a_stat_source_that_follows_another_is_swallowed():
    assert stat_interrupts(0x28) == [(0, 0)] + [(line, 252) for line in range(144)]
    assert [line for line, _ in stat_interrupts(0x48, compare=77)] == [*range(77), *range(78, 144)]


def test_writing_lyc_can_interrupt():
    console, seen = lit(GBC), []
    console.on_stat(seen.append)
    console.reg.update({"LYC": 200, "STAT": 0x40})
    console.run_to(50, 100)
    console.reg.LYC = 50
    assert seen == [50]


def test_ly_reads_0_early_in_the_last_line():
    console, seen = lit(GBC), []
    for dot in (7, 8):
        console.run_to(153, dot)
        seen.append(console.peek(0xFF44, timed=False))
    assert seen == [153, 0]


@pytest.mark.parametrize("make", [Console, lit, lambda profile: lit(profile.expand())])
@pytest.mark.parametrize("profile", ALL)
def test_polling_ly_gets_there(profile, make):
    console = make(profile)
    console.run_to(8)
    polls = next(count for count in range(2000) if console.reg.LY == 10)
    assert polls > 50
    assert console.position[0] == 10


@pytest.mark.parametrize(
    ("profile", "address", "start", "lands"),
    [
        (GBC, VRAM_BASE, (10, 100), (10, 252)),
        (GBC, VRAM_BASE, (10, 40), (10, 40)),
        (GBC, PALETTE_BASE, (10, 100), (10, 252)),
        (GBC, OAM_BASE, (10, 40), (10, 252)),
        (NES, VRAM_BASE, (10, 300), (240, 0)),
        (NES, PALETTE_BASE, (261, 10), (240, 0)),
        (SNES, VRAM_BASE, (10, 300), (224, 0)),
        (SNES, PALETTE_BASE, (10, 100), (10, 274)),
        (GENESIS, VRAM_BASE, (10, 200), (10, 200)),
    ],
)
def test_a_write_waits_until_the_memory_is_open_and_is_never_lost(profile, address, start, lands):
    console = lit(profile)
    console.run_to(*start)
    console.poke(address, 7)
    record = console.record_so_far()
    write = [event for event in record.events if event.kind == "write"][-1]
    assert record.clock.position(write.cycle) == lands
    assert console.peek(address, timed=False) == 7
    waits = [event for one in (console.record, record) for event in one.events if event.kind == "wait"]
    assert len(waits) == (lands != start)


def test_work_past_a_whole_frame_is_a_lag_frame():
    def main(console):
        yield
        for _ in range(120):
            console.oam.dma()
        yield

    console = lit(GENESIS)
    Script(console, main)
    console.step(2)
    assert console.lag_frames >= 1
    assert (console.steps, console.frame) == (2, 2 + console.lag_frames)
    assert (console.previous_record.lagged, console.record.lagged) == (True, False)


def test_waiting_for_a_line_gone_by_lags():
    def main(console):
        yield console.line(100)
        yield console.line(50)
        yield

    console = lit(GBC)
    Script(console, main)
    console.step()
    assert (console.frame, console.lag_frames) == (2, 1)


def test_run_to_gives_the_program_its_turns_and_changes_no_picture():
    def main(console):
        while True:
            console.reg.BACKDROP = 0
            yield console.line(60)
            whiten(console)
            yield

    console = lit(GBC)
    Script(console, main)
    for line in range(144):
        console.run_to(line)
    console.step()
    assert (first_white_line(console), console.cycle, console.steps) == (60, 70224, 1)


def test_hdma_stands_in_for_a_register_and_takes_time_in_each_hblank():
    console = lit(GBC)
    handle = console.hdma("BACKDROP", [0x7FFF] * 10, first_line=50)
    console.run_to(5, 200)
    assert cost(console, console.oam.dma) == 52 + 640 + 4
    console.step(2)
    assert (console.screen[:, 0, 0] == 255).nonzero()[0].tolist() == list(range(50, 60))
    assert (console.reg.BACKDROP, console.record.register("BACKDROP", 55)) == (0, 0x7FFF)
    handle.remove()
    console.step()
    assert not console.screen.any()


def test_pads_latch_once_a_step():
    console = Console()
    console.step(buttons=(Button.A | Button.LEFT, Button.DOWN))
    assert (console.pad.pressed, console.pad.dx, console.pads[1].dy) == (Button.A | Button.LEFT, -1, 1)
    console.step(buttons=Button.A)
    assert (console.pad.held, console.pad.pressed, console.pad.released) == (Button.A, Button(0), Button.LEFT)


@pytest.mark.parametrize(
    ("main", "message"),
    [
        (lambda console: (5 for _ in range(9)), "yields nothing"),
        (lambda console: (console.line(9 - n % 2) for n in range(9999)), "bare `yield`"),
        (lambda console: (console.step() for _ in range(9)), "inside a step"),
    ],
)
def test_a_program_that_misuses_the_loop_is_told(main, message):
    console = Console()
    Script(console, main)
    with pytest.raises(RuntimeError, match=f"explained: .*{message}"):
        console.step()
    assert console.halted


@pytest.mark.parametrize(
    ("slip", "error", "message"),
    [
        (lambda console: console.reg.BG0X, AttributeError, "did you mean BG0_X"),
        (lambda console: setattr(console.reg, "bg0_x", 1), AttributeError, "did you mean BG0_X"),
        (lambda console: setattr(console.reg, "LY", 1), AttributeError, "read-only"),
        (lambda console: setattr(console.reg, "BG0_ALPHA", 256), ValueError, "0..255"),
        (lambda console: setattr(console.reg, "BG0_ALPHA", 0.5), TypeError, "whole number"),
        (lambda console: setattr(console.reg, "BG0_X", float("nan")), ValueError, "finite"),
        (lambda console: console.reg.set("DISPLAY", of=1), TypeError, "on, hold"),
        (lambda console: console.hdma("BG0_X", [0] * 145), ValueError, "0..143"),
        (lambda console: console.hdma("BG0_X", [float("inf")]), ValueError, "finite"),
        (lambda console: console.hdma("BG0_ALPHA", [300]), ValueError, "0..255"),
        (lambda console: console.hdma("LYC", [0]), ValueError, "on_hblank"),
        (lambda console: console.poke(0x8000, 256), ValueError, "one byte"),
        (lambda console: console.peek(0x4000), ValueError, "nothing is at address 0x4000"),
        (lambda console: (console.run_to(9), console.run_to(8)), ValueError, "step"),
        (lambda console: console.line(144), ValueError, "0..143"),
        (lambda console: console.step(Button.A), TypeError, "buttons="),
        (lambda console: console.step(buttons="A"), TypeError, "Button flags"),
        (lambda console: console.on_hblank(None), TypeError, "plain function"),
        (lambda console: console.vram.write(0x3FFF, b"ab"), ValueError, "do not fit"),
        (lambda console: console.vram.maps[0].__setitem__((0, 0), 300), ValueError, "cannot hold"),
        (lambda console: console.oam.set(40, x=1), IndexError, "0..39"),
        (lambda console: console.oam.set(0, colour=1), TypeError, "no field"),
        (lambda console: console.palette_ram.write(0, [WHITE] * 5), IndexError, "4 colours"),
        (lambda console: Console("gbc"), TypeError, "GBC"),
    ],
)
def test_slips_are_named(slip, error, message):
    with pytest.raises(error, match=message):
        slip(Console())
