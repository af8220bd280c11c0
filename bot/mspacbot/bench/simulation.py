"""What a simulated arcade game shows, which is no more than a picture would; and its truth."""

from functools import lru_cache
from statistics import fmean

import numpy as np

from mspacbot.bench.account import LevelRules, Truth
from mspacbot.core.arrays import Bools
from mspacbot.core.joystick import DIRECTIONS
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, Ghost, GhostState, Phase, Player
from mspacbot.editions.arcade.game import LATE_FRUIT_ODDS, WAIT_FRAMES, SimulatedGame
from mspacbot.editions.arcade.lattice import TILE, is_on_board
from mspacbot.editions.arcade.levels import LAST_LEVEL
from mspacbot.editions.arcade.model import CHEWING_FRAMES
from mspacbot.editions.arcade.strides import SPEED_FRAMES
from mspacbot.editions.arcade.world import (
    ABSENT,
    EATEN,
    GHOST_NAMES_OR_NONE,
    pill_bits_of,
    state_of,
    to_screen,
)
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS
from mspacbot.editions.worlds import GHOSTS, World
from mspacbot.vision.arcade.reading import Banner, Reading

GHOSTS_LINGER_FRAMES = 60
"""Ghosts stay in view this long after she is caught, or has cleared the maze."""
_BANNERS = {Phase.READY: Banner.READY, Phase.GAME_OVER: Banner.GAME_OVER}
_ARE_EATEN = bytes(mode == EATEN for mode in range(256))


def reading_of(game: SimulatedGame) -> Reading:
    world, is_paused = game.world, game.world["pause_frames"] > 0
    has_ended = game.phase in (Phase.DYING, Phase.LEVEL_CLEAR, Phase.GAME_OVER)
    is_empty = has_ended and game.frames_in_phase > GHOSTS_LINGER_FRAMES
    place = to_screen(world["x"], world["y"])
    shows_her = not is_paused and is_on_board(game.maze, *place)
    return Reading(
        game.maze,
        *_pills(game.maze, game.board.power_pills.tobytes(), world["pills"].tobytes()),
        player=Player(*place, DIRECTIONS[world["heading"]]) if shows_her else None,
        ghosts=() if is_empty else _ghosts(game.maze, world),
        fruit=None if is_empty else _fruit(game),
        score=game.score,
        lives=game.lives,
        level_fruits=min(game.level, len(FRUITS)),
        banner=_BANNERS.get(game.phase),
        ghost_points=place if is_paused else None,
    )


def simulated_truth(game: SimulatedGame) -> Truth:
    worlds = game.worlds  # An array's fields are quicker to get than a record's.
    is_paused = game.phase is Phase.PLAY and worlds["pause_frames"].item()
    return Truth(
        phase=Phase.PAUSE if is_paused else game.phase,
        score=worlds["points"].item(),
        cell=(worlds["y"].item() // TILE, worlds["x"].item() // TILE),
        pills_eaten=worlds["pills_eaten"].item(),
        power_pills_left=worlds["power_pills"].item().bit_count(),
        is_fright=any(worlds["edible"].tobytes()),
        eyes=worlds["mode"].tobytes().translate(_ARE_EATEN),
        fruit_points=worlds["fruit_points"].item() if worlds["fruit_x"].item() else 0,
    )


def simulated_rules(game: SimulatedGame, level: int) -> LevelRules:
    """Call it as the level begins."""
    rules, is_fruit_random = game.world["rules"], level > len(FRUITS)
    points = list(FRUIT_POINTS.values())
    return LevelRules(
        pills=int(game.world["pills_left"]),
        edible_ghosts=GHOSTS if rules["fright_frames"] else 0,
        fruit_points=round(fmean(points, LATE_FRUIT_ODDS))
        if is_fruit_random
        else points[level - 1],
        is_fruit_random=is_fruit_random,
        pill_frames=TILE * SPEED_FRAMES / int(rules["her_speed"][0]) + CHEWING_FRAMES,
        fixed_frames=WAIT_FRAMES[Phase.READY] + WAIT_FRAMES[Phase.LEVEL_CLEAR],
        is_late=level >= LAST_LEVEL,
    )


def _ghosts(maze: Maze, world: World) -> tuple[Ghost, ...]:
    ghosts, fright_frames = [], int(world["fright_frames"])
    columns = (world[name].tolist() for name in ("ghost_x", "ghost_y", "gaze", "mode", "edible"))
    for name, x, y, gaze, mode, edible in zip(GHOST_NAMES_OR_NONE, *columns, strict=True):
        place, state = to_screen(x, y), state_of(mode, edible, fright_frames)
        if mode not in (EATEN, ABSENT) and is_on_board(maze, *place):
            shown_name = name if state is GhostState.NORMAL else None
            ghosts.append(Ghost(shown_name, *place, state, None if edible else DIRECTIONS[gaze]))
    # By place, since their order would give away the names.
    return tuple(sorted(ghosts, key=lambda ghost: (ghost.y, ghost.x)))


def _fruit(game: SimulatedGame) -> Fruit | None:
    place = to_screen(game.world["fruit_x"], game.world["fruit_y"])
    return Fruit(game.fruit_kind, *place) if is_on_board(game.maze, *place) else None


@lru_cache(maxsize=1)
def _pills(maze: Maze, power_pills: bytes, pills: bytes) -> tuple[Bools, Bools]:
    words, bits = pill_bits_of(maze)
    left = np.frombuffer(pills, dtype=np.uint32)[words] >> bits & 1 > 0
    is_power = np.frombuffer(power_pills, dtype=np.bool_)
    return left & ~is_power, left & is_power
