"""How soon the guard on the keys tells a video from a game, and whether it stops a real one."""

import statistics
from itertools import islice, product

from benchmarks.harness import main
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
        is_stopped = guard.ignores_keys or guard.motion.is_frozen
        stops, was_stopped = stops + (is_stopped and not was_stopped), is_stopped
        if guard.ignores_keys:
            guard.reset_key_check()
    return frames, stops


def seconds_of_keys(video, agent):
    """For which some key was held. None is during a death or between levels."""
    sticks, seconds, before = [Joystick.NOOP], 0.0, None
    for frame, guard in guarded(video, agent, lambda: sticks[-1], sticks.append):
        seconds += (frame.time - (before or frame.time)) * (sticks[-2] is not Joystick.NOOP)
        before = frame.time
        if guard.ignores_keys:
            break
    return seconds


def videos(frames: int = 6000, seed: int = 0):
    """Give the guard benchmark games, and then those games as videos. No key is pressed."""
    for edition, agent in product(("atari", "arcade"), ("planner", "classic")):
        protocol = Protocol(edition=edition, delay=3, drop=0.05, max_frames=frames)
        game, stops = play(protocol, agent, seed)
        starts = range(300, len(game) - VIDEO_FRAMES, 300)
        seconds = [seconds_of_keys(islice(game, at, at + VIDEO_FRAMES), "planner") for at in starts]
        print(
            f"{edition}, {agent}: {stops} false stops in {len(game):,} frames. As {len(seconds)}"
            f" videos: keys for {statistics.median(seconds):.1f} s (median), {max(seconds):.1f} s"
            f" at most, {sum(each > LIMIT_SECONDS for each in seconds)} over {LIMIT_SECONDS:g} s"
        )


if __name__ == "__main__":
    main(videos)
