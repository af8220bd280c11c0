"""Generated games, steered by their truth, so that what happens does not depend on the reader."""

import numpy as np

from mspacbot.bench.generated.art import FIRST_TUNING_SEED
from mspacbot.bench.generated.corridors import Corridors
from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.screen import Screen
from mspacbot.core.joystick import Joystick


def generated_game(seed):
    """With its screen."""
    assert seed >= FIRST_TUNING_SEED, "the seeds below are kept for measuring"
    game = GeneratedGame.of(seed)
    return game, Screen.of(game, seed)


def steered(game, frames):
    """Yields what was held before each new picture. She makes for one power pill after another."""
    corridors, held, shown = Corridors(game.board, game.rules.hidden_tiles), Joystick.NOOP, None
    while game.frames < frames and not game.is_over:
        if shown != game.ticks:
            shown = game.ticks
            yield held
            held = _toward_food(game, corridors)
        game.advance(held)


def _toward_food(game, corridors):
    food, her = game.power_pills if game.power_pills.any() else game.pills, game.her.tile
    from_her = corridors.steps_to(her)
    goal = min(((x, y) for y, x in np.argwhere(food).tolist()), key=from_her.get, default=her)
    ways, from_goal = corridors.ways[her], corridors.steps_to(goal)
    way = game.her.way if goal == her else min(ways, key=lambda way: from_goal[ways[way]])
    return Joystick[way.name]
