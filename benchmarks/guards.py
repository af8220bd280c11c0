"""How soon the guard on keys tells a video from a game, and whether it ever stops a real one.

    python benchmarks/guards.py

No window is opened: the guard is given the steps of benchmark games, and of those games as videos.
"""

import argparse
import statistics
from itertools import islice, product

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.joystick import Joystick
from mspacbot.live.window.guard import Guard
from mspacbot.loop import Pipeline

VIDEO_FRAMES = 600
LIMIT_SECONDS = 4.0


def guarded(frames, agent, held, hold):
    """Each frame with the guard as it stands afterwards."""
    pipeline, guard = Pipeline(create_agent(agent)), Guard()
    for frame in frames:
        step = pipeline.step(frame, held())
        hold(guard.allow(step.decision.move, frame.time))
        guard.watch(step)
        yield frame, guard


def play(protocol, agent, seed):
    """The game's frames, and how often the guard stopped it."""
    rig = new_rig(protocol, seed)
    frames, stops, was_stopped = [], 0, False
    for frame, guard in guarded(rig.frames(), agent, lambda: rig.held, rig.hold):
        frames.append(frame)
        is_stopped = guard.is_defied or guard.motion.is_frozen
        stops, was_stopped = stops + (is_stopped and not was_stopped), is_stopped
        if guard.is_defied:
            guard.forgive()
    return frames, stops


def seconds_of_keys(video, agent):
    """For which some key was held. None is during a death or between levels."""
    sticks, seconds, before = [Joystick.NOOP], 0.0, None
    for frame, guard in guarded(video, agent, lambda: sticks[-1], sticks.append):
        seconds += (frame.time - (before or frame.time)) * (sticks[-2] is not Joystick.NOOP)
        before = frame.time
        if guard.is_defied:
            break
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--frames", type=int, default=6000, help="of each game")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for edition, agent in product(("atari", "arcade"), ("planner", "classic")):
        protocol = Protocol(edition=edition, delay=3, drop=0.05, max_frames=arguments.frames)
        frames, stops = play(protocol, agent, arguments.seed)
        starts = range(300, len(frames) - VIDEO_FRAMES, 300)
        seconds = [
            seconds_of_keys(islice(frames, at, at + VIDEO_FRAMES), "planner") for at in starts
        ]
        print(
            f"{edition}, {agent}: {stops} false stops in {len(frames):,} frames. As {len(seconds)}"
            f" videos: keys for {statistics.median(seconds):.1f} s (median), {max(seconds):.1f} s"
            f" at most, {sum(each > LIMIT_SECONDS for each in seconds)} over {LIMIT_SECONDS:g} s"
        )
