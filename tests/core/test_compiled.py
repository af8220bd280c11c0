"""The cache of compiled code, tried on a tiny package of kernels."""

import importlib
import os
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
from numba.core import event

from mspacbot.core.compile_notice import compile_notice
from mspacbot.core.compiled import inner_kernel, kernel
from mspacbot.core.jit import cache

SOURCES = {
    "__init__": "",
    "tables": """
import numpy as np
STEP = 1
UNUSED = 7
BONUS = np.array([10, 20])
""",
    "model": """
from mspacbot.core.compiled import by_record_type
advance = by_record_type("advance")
""",
    "small": """
import numpy as np
from mspacbot.core.compiled import inner_kernel, record_type, register
from toy import model, tables
WORLD = record_type([("x", np.int16), ("y", np.int16)])
@inner_kernel
def advance_small(world):
    world.x += tables.STEP
register(WORLD, {model.advance: advance_small})
""",
    "large": """
import numpy as np
from mspacbot.core.compiled import inner_kernel, record_type, register
from toy import model
from toy.tables import BONUS
WORLD = record_type([("x", np.int32)])
@inner_kernel
def advance_large(world):
    world.x += BONUS[1]
register(WORLD, {model.advance: advance_large})
""",
    "planner": """
from typing import NamedTuple
from mspacbot.core.compiled import kernel
from toy.model import advance
class Prices(NamedTuple):
    pill: int
    ghost: int
@kernel
def plan(worlds, prices):
    advance(worlds[0])
    return worlds[0].x * prices.pill
""",
    "game": """
import numpy as np
from toy import large, planner, small
def play():
    prices = planner.Prices(pill=2, ghost=3)
    return [planner.plan(np.zeros(1, each.WORLD), prices) for each in (small, large)]
""",
}
SCORES = [2, 40]
EVERYTHING = ["advance_large", "advance_small", "plan", "plan"]


class Toy:
    def __init__(self, folder):
        self.folder, self.cache = folder / "install", folder / "cache" / "kernels"
        (self.folder / "toy").mkdir(parents=True)
        for name, source in SOURCES.items():
            (self.folder / "toy" / f"{name}.py").write_text(source)

    def edit(self, old, new):
        [_, *_] = paths = [path for path in self.folder.rglob("*.py") if old in path.read_text()]
        for path in paths:
            path.write_text(path.read_text().replace(old, new))

    def play(self):
        """Imports it afresh. Returns the scores, and the names of the kernels that compiled."""
        with pytest.MonkeyPatch.context() as patch, event.install_recorder("numba:compile") as seen:
            patch.syspath_prepend(self.folder)
            patch.setattr(sys, "dont_write_bytecode", True)
            patch.setattr(cache, "cache_folder", lambda: self.cache)
            try:
                scores = importlib.import_module("toy.game").play()
            finally:
                for name in [name for name in sys.modules if name.split(".")[0] == "toy"]:
                    del sys.modules[name]
        kernels = [each.data["dispatcher"] for _, each in seen.buffer if each.is_start]
        return scores, sorted(each.__name__ for each in kernels if "toy." in each.__module__)

    def start(self, **options):
        command = [sys.executable, "-B", "-c", "import toy.game; print(toy.game.play())"]
        env = os.environ | {"NUMBA_CACHE_DIR": str(self.cache.parent)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, cwd=self.folder, env=env, text=True, **pipes, **options)


@pytest.fixture(scope="module")
def compiled_once(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("toy"))
    assert toy.play() == (SCORES, EVERYTHING)
    return toy.cache


@pytest.fixture
def toy(tmp_path, compiled_once):
    """Another install of the same code, with a copy of the cache."""
    toy = Toy(tmp_path)
    shutil.copytree(compiled_once, toy.cache)
    return toy


@pytest.mark.parametrize(
    ("old", "new", "scores", "compiled"),
    [
        ("@kernel", "# A remark.\n\n@kernel", SCORES, []),
        ("UNUSED = 7", "UNUSED = 8", SCORES, []),
        ("STEP = 1", "STEP = 5", [10, 40], ["advance_small", "plan"]),
        ("[10, 20]", "[10, 30]", [2, 60], ["advance_large", "plan"]),
        ("+= BONUS", "-= BONUS", [2, -40], ["advance_large", "plan"]),
        ('("x", np.int16), ("y"', '("y", np.int16), ("x"', SCORES, ["advance_small", "plan"]),
        ("* prices.pill", "* prices.ghost", [3, 60], ["plan", "plan"]),
        ("pill: int\n    ghost", "ghost: int\n    pill", SCORES, ["plan", "plan"]),
        ("Prices", "Values", SCORES, ["plan", "plan"]),
    ],
)
def test_an_edit_compiles_just_what_depends_on_it(toy, old, new, scores, compiled):
    toy.edit(old, new)
    assert toy.play() == (scores, compiled)


def test_a_named_tuple_may_move_to_another_module(toy):
    (toy.folder / "toy/planner.py").rename(toy.folder / "toy/search.py")
    toy.edit("planner", "search")
    assert toy.play() == (SCORES, ["plan", "plan"])


def flip_a_bit(content):
    changed = bytearray(content)
    changed[random.Random(0).randrange(len(content))] ^= 1
    return changed


@pytest.mark.parametrize("damage", [lambda _: b"", lambda content: content[:-9], flip_a_bit])
def test_damaged_files_cost_one_compile(toy, damage):
    for path in toy.cache.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert toy.play() == (SCORES, EVERYTHING)
    assert toy.play() == (SCORES, [])


def test_a_cache_that_cannot_be_made_costs_a_compile(toy):
    toy.cache = toy.folder / "toy/game.py/kernels"  # Unlike permissions, this stops root too.
    assert toy.play() == (SCORES, EVERYTHING)


def test_a_full_disk_costs_a_compile_and_leaves_no_scraps(tmp_path):
    resource = pytest.importorskip("resource")
    toy = Toy(tmp_path)
    process = toy.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
    assert process.communicate()[0] == f"{SCORES}\n"
    assert not list(toy.cache.iterdir())


def test_two_processes_may_compile_at_once(tmp_path):
    toy = Toy(tmp_path)
    processes = [toy.start(), toy.start()]
    assert [each.communicate()[0] for each in processes] == [f"{SCORES}\n"] * 2
    assert toy.play() == (SCORES, [])


def test_the_files_used_longest_ago_make_room(toy, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 1_000_000)
    for path in toy.cache.iterdir():
        os.utime(path, (0, 0))
    stale, foreign = toy.cache / "stale.kernel", toy.cache / "notes.txt"
    for path in (stale, foreign):
        path.write_bytes(bytes(cache.MOST_BYTES))
    toy.play()
    toy.edit("STEP = 1", "STEP = 5")
    toy.play()
    assert (stale.exists(), foreign.exists()) == (False, True)
    assert toy.play() == ([10, 40], [])


def test_compiling_is_announced_and_loading_is_not(toy, capsys):
    with compile_notice():
        toy.play()
        assert capsys.readouterr().err == ""
        toy.edit("STEP = 1", "STEP = 5")
        toy.play()
        assert capsys.readouterr().err == "Compiling for this machine. Later starts are quick.\n"


def test_a_callee_compiles_once_for_all_sizes_of_integer(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)

    @inner_kernel
    def less(a, b):
        return a - b

    @kernel
    def caller(small, byte):
        return less(small, 1), less(2, small), less(byte, byte + byte)

    with event.install_recorder("numba:compile") as recorder:
        assert caller(np.int16(5), np.int8(100)) == (4, -3, -100)
    assert sum(each.is_start for _, each in recorder.buffer) == 2
