"""How a simulated person fares who does as the advice says, late and unevenly.

python benchmarks/coach.py                                    # the coach, 250 ± 80 ms late
python benchmarks/coach.py --agent planner --late 0 --sd 0    # a prompt follower of the planner
python benchmarks/coach.py --last-chances                     # how many such a person survives
"""

import argparse
import json
from dataclasses import replace
from itertools import groupby, islice, pairwise
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from mspacbot import open_recording
from mspacbot.agents.coach.hand import Follower
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.state import Phase
from mspacbot.editions.registry import EDITIONS
from mspacbot.live.advice import next_turn
from mspacbot.loop import Pipeline, run
from mspacbot.recording.schema import Origin
from mspacbot.recording.writer import Recorder
from mspacbot.replay.continuation import OUTLIVE_SECONDS
from mspacbot.replay.origin import rig_at
from mspacbot.replay.rerun import Rerun
from mspacbot.replay.rescue import find_rescues
from mspacbot.replay.timeline import Timeline

REVERSAL_SECONDS = 0.5


def followed(rig, pipeline, follower):
    for step in rig.steps(pipeline):
        rig.hold(follower.follow(step.decision.move, step.state.time))
        yield step


def runs(values):
    """Each value with the number of frames for which it stood."""
    return [(value, len(list(frames))) for value, frames in groupby(values)]


def measure(edition, arguments):
    rate, scores, deaths = EDITIONS[edition].frames_per_second, [], 0
    key_lives, lives, reversals, ghost_points = [], [], 0, 0
    from_pixels = edition == "atari" or not arguments.readings
    protocol = Protocol(
        edition=edition, sticky=0, max_frames=arguments.frames, from_pixels=from_pixels
    )
    for seed in range(arguments.seed, arguments.seed + arguments.games):
        rig = new_rig(protocol, seed)
        pipeline = Pipeline(create_agent(arguments.agent, arguments.params), seed, rig.edition)
        told, phases = [], []
        for step in followed(rig, pipeline, Follower(arguments.late, arguments.sd, seed)):
            phases.append(step.state.phase)
            if step.state.phase is Phase.PLAY:
                told.append((step.decision.move, next_turn(step.decision)))
        scores.append(rig.console.score)
        ghost_points += sum(level.ghost_points for level in rig.ledger.levels)
        deaths += sum(phase is Phase.DYING for phase, _ in runs(phases))
        keys = runs(move for move, _ in told)
        key_lives += [frames for _, frames in keys]
        lives += [frames for _, frames in runs(told)]
        reversals += sum(
            frames < REVERSAL_SECONDS * rate
            and any(way.opposite in later.directions for way in move.directions)
            for (move, frames), (later, _) in pairwise(keys)
        )
    return {
        "edition": edition,
        "mean score": round(fmean(scores)),
        "deaths a game": round(deaths / len(scores), 1),
        "median life of the key, s": round(median(key_lives) / rate, 2),
        "with the next turn, s": round(median(lives) / rate, 2),
        "reversed within 0.5 s": f"{reversals / len(key_lives):.1%}",
        "ghosts' points": round(ghost_points / len(scores)),
        "scores": scores,
    }


def last_chances(edition, arguments):
    """The deaths are those of a person who follows `classic`, in games without sticky actions."""
    protocol = Protocol(edition=edition, sticky=0, max_frames=arguments.frames)
    origin, deaths, survived, seconds = Origin.of(protocol.model_dump()), 0, [], []
    for seed in range(arguments.seed, arguments.seed + arguments.games):
        rig, pipeline = new_rig(protocol, seed), Pipeline(create_agent("classic"), seed)
        with TemporaryDirectory() as folder:
            path = Path(folder, "game.mcap")
            with Recorder(path, pipeline.agent, seed, "bench", pipeline.save, origin=origin) as out:
                for step in followed(rig, pipeline, Follower(arguments.late, arguments.sd, seed)):
                    out.add(replace(step, by_person=True))
            recording = open_recording(path)
            for rescue in find_rescues(Timeline(recording)):
                deaths += 1
                if rescue.path:
                    survived.append(survives(recording, rescue, arguments.late, arguments.sd))
                    seconds.append((rescue.death - rescue.frame) / rig.edition.frames_per_second)
    return {
        "edition": edition,
        "deaths": deaths,
        "with a last chance": len(survived),
        "survived": sum(survived),
        "median seconds before": round(median(seconds), 2) if seconds else None,
    }


def survives(recording, rescue, late, deviation):
    """The game itself is run again up to the last chance, and the coach advises from there."""
    [first] = recording.steps(range(rescue.frame, rescue.frame + 1))
    rerun = Rerun(recording, create_agent("coach"))
    rerun.run_up_to(rescue.frame)
    rerun.agent.reset(0)  # It has said nothing so far.
    rig, frames, _ = rig_at(recording, first)
    follower = Follower(late, deviation, rescue.frame, first.state.held)
    enough = rescue.death - rescue.frame + round(OUTLIVE_SECONDS * rig.edition.frames_per_second)
    for step in islice(run(frames, rerun.pipeline, rig), enough):
        rig.hold(follower.follow(step.decision.move, step.state.time))
        if step.state.phase is Phase.DYING:
            return False
    return True


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("editions", nargs="*", metavar="EDITION", default=list(EDITIONS))
    parser.add_argument("--agent", default="coach")
    parser.add_argument("--params", type=json.loads, metavar="JSON")
    parser.add_argument("--late", type=float, default=0.25, help="the mean delay, in seconds")
    parser.add_argument("--sd", type=float, default=0.08, help="its standard deviation")
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--frames", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1000, help="the first game's")
    parser.add_argument("--readings", action="store_true", help="paint no arcade pictures")
    parser.add_argument("--last-chances", action="store_true")
    parsed = parser.parse_args()
    for name in parsed.editions:
        print(
            json.dumps((last_chances if parsed.last_chances else measure)(name, parsed)), flush=True
        )
