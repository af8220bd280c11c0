"""The `classic` agent."""

from mspacbot.core.agent import Agent
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState


class Classic(Agent):
    """Walks to the nearest pill."""

    name = "classic"

    def decide(self, state: GameState) -> Decision:
        maze, player = state.maze, state.player
        if maze is None or player is None:
            return Decision(Joystick.NOOP)
        pills = state.pills | state.power_pills
        nearby = maze.neighbours[maze.nearest_node(player.x, player.y)]
        steps = {
            way: maze.steps_between[node, pills].min(initial=len(maze))
            for way, node in enumerate(nearby)
            if node >= 0
        }
        return Decision(Joystick.toward(min(steps, key=steps.__getitem__)))
