"""Size and cost of a recording, and the speed of --verify and of the viewer on a long game.

    python -m benchmarks.replay [--minutes 30] [--agent planner] [--recording FILE]

A game ten times as long is made by repeating that one, to compare --html and --json on the two.

Linux only: memory comes from /proc. The viewer's part needs Chromium and playwright.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.export import MEASURED
from benchmarks.recorded_game import SOURCE, play
from mspacbot.agents.registry import create_agent
from mspacbot.loop import Pipeline
from mspacbot.recording.container import ChunkWriter
from mspacbot.recording.reader import open_recording
from mspacbot.recording.rows import dump
from mspacbot.recording.schema import End, Topic
from mspacbot.recording.writer import Recorder

COMMAND = [sys.executable, "-m", "mspacbot", "replay"]
SEEKS, REPEATS = 100, 10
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


def measure_verify(path: Path) -> None:
    start = time.perf_counter()
    result = subprocess.run([*COMMAND, path, "--verify"], capture_output=True, text=True)
    speed = len(open_recording(path)) / 60 / (time.perf_counter() - start)
    pace = "" if result.returncode else f" {speed:.1f} times as fast as the game"
    print(f"--verify: {result.stdout.strip()}{pace}")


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


def measure_long(path: Path, folder: Path) -> None:
    repeat(path, longer := folder / "longer.mcap")
    page = folder / "game.html"
    for job, game in product((["--json"], ["--html", page, "--force"]), (path, longer)):
        command = [sys.executable, "-c", MEASURED, *COMMAND, game, *job]
        used = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        size = f", {page.stat().st_size / 1e6:.0f} MB written" if page in job else ""
        print(f"{job[0]} of {game.name}:{used.splitlines()[-1]}{size}", flush=True)


def measure_page(browser, name: str, url: str, start: float, frames: range, server=0) -> None:
    def processes():
        return browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]

    cpu = sum(each["cpuTime"] for each in processes())
    page = browser.new_page()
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


def peak_mb(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--agent")
    parser.add_argument("--recording", type=Path, help="keep the game here, or use it if it exists")
    parser.add_argument("--no-verify", action="store_true")
    parser.add_argument("--no-long", action="store_true")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory() as folder:
        path = options.recording or Path(folder, "game.mcap")
        if not path.exists():
            measure_recording(path, options.agent, round(options.minutes * 3600))
        frames = open_recording(path).frames
        if not options.no_verify:
            measure_verify(path)
        with sync_playwright() as playwright:
            start = time.perf_counter()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            print(f"Chromium itself starts in {time.perf_counter() - start:.1f} s")
            measure_served(browser, path, frames)
            page = Path(folder, "game.html")
            subprocess.run([*COMMAND, path, "--html", page], check=True, capture_output=True)
            measure_page(browser, "--html", page.as_uri(), time.perf_counter(), frames)
        if not options.no_long:
            measure_long(path, Path(folder))


if __name__ == "__main__":
    main()
