"""Generated games from their pixels: who is who, and what the reader remembers."""

import json
import math
import random
from functools import cache

import numpy as np
import pytest

from mspacbot.bench.perfect import perfect_reading
from mspacbot.core.joystick import Joystick
from mspacbot.core.records import DamageError
from mspacbot.core.state import GhostState, Phase
from mspacbot.vision.arcade.reader import Reader
from mspacbot.vision.lens import Lens
from tests.vision.generated_games import generated_game, steered
from tools.fuzz_recordings import alter

GAMES = {
    "orange among boxes": 1000,
    "on a pale floor": 1002,
    "no pen": 1003,
    "five ghosts": 1006,
    "all discs": 1009,
    "creatures": 1017,
}
FRAMES, NEAR_PIXELS = 480, 4


@cache
def watched(seed):
    """Each picture, with what was held, the truth, and whether the game was running."""
    (game, screen), lens = generated_game(seed), Lens()
    return [
        (lens.look(screen.image()), held, perfect_reading(game), game.phase is Phase.PLAY)
        for held in steered(game, FRAMES)
    ]


@cache
def read(seed, knows_keys=True):
    """Each reading of the game in play, with its truth."""
    reader, pairs = Reader(), []
    for picture, held, truth, is_running in watched(seed):
        reading = reader.read(picture, held if knows_keys else Joystick.NOOP)
        pairs += [(reading, truth)] * is_running
    return pairs


def is_near(sprite, truth):
    return sprite is not None and math.dist((sprite.x, sprite.y), (truth.x, truth.y)) <= NEAR_PIXELS


@pytest.mark.parametrize("seed", GAMES.values(), ids=GAMES)
def test_the_board_and_its_pills_are_read(seed):
    reading, truth = read(seed)[-1]
    assert reading.maze.to_plain() == truth.maze.to_plain()
    assert not (reading.pills & ~truth.pills).any()
    assert np.count_nonzero(truth.pills & ~reading.pills) <= 3 * len(truth.ghosts) + 3


@pytest.mark.parametrize("knows_keys", [True, False], ids=["played", "watched"])
@pytest.mark.parametrize("seed", GAMES.values(), ids=GAMES)
def test_she_is_the_one_who_eats_whatever_she_looks_like(seed, knows_keys):
    pairs = read(seed, knows_keys)
    later = [pair for pair in pairs[len(pairs) // 4 :] if pair[1].player]
    assert np.mean([is_near(reading.player, truth.player) for reading, truth in later]) > 0.9


@pytest.mark.parametrize("seed", GAMES.values(), ids=GAMES)
def test_ghosts_are_edible_once_a_power_pill_has_changed_them(seed):
    is_read_edible = {GhostState.NORMAL: [], GhostState.EDIBLE: []}
    for reading, truth in read(seed):
        for ghost in truth.ghosts:
            seen = [each.is_edible for each in reading.ghosts if is_near(each, ghost)]
            is_read_edible.get(ghost.state, []).append(bool(seen) and all(seen))
    assert np.mean(is_read_edible[GhostState.EDIBLE]) > 0.8
    assert np.mean(is_read_edible[GhostState.NORMAL]) < 0.02


def restored(saved):
    reader = Reader()
    reader.restore(json.loads(json.dumps(saved)))
    return reader


def as_plain(reading):
    return (
        reading.maze.to_plain(),
        reading.pills.tolist(),
        reading.power_pills.tolist(),
        reading[3:],
    )


@pytest.mark.parametrize("seed", [1000, 1006, 1009])
def test_a_restored_reader_reads_exactly_alike(seed):
    steady = Reader()
    for index, (picture, held, *_) in enumerate(watched(seed)):
        if index % 7 == 0:
            twin = restored(steady.save())
        assert as_plain(twin.read(picture, held)) == as_plain(steady.read(picture, held)), index
        assert twin.save() == steady.save(), index


def test_an_altered_snapshot_works_or_is_refused_at_once():
    """A rerun takes any of these errors for damage."""
    reader, pictures, refused = Reader(), watched(1000)[:130], 0
    for picture, held, *_ in pictures:
        reader.read(picture, held)
    text = json.dumps(reader.save())
    for seed in range(300):
        try:
            twin = restored(alter(json.loads(text), random.Random(seed)))
        except (DamageError, LookupError, TypeError, ValueError):
            refused += 1
        else:
            for picture, held, *_ in pictures[-2:]:
                twin.read(picture, held)
    assert 100 < refused < 290
