"""Alter recordings at random, and put each through what `mspacbot replay` does with one.

    NUMBA_BOUNDSCHECK=1 python -m tools.fuzz_recordings --seconds 600

With that variable, a kernel that reads beyond an array raises. An input may work or be
refused with a message. Anything else is printed with its seed, and the exit status is 1.
"""

import argparse
import base64
import json
import random
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from mspacbot.agents.registry import agent_names, create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.errors import MspacbotError
from mspacbot.core.frame import Frame
from mspacbot.core.step import Step
from mspacbot.editions.registry import BUILT_IN, EDITIONS
from mspacbot.loop import Pipeline
from mspacbot.recording.container import ChunkWriter
from mspacbot.recording.reader import open_recording, peek
from mspacbot.recording.schema import Expectation, Topic
from mspacbot.recording.writer import Recorder
from mspacbot.replay.compare import verify
from mspacbot.replay.draw import draw_layers
from mspacbot.replay.expectations import check
from mspacbot.replay.rerun import Rerun
from mspacbot.viewer.page import Page

ROOT = Path(__file__).parents[1]
ATARI_GAME, GENERATED_SEED = ROOT / "replays/power-pill.mcap", 1000
RUN_IN_FRAMES, FRAMES = 40, 12
NUMBERS = (0, -1, 1, 2, 3, 4, 5, 9, 22, 127, -128, 255, 256, 1000, -1000, 2**31, 2**63, -(2**70))
ODDITIES = (None, True, "", "\x1b[2J", "NaN", [], {}, [[]], 0.5, 1e308, float("nan"), *NUMBERS)

Chunks = list[dict[int, bytes]]


@cache
def moment(edition: str) -> list[Step]:
    """From the middle of a game. The arcade's board and art are not the machine's."""
    if edition == BUILT_IN.name:
        old = open_recording(ATARI_GAME)
        return list(islice(old.steps(old.frames[len(old) // 2 :]), RUN_IN_FRAMES + FRAMES))
    rig = new_rig(Protocol(edition=edition, generated=True, max_frames=240), GENERATED_SEED)
    return list(rig.steps(Pipeline(create_agent("random"))))[-RUN_IN_FRAMES - FRAMES :]


@cache
def sample(edition: str, agent: str) -> Chunks:
    """That moment, as today's code records it."""
    pipeline = Pipeline(create_agent(agent), 0, EDITIONS[edition])
    steps = (
        pipeline.step(Frame(step.frame, step.state.time, EDITIONS[edition]), step.state.held)
        for step in moment(edition)
    )
    list(islice(steps, RUN_IN_FRAMES))
    wish = Expectation(kind="reading", start=0, stop=99, field="player.x", value="80")
    with TemporaryDirectory() as folder, patch("mspacbot.recording.writer.SEGMENT_SECONDS", 600):
        path = Path(folder, "sample.mcap")
        with Recorder(path, pipeline.agent, 0, "", pipeline.save, expectations=[wish]) as recorder:
            for step in islice(steps, FRAMES):
                recorder.add(step)
        new = open_recording(path)
    header = {int(Topic.HEADER): new.header.model_dump_json().encode()}
    return [header, *(dict(segment.messages()) for segment in new.segments)]


def scramble(data: bytes, dice: random.Random) -> bytes:
    changed = bytearray(data)
    for _ in range(dice.choice((1, 1, 2, 8))):
        start = dice.randrange(len(changed))
        changed[start] = dice.choice((changed[start] ^ 1, dice.randrange(4), dice.randrange(256)))
    return bytes(changed[: dice.randrange(len(changed))] if dice.random() < 0.05 else changed)


def alter(value: Any, dice: random.Random) -> Any:
    """JSON with one part changed."""
    if isinstance(value, dict | list) and value and dice.random() < 0.95:
        keys: list[Any] = list(value) if isinstance(value, dict) else list(range(len(value)))
        key = keys[0] if isinstance(value, list) and dice.random() < 0.3 else dice.choice(keys)
        if dice.random() < 0.05:
            del value[key]
        else:
            value[key] = alter(value[key], dice)
        return value
    if isinstance(value, str) and value[8:9] == ":" and len(value) > 80:  # Stored records.
        return value[:9] + base64.b64encode(scramble(base64.b64decode(value[9:]), dice)).decode()
    if isinstance(value, str) and len(value) > 20 and dice.random() < 0.7:  # A look, or pills.
        at = dice.randrange(len(value))
        return value[:at] + dice.choice("0A/f") * dice.choice((0, 1, 5)) + value[at + 1 :]
    if isinstance(value, int | float) and dice.random() < 0.7:
        return dice.choice((value + dice.randint(-12, 12), dice.choice(NUMBERS)))
    return dice.choice(ODDITIES)


def write_altered(path: Path, chunks: Chunks, topic: Topic | None, dice: random.Random) -> None:
    """Inside a chunk, so that its checksum holds; or with no `topic`, the file's own bytes."""
    chunks = [dict(chunk) for chunk in chunks]
    if topic is not None:
        chunk = next(each for each in chunks if topic in each)
        if topic is Topic.PICTURES or dice.random() < 0.05:
            chunk[topic] = scramble(chunk[topic], dice)
        else:
            plain = alter(json.loads(chunk[topic]), dice)
            chunk[topic] = json.dumps(plain, separators=(",", ":")).encode()
    with path.open("wb") as file:
        writer = ChunkWriter(file)
        for chunk in chunks:
            writer.write(chunk, 0)
        writer.finish()
    if topic is None:
        path.write_bytes(scramble(path.read_bytes(), dice))


def replay(path: Path) -> None:
    peek(path)
    recording = open_recording(path)
    Page(recording, "").html()
    draw_layers(next(iter(recording)), 1)
    draw_layers(list(recording)[-1], 1)
    check(recording)
    rerun = Rerun(recording)
    verify(rerun, rerun.pairs())


def outcome(path: Path) -> str:
    """A rerun forgives a failure after a snapshot, so kernels' index errors are noted first."""
    step: Callable[..., Any] = Pipeline.step
    out_of_range: list[IndexError] = []

    def watched_step(*arguments: Any) -> Any:
        try:
            return step(*arguments)
        except IndexError as error:
            out_of_range.extend([error] * (str(error) == "index is out of bounds"))
            raise

    try:
        with patch.object(Pipeline, "step", watched_step):
            replay(path)
    except MspacbotError:
        return "refused"
    finally:
        if out_of_range:
            raise out_of_range[0]
    return "worked"


def altered_recordings(path: Path, agents: list[str], first_seed: int = 0) -> Iterator[int]:
    """Writes one after another to `path`, and yields the seed of each."""
    topics = (None, Topic.HEADER, Topic.SEGMENT, Topic.PICTURES, *[Topic.STEPS, Topic.SNAPSHOT] * 2)
    for seed in count(first_seed):
        dice = random.Random(seed)
        chunks = sample(dice.choice(list(EDITIONS)), dice.choice(agents))
        write_altered(path, chunks, dice.choice((*topics, Topic.SNAPSHOT)), dice)
        yield seed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    agents = [*agent_names(), *["planner"] * 4]  # It has the most kernels.
    outcomes: Counter[str] = Counter()
    for edition in EDITIONS:  # Compile before the clock starts.
        for agent in agents:
            sample(edition, agent)
    deadline = time.monotonic() + options.seconds
    with TemporaryDirectory() as folder:
        path = Path(folder, "altered.mcap")
        for seed in altered_recordings(path, agents, options.seed):
            try:
                outcomes[outcome(path)] += 1
            except Exception:
                outcomes["failed"] += 1
                print(f"Seed {seed}: {traceback.format_exc(-3)}", flush=True)
            if time.monotonic() > deadline:
                break
    print(f"{outcomes.total():,} inputs: {dict(outcomes)}")
    sys.exit(bool(outcomes["failed"]))


if __name__ == "__main__":
    main()
