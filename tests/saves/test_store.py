"""`bios.Save` on a console's sram."""

import copy
import json
from pathlib import Path

import numpy as np
import pytest

from bios.saves import Save, SaveError
from vconsole.hardware import Console

SAMPLE = (Path(__file__).parent / "samples" / "version1.sav").read_bytes()[16:-4]
SAMPLE_VALUES = {
    "best": 1200,
    "name": "Zoë ★",
    "volume": 0.5,
    "seen": True,
    "rival": None,
    "bag": ["key", {"gems": 3}],
}


@pytest.fixture
def console():
    return Console()


def after_restart(console):
    other = Console()
    other.sram.load(console.sram.dump())
    return dict(Save(other))


def test_the_kept_sample_of_version_1_still_loads_and_is_what_we_write(console):
    Save(console).update(SAMPLE_VALUES)
    assert console.sram.dump() == SAMPLE
    assert after_restart(console) == SAMPLE_VALUES


def test_defaults_fill_gaps_and_write_nothing(console):
    defaults = {"best": 0, "bag": []}
    save = Save(console, defaults)
    assert save == defaults and console.sram.revision == 0
    save["bag"].append("key")
    assert defaults["bag"] == []
    assert Save(console, {"bag": [], "new": 1}) == {"best": 0, "bag": ["key"], "new": 1}
    save.clear()
    assert after_restart(console) == defaults


@pytest.mark.parametrize(
    "change",
    [
        "s['n'] += 1",
        "s['list'].append({'a': []}); s['list'][-1]['a'].append(1)",
        "s['list'] += [4]; s['list'].append(5)",
        "s['list'] *= 2",
        "s['list'].sort(reverse=True)",
        "s['list'][1:] = [[7]]; s['list'][1].insert(0, 6)",
        "s['list'].pop(); s['list'].remove(1); s['list'].extend(range(3)); s['list'].reverse()",
        "del s['dict']['a']",
        "s['dict'] |= {'b': 2}",
        "s['dict'].setdefault('c', []).append(1)",
        "s.setdefault('new', {})['x'] = 1",
        "held = s['list']; s['n'] = 9; held.clear()",
        "s.pop('n'); s['dict'].popitem()",
    ],
)
def test_a_change_at_any_depth_is_saved_as_a_plain_dict_would_hold_it(console, change):
    plain = {"n": 1, "list": [1, 2, 3], "dict": {"a": 1}}
    save = Save(console, plain)
    exec(change, {"s": save})
    exec(change, {"s": plain})
    assert after_restart(console) == plain == save


def test_values_become_what_they_will_be_after_a_restart(console):
    save = Save(console)
    save["all"] = (np.int64(3), np.float32(0.5), np.True_, "\ud800\0")
    assert (
        json.dumps(save["all"])
        == json.dumps(after_restart(console)["all"])
        == '[3, 0.5, true, "\\ud800\\u0000"]'
    )


def test_copies_are_free_of_the_save(console):
    save = Save(console)
    save["grid"] = [[0]]
    copy.deepcopy(save["grid"])[0].append(1)
    save["other"] = save["grid"]
    save["other"].append(2)
    assert after_restart(console) == save == {"grid": [[0]], "other": [[0], 2]}


def endless():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        ({1, 2}, TypeError, "a set cannot be saved"),
        ({1: "a"}, TypeError, "keys must be strings"),
        (float("nan"), SaveError, "nan cannot be saved"),
        (endless(), SaveError, "contains itself"),
        ("x" * 40000, SaveError, "room for 32,756"),
        ([[0] * 1000] * 1000, SaveError, "cannot fit"),
    ],
    ids=["set", "key", "nan", "cycle", "long", "many"],
)
def test_a_refused_change_changes_nothing(console, value, error, words):
    save = Save(console)
    save["bag"] = [1]
    with pytest.raises(error, match=words):
        save.update(good=1, bad=value)
    with pytest.raises(error, match=words):
        save["bag"].append(value)
    assert after_restart(console) == save == {"bag": [1]}


def test_two_stores_on_one_console_agree_and_other_consoles_are_apart(console):
    first, second = Save(console), Save(console)
    first["a"], second["b"] = 1, 2
    assert first == second == {"a": 1, "b": 2}
    assert Save(Console()) == {}


@pytest.mark.parametrize(
    ("memory", "words"),
    [
        (b"raw bytes", "did not write"),
        (b"VCKV\x02\0", "version 2"),
        (SAMPLE.replace(b"1200", b"9200"), "damaged"),
    ],
    ids=["foreign", "newer", "damaged"],
)
def test_sram_that_cannot_be_read_is_left_alone_until_a_reset(console, memory, words):
    console.sram.load(memory)
    with pytest.raises(SaveError, match=words):
        Save(console)
    assert console.sram.dump().startswith(memory)
    assert Save(console, {"a": 1}, reset=True) == {"a": 1}


@pytest.mark.parametrize(
    "load_slot",
    [
        lambda save: save.snapshot("slot"),
        lambda save: save["slot"].copy(),
        lambda save: copy.copy(save["slot"]),
    ],
)
def test_a_loaded_slot_is_detached_at_every_depth(load_slot):
    console = Console()
    save = Save(console)
    save["slot"] = {"hp": 3, "bag": [{"name": "key"}]}
    stored = console.sram.dump()
    hero = load_slot(save)
    hero["hp"] = 0
    hero["bag"][0]["name"] = "ash"
    save["slot"]["bag"].copy()[0].clear()
    assert save["slot"] == {"hp": 3, "bag": [{"name": "key"}]}
    assert console.sram.dump() == stored
