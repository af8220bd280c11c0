"""Made-up pictures of a game in play."""

from mspacbot.core.arrays import Picture
from mspacbot.core.joystick import Direction
from mspacbot.core.state import Ghost, GhostName, Player
from mspacbot.editions.arcade.lattice import DOOR_X, DOOR_Y, PEN_Y, START_X, START_Y, on_nodes
from mspacbot.editions.arcade.layouts import PILL, POWER_PILL, known_maze, layout_cells
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reading import Reading


def sample_picture(index: int) -> Picture:
    maze, cells = known_maze(1), layout_cells(1)
    ghosts = (
        Ghost(GhostName.RED, DOOR_X - index, DOOR_Y, direction=Direction.LEFT),
        Ghost(GhostName.PINK, DOOR_X, PEN_Y, direction=Direction.DOWN),
        Ghost(GhostName.CYAN, DOOR_X - 16, PEN_Y, direction=Direction.UP),
        Ghost(GhostName.ORANGE, DOOR_X + 16, PEN_Y, direction=Direction.UP),
    )
    pills, power_pills = on_nodes(maze, cells == PILL), on_nodes(maze, cells == POWER_PILL)
    her = Player(START_X - index, START_Y, Direction.LEFT)
    return paint(Reading(maze, pills, power_pills, her, ghosts, score=0, lives=2, level_fruits=1))
