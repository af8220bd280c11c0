"""Plays the cartridge in process and records it, for benchmarks, tests and example files."""

from collections.abc import Iterator
from pathlib import Path

from mspacbot.core.joystick import Joystick
from mspacbot.core.step import Step
from mspacbot.devices.console import Console
from mspacbot.loop import Pipeline
from mspacbot.recording.writer import Recorder
from mspacbot.vision.lens import Lens

SOURCE = "built-in emulator"
LIVES_ADDRESS = 123


def play(
    pipeline: Pipeline, frames: int, let_go_at: int | None = None, endless: bool = False
) -> Iterator[Step]:
    """From `let_go_at` on the stick is dead, so she is caught.

    An `endless` game is given spare lives, so that it is long. Its score means nothing.
    """
    console, lens, held = Console(pipeline.seed, sticky=0.25), Lens(), Joystick.NOOP
    for index in range(frames):
        step = pipeline.step(lens.frame(console.screen(), index / 60), held)
        yield step
        held = step.decision.move if let_go_at is None or index < let_go_at else Joystick.NOOP
        console.advance(held)
        if endless and not (lives := int(console.ale.getRAM()[LIVES_ADDRESS])) & 3:
            console.ale.setRAM(LIVES_ADDRESS, lives | 1)
        if console.is_over:
            return


def record(
    path: Path, pipeline: Pipeline, frames: int, let_go_at: int | None = None
) -> Iterator[Step]:
    """The same steps, recorded as they pass."""
    with Recorder(path, pipeline.agent, pipeline.seed, SOURCE, pipeline.save) as recorder:
        for step in play(pipeline, frames, let_go_at):
            recorder.add(step)
            yield step
