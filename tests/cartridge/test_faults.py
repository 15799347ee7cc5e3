import pytest

from tools.harness.command import write_cartridge
from vconsole import CartridgeError, load

MAIN = "def main(console):\n    yield\n"

FAULTS = {
    "syntax": ("x = 1\ndef main(console)\n    yield\n", 2, "SyntaxError", "Correct the syntax"),
    "no main": ("def mian(console):\n    yield\n", 1, "no function called main", "def main(console)"),
    "no yield": ("\n\n#\ndef main(console):\n    while True:\n        pass\n", 2, "never yields", '"yield"'),
    "returns a number": ("def main(console):\n    return 3\n", 1, "never yields", '"yield"'),
    "async": ("async def main(console):\n    pass\n", 1, "async", '"yield"'),
    "no argument": ("def main():\n    yield\n", 1, "one argument", "def main(console)"),
    "profile": ("x = 1\nPROFILE = 'n64'\n" + MAIN, 2, "'n64'", "'genesis'"),
    "expanded": ("EXPANDED = 'no'\n" + MAIN, 1, "'no'", "True or False"),
    "title": ("TITLE = 3\n" + MAIN, 1, "TITLE is 3", "text"),
    "register": (MAIN + "    console.reg.BG0_XX = 1\n", 3, "BG0_XX", "BG0_X"),
    "in play": (MAIN + "    yield\n    1 / 0\n", 4, "ZeroDivisionError", "breakpoint()"),
    "misspelt name": (MAIN + "    speed = 1\n    sped\n", 4, "NameError", "Did you mean speed?"),
    "bad yield": (MAIN + "    yield 5\n", 3, "TypeError", "yield"),
    "stop iteration": (MAIN + "    next(iter([]))\n", 3, "StopIteration", "Correct"),
    "handler": (
        "def main(c):\n  c.on_vblank(lambda: [][0])\n  while True: yield\n",
        2,
        "IndexError",
        "Correct",
    ),
    "missing module": ("import no_such_module\n" + MAIN, 1, "no_such_module", "install it"),
    "relative import": ("from . import level\n" + MAIN, 1, "relative import", "import level"),
    "inside a library": (MAIN + "    import json; json.loads('{')\n", 3, "JSONDecodeError", "Correct"),
    "recursion": (
        "def f():\n  g()\ndef g(): f()\n" + MAIN + "    f()\n",
        None,
        "more calls",
        "recursion an end",
    ),
}


def fault_of(cartridge):
    with pytest.raises(CartridgeError) as caught:
        load(cartridge).step(5)
    return caught.value


@pytest.mark.parametrize(("source", "line", "cause", "remedy"), FAULTS.values(), ids=FAULTS)
def test_a_fault_gives_file_line_cause_and_remedy_and_none_of_our_frames(
    tmp_path, source, line, cause, remedy
):
    fault = fault_of(write_cartridge(tmp_path, source))
    assert {place.file for place in fault.places} == {str(tmp_path / "main.py")}
    assert line is None or (fault.line == line and f'main.py", line {line}' in str(fault))
    assert cause in str(fault)
    assert remedy in str(fault)
    assert len(str(fault).splitlines()) < 30


def test_the_calls_that_led_there_are_shown_and_the_original_is_the_cause(tmp_path):
    level = "def enter():\n    yield\n    raise KeyError('door')\n"
    fault = fault_of(
        write_cartridge(tmp_path, "import level\ndef main(c):\n  yield from level.enter()", level=level)
    )
    assert [(place.line, place.function) for place in fault.places] == [(3, "main"), (3, "enter")]
    assert fault.file == str(tmp_path / "level.py")
    assert isinstance(fault.__cause__, KeyError)


def test_a_syntax_error_in_a_module_names_that_module(tmp_path):
    fault = fault_of(write_cartridge(tmp_path, "import level\n" + MAIN, level="a = 1\nb = (\n"))
    assert (fault.file, fault.line) == (str(tmp_path / "level.py"), 2)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_that_is_not_utf8_says_so(tmp_path, encoding):
    (tmp_path / "main.py").write_text("TITLE = 'Été'\n" + MAIN, encoding=encoding)
    assert fault_of(tmp_path).remedy == "Save the file as UTF-8."


def test_a_module_hidden_by_the_standard_library_is_pointed_out(tmp_path):
    fault = fault_of(write_cartridge(tmp_path, "from wave import Enemy\n" + MAIN, wave="Enemy = 1"))
    assert "hides your wave.py" in fault.remedy
