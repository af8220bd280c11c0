"""What a long recording costs to write, verify, view and export, and how well it is played on.

It runs only on Linux, since memory is read from /proc. The viewer needs Chromium and playwright.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
import psutil
from playwright.sync_api import sync_playwright
from typer import Option

from benchmarks.harness import main, mspacbot, peak_mb, print_table
from benchmarks.recorded_game import SOURCE, play
from mspacbot import open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.game import play_match
from mspacbot.bench.match import Entrant, Match
from mspacbot.loop import Pipeline
from mspacbot.recording.container import ChunkWriter
from mspacbot.recording.rows import dump
from mspacbot.recording.schema import End, Topic
from mspacbot.recording.writer import Recorder
from mspacbot.replay.timeline import Timeline

COMMAND = [sys.executable, "-m", "mspacbot", "replay"]
SEEKS, REPEATS = 100, 10
FIRST_SEED, LEAD_FRAMES, TAKE_OVER_FRAME = 1000, 120, 600
TIME_A_SEEK = """async (frame) => {
  const until = (done) => new Promise((resolve) => {
    const observer = new MutationObserver(() => done() && resolve(observer.disconnect()));
    observer.observe(document.body, { attributes: true });
  });
  const { dataset } = document.body;
  const start = performance.now();
  location.hash = `frame=${frame}`;
  await until(() => dataset.frame == frame);
  const picture = performance.now() - start;
  if (dataset.settled != "true") await until(() => dataset.settled == "true");
  return [picture, performance.now() - start];
}"""


def measure_recording(path: Path, agent: str | None, frames: int) -> None:
    pipeline = Pipeline(create_agent(agent))
    pipeline.warm_up()
    costs = []
    other_threads = time.process_time() - time.thread_time()
    with Recorder(path, pipeline.agent, 0, SOURCE, pipeline.save) as recorder:
        for step in play(pipeline, frames, endless=True):
            start = time.thread_time()
            recorder.add(step)
            costs.append(1000 * (time.thread_time() - start))
    other_threads = time.process_time() - time.thread_time() - other_threads
    print(f"{pipeline.agent.name}, {frames:,} frames")
    print(f"size: {path.stat().st_size / 1e6 / (frames / 3600):.2f} MB a minute")
    print(
        f"CPU a frame: {statistics.fmean(costs):.3f} ms in the loop "
        f"(99th percentile {np.percentile(costs, 99):.2f}), "
        f"{1000 * other_threads / frames:.3f} ms in the writer's thread"
    )


def measure_served(browser, path: Path, frames: range) -> None:
    start = time.perf_counter()
    with subprocess.Popen(
        [*COMMAND, path, "--no-browser"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            url = server.stdout.readline().decode()
            cpu = sum(psutil.Process(server.pid).cpu_times()[:2])
            print(f"served: the command takes {cpu:.2f} s of CPU until it serves")
            measure_page(browser, "served", url, start, frames, server.pid)
        finally:
            server.terminate()


def repeat(path: Path, longer: Path) -> None:
    """The game several times in a row, with its frames and times running on."""
    game = open_recording(path)
    frames, seconds = len(game), len(game) / 60
    with longer.open("wb") as file:
        chunks = ChunkWriter(file)
        chunks.write({Topic.HEADER: dump(game.header)}, 0)
        for turn, segment in product(range(REPEATS), game.segments):
            messages, head = segment.messages(), segment.head.model_dump()
            head["first"] += turn * frames
            head["seconds"] += turn * seconds
            rows = json.loads(messages[Topic.STEPS])
            rows = [row | {"time": row["time"] + turn * seconds} for row in rows]
            chunks.write({**messages, Topic.SEGMENT: dump(head), Topic.STEPS: dump(rows)}, 0)
        chunks.write({Topic.END: dump(End(first=0, stop=REPEATS * frames))}, 0)
        chunks.finish()


def job_costs(path: Path, folder: Path, verify: bool, long: bool) -> Iterator[dict[str, object]]:
    os.environ["MINARI_DATASETS_PATH"] = str(folder)
    jobs = [("replay", path, "--verify")] if verify else []
    jobs += [
        ("export", path, "--minari", "game-v0"),
        ("replay", path),
        ("replay", path, "--html", folder / "game.html"),
    ]
    if long:
        repeat(path, longer := folder / "longer.mcap")
        jobs += [("replay", longer), ("replay", longer, "--html", folder / "longer.html")]
    for command, game, *options in jobs:
        run = mspacbot(command, game, *options, has_json=command == "replay")
        yield {
            "Job": " ".join([command, *options[:1]]),
            "Minutes of play": f"{len(open_recording(game)) / 3600:.1f}",
            "Exit status": run.status,
            "CPU, s": f"{run.cpu_seconds:.1f}",
            "Peak MB": f"{run.peak_mb:.0f}",
            "Page, MB": f"{options[1].stat().st_size / 1e6:.0f}" if "--html" in options else "",
        }


def measure_page(browser, name: str, url: str, start: float, frames: range, server=0) -> None:
    def processes():
        return browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]

    cpu = sum(each["cpuTime"] for each in processes())
    page = browser.new_page()
    page.set_default_timeout(0)  # The first run may have to compile.
    page.goto(url.strip())
    # A wait for a selector would look only every 0.5 s after its first few tries.
    page.wait_for_function("() => document.body.dataset.frame")
    ready = time.perf_counter() - start
    cpu = sum(each["cpuTime"] for each in processes()) - cpu
    page.wait_for_function("() => document.body.dataset.settled == 'true'")
    whole = time.perf_counter() - start
    targets = random.Random(0).sample(frames[1:], SEEKS)
    picture, weights = np.array([page.evaluate(TIME_A_SEEK, frame) for frame in targets]).T
    tab = max(peak_mb(each["id"]) for each in processes() if each["type"] == "renderer")
    page.close()
    served = f" and the server {peak_mb(server):.0f} MB" if server else ""
    print(f"{name}: the first frame after {ready:.1f} s, and the timeline after {whole:.1f} s")
    print(f"  the browser took {cpu:.2f} s of CPU until the first frame")
    print(f"  at their peak the tab took {tab:.0f} MB{served}")
    for what, times in (("the picture", picture), ("its weights too", weights)):
        print(f"  seek to {what}: median {np.median(times):.0f} ms, worst {times.max():.0f} ms")


def costs(
    minutes: float = 30,
    agent: str | None = None,
    recording: Annotated[Path | None, Option(help="Keep the game here, or reuse it.")] = None,
    verify: bool = True,
    long: Annotated[bool, Option(help="Also repeat the game ten times in one file.")] = True,
) -> None:
    """The size of a recording, and the time and memory of each job on it and of the viewer."""
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory() as folder:
        path = recording or Path(folder, "game.mcap")
        if not path.exists():
            measure_recording(path, agent, round(minutes * 3600))
        print_table(job_costs(path, Path(folder), verify, long))
        viewer(path, Path(folder, "game.html"))


def viewer(
    recording: Path,
    html: Annotated[Path | None, Option(help="Also open this file from `replay --html`.")] = None,
) -> None:
    """How soon the viewer opens a recording, and how quickly it seeks."""
    frames = open_recording(recording).frames
    with sync_playwright() as playwright:
        start = time.perf_counter()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium itself starts in {time.perf_counter() - start:.1f} s")
        measure_served(browser, recording, frames)
        if html:
            measure_page(browser, "--html", html.absolute().as_uri(), time.perf_counter(), frames)


def play_again(folder: Path, agent: str, seconds: int) -> None:
    recorded, again = folder / f"{agent}.mcap", folder / f"{agent}-again.mcap"
    mspacbot("play", "--headless", "--agent", agent, "--seconds", seconds, "--record", recorded)
    options = "--play-from", TAKE_OVER_FRAME, "--seconds", seconds - TAKE_OVER_FRAME // 60
    mspacbot("replay", recorded, *options, "--out", again)
    game = open_recording(recorded)
    frames = range(TAKE_OVER_FRAME, game.frames.stop)
    same = sum(
        one.decision.move is other.decision.move and (one.frame == other.frame).all()
        for one, other in zip(game.steps(frames), open_recording(again), strict=False)
    )
    print(f"{agent}: the same picture and move on {same:,} of {len(frames):,} frames", flush=True)


def deaths_of_classic(folder: Path) -> Iterator[tuple[Path, int]]:
    entrant = Entrant.of(create_agent("classic"))
    for seed in count(FIRST_SEED):
        path = play_match(Match(entrant=entrant, seed=seed, record_dir=folder)).recording
        assert path is not None
        events = Timeline(open_recording(path)).events
        yield from ((path, event.frame) for event in events if event.kind == "death")


def play_from(
    deaths: int = 30,
    exactness: Annotated[bool, Option(help="First let each agent play on its own game.")] = True,
) -> None:
    """Whether playing on is exact, how quick it is, and how often `planner` saves `classic`."""
    runs = []
    with TemporaryDirectory() as folder:
        if exactness:
            play_again(Path(folder), "planner", 60)
            play_again(Path(folder), "classic", 600)
        for path, frame in islice(deaths_of_classic(Path(folder)), deaths):
            run = mspacbot("replay", path, "--play-from", frame - LEAD_FRAMES, "--agent", "planner")
            assert not run.result["simulated"]
            runs.append(run)
            verdict = "survives" if run.result["survived"] else "is caught"
            print(f"seed {run.result['seed']}, death at {frame}: {verdict}", flush=True)
    print(f"She survives {sum(run.result['survived'] for run in runs)} of {deaths} deaths.")
    times = [run.cpu_seconds for run in runs]
    print(f"CPU for an answer: median {statistics.median(times):.1f} s, most {max(times):.1f} s")


if __name__ == "__main__":
    main(costs, viewer, play_from)
