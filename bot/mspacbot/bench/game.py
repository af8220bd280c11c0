"""Playing one benchmark game, from pixels."""

from collections.abc import Callable
from time import thread_time

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Match, Result
from mspacbot.bench.rig import Rig
from mspacbot.bench.stopwatch import Stopwatch
from mspacbot.loop import Pipeline, run

STEPS_PER_REPORT = 64


def play_match(match: Match, report: Callable[[int], None] = lambda frames: None) -> Result:
    """`report` is told now and then how many frames have been played, and may raise to stop."""
    agent = create_agent(match.entrant.agent, match.entrant.params)
    stopwatch = Stopwatch(agent)
    pipeline = Pipeline(stopwatch, match.seed)
    pipeline.warm_up()
    rig = Rig(match.protocol, match.seed, match.profile)
    level = None
    start = thread_time()
    for count, step in enumerate(run(rig.frames(), pipeline, rig)):
        level = step.state.level or level
        if count % STEPS_PER_REPORT == 0:
            report(rig.console.frames)
    return Result(
        seed=match.seed,
        score=rig.console.score,
        level=level,
        frames=rig.console.frames,
        is_over=rig.console.is_over,
        cpu_seconds=thread_time() - start,
        decide_microseconds=stopwatch.microseconds,
    )
