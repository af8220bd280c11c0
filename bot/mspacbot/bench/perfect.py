"""What a perfect reading of a generated game's picture would hold."""

from functools import lru_cache

from mspacbot.bench.generated.art import Art
from mspacbot.bench.generated.board import Board
from mspacbot.bench.generated.game import GeneratedGame, Sprite
from mspacbot.core.arrays import Point
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Phase, Player
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, ROWS_ABOVE, TILE, on_nodes
from mspacbot.editions.arcade.layouts import maze_from_tiles
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.reading import Banner, Reading

_BANNERS = {Phase.READY: Banner.READY, Phase.GAME_OVER: Banner.GAME_OVER}
_NAMES = dict(enumerate(GhostName))


def perfect_reading(game: GeneratedGame, art: Art | None = None) -> Reading:
    """A score, lives or banner that `art` does not draw is left out."""
    maze, shown = _maze_of(game.board), list(filter(game.is_in_view, game.sprites()))
    players = (Player(*_place(s.x, s.y), s.direction) for s in shown if s.kind == "player")
    fruit = (Fruit(FRUITS[s.number], *_place(s.x, s.y)) for s in shown if s.kind == "fruit")
    ghosts = (_ghost(sprite) for sprite in shown if sprite.kind == "ghost")
    return Reading(
        maze,
        on_nodes(maze, game.pills),
        on_nodes(maze, game.power_pills),
        player=next(players, None),
        # By place, since their order would give away the names.
        ghosts=tuple(sorted(ghosts, key=lambda ghost: (ghost.y, ghost.x))),
        fruit=next(fruit, None),
        score=game.score if not art or art.score_side else None,
        lives=game.lives if not art or art.lives_side else None,
        banner=_BANNERS.get(game.phase) if not art or art.has_banners else None,
        ghost_points=_place(game.her.x, game.her.y) if game.pause > 0 else None,
    )


@lru_cache(maxsize=1)
def _maze_of(board: Board) -> Maze:
    return maze_from_tiles(board.floor, board.pen, board.door)


def _place(x: float, y: float) -> Point:
    x, y = x * TILE + MIDDLE_X, (y + ROWS_ABOVE) * TILE + MIDDLE_Y
    return Point(float(round(x)), float(round(y)))


def _ghost(sprite: Sprite) -> Ghost:
    name = _NAMES.get(sprite.number) if sprite.state is GhostState.NORMAL else None
    ghost = Ghost(name, *_place(sprite.x, sprite.y), sprite.state)
    return ghost if ghost.is_edible else ghost._replace(direction=sprite.direction)
