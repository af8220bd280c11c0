"""The cartridge's frame counter, of which the picture shows only the low five bits."""

import numpy as np
import pytest

from mspacbot.bench.match import Protocol
from mspacbot.bench.memory import Memory
from mspacbot.bench.rig import new_rig
from mspacbot.core.compiled import records
from mspacbot.core.state import Phase
from mspacbot.editions.atari.world import new_worlds
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.vision.atari.notes import NOTES
from mspacbot.vision.atari.resampling import keep_the_best


def test_the_clock_is_kept_through_her_deaths():
    rig, misses = new_rig(Protocol(max_frames=1800), 1), []
    for step in rig.steps(Pipeline(Onlooker(), edition=rig.edition)):
        if step.state.phase is Phase.PLAY:
            shown = (Memory.of(rig.console).world.clock - 1) % 256
            misses.append(step.state.inferred.worlds[0].clock != shown)
    assert step.state.lives == 0
    assert not any(misses)


@pytest.mark.parametrize("true_clock", [0, 64, 128, 192])
def test_the_top_bits_that_once_explained_the_ghosts_outlast_any_chance(true_clock):
    worlds, notes, random = new_worlds(32), records(NOTES), np.random.default_rng(0)
    worlds["clock"] = np.arange(32) // 8 * 64
    keep_the_best(worlds, notes[0], (worlds["clock"] != true_clock).astype(np.int64))
    for _ in range(100):
        costs = random.integers(2, size=32)
        costs[7::8] = 0
        keep_the_best(worlds, notes[0], costs)
        assert worlds["clock"][::8].tolist() == [(true_clock + 64 * n) % 256 for n in range(4)]
