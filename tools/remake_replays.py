"""Remakes the example clips in replays/ with today's code: `python -m tools.remake_replays`.

A `format-N.mcap` that exists is left alone: it shows that old files still open.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.recorded_game import record
from mspacbot.agents.registry import create_agent
from mspacbot.core.state import GameState, GhostState, Phase
from mspacbot.devices.output import new_file
from mspacbot.loop import Pipeline
from mspacbot.recording.reader import Recording, open_recording
from mspacbot.recording.schema import FORMAT
from mspacbot.replay.cut import cut
from mspacbot.replay.expectations import parse_expected, parse_forbidden
from mspacbot.replay.rerun import Rerun
from mspacbot.replay.timeline import Timeline

REPLAYS = Path(__file__).parent.parent / "replays"


def play(folder: str, agent: str, frames: int, let_go_at: int | None = None) -> Recording:
    path = Path(folder, f"{agent}-{frames}.mcap")
    for _ in record(path, Pipeline(create_agent(agent), seed=1), frames, let_go_at):
        pass
    return open_recording(path)


def first_event(game: Recording, kind: str) -> int:
    return next(event.frame for event in Timeline(game).events if event.kind == kind)


def clip(game: Recording, name: str, frames: range, *readings: str, forbid: str = "") -> None:
    expectations = [parse_expected(text, frames) for text in readings]
    expectations += [parse_forbidden(forbid, frames)] if forbid else []
    with new_file(REPLAYS / f"{name}.mcap", force=True) as draft:
        cut(Rerun(game), frames, draft, expectations)
    print(f"{name}: frames {frames.start}:{frames.stop}", *expectations, sep="\n  ")


def way_into_a_ghost(state: GameState) -> str | None:
    """Left or right, if a ghost comes at her from there along her row, about two cells away."""
    for ghost in state.ghosts if state.phase is Phase.PLAY and state.player else ():
        gap = ghost.x - state.player.x
        is_near = ghost.y == state.player.y and 9 <= abs(gap) <= 14
        is_coming = ghost.direction is not None and ghost.direction.dx * gap < 0
        if is_near and is_coming and ghost.state is GhostState.NORMAL:
            return ghost.direction.opposite.label
    return None


def clip_an_escape(game: Recording) -> None:
    for step in game:
        way, frame = way_into_a_ghost(step.state), step.state.frame
        if way and step.decision.move.directions and step.decision.move.name != way.upper():
            clip(game, "ghost-ahead", range(frame - 90, frame + 30), forbid=f"{way}@{frame}")
            return
    raise SystemExit("No ghost came at her in this game. Try another seed.")


def main() -> None:
    with TemporaryDirectory() as folder:
        game = play(folder, "classic", 1500, let_go_at=600)
        if not (REPLAYS / f"format-{FORMAT}.mcap").exists():
            clip(game, f"format-{FORMAT}", range(420), "maze=1", "lives=2")
        death = first_event(game, "death")
        clip(game, "caught", range(death - 180, death + 40), "phase=dying")
        clip_an_escape(play(folder, "classic", 3000))

        game = play(folder, "planner", 6000)
        pill, ghost = first_event(game, "power_pill"), first_event(game, "ghost")
        clip(game, "power-pill", range(pill - 90, ghost + 90), f"red.state=edible@{pill + 10}")
        level = first_event(game, "level")
        clip(game, "level-clear", range(level - 300, level + 120), "maze=1", "power_pills=4")


if __name__ == "__main__":
    main()
