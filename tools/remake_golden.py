"""Write down the moves that tests/golden expects. Run it when a change is meant to alter play.

python -m tools.remake_golden
"""

from itertools import groupby, product
from pathlib import Path

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.loop import Pipeline

FOLDER = Path(__file__).parents[1] / "tests" / "golden"
GAMES = list(product(("planner", "classic"), ("atari", "arcade")))
FRAMES, SEED = 3000, 1000


def moves_of(agent, edition):
    """From pixels, with lag and dropped frames. A line has a step, the score, and a new move."""
    rig = new_rig(Protocol(edition=edition, max_frames=FRAMES, delay=2, drop=0.03), SEED)
    steps = rig.steps(Pipeline(create_agent(agent), SEED))
    firsts = (next(run) for _, run in groupby(steps, key=lambda step: step.decision.move))
    return [f"{step.state.frame} {step.state.score} {step.decision.move.name}" for step in firsts]


def file_of(agent, edition):
    return FOLDER / f"{agent}-{edition}.txt"


if __name__ == "__main__":
    for game in GAMES:
        file_of(*game).write_text("\n".join(moves_of(*game)) + "\n")
        print(f"Wrote {file_of(*game)}")
