"""Size and cost of a recording, and the speed of --verify and of the viewer on a long game.

    python -m benchmarks.replay [--minutes 30] [--agent planner] [--recording FILE]

Linux only: memory comes from /proc. The viewer's part needs Chromium and playwright.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.recorded_game import SOURCE, play
from mspacbot.agents.registry import create_agent
from mspacbot.loop import Pipeline
from mspacbot.recording.reader import open_recording
from mspacbot.recording.writer import Recorder

COMMAND = [sys.executable, "-m", "mspacbot", "replay"]
SEEKS = 100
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


def measure_served(path: Path, frames: range) -> None:
    start = time.perf_counter()
    with subprocess.Popen(
        [*COMMAND, path, "--no-browser"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            measure_page("served", server.stdout.readline().decode(), start, frames, server.pid)
        finally:
            server.terminate()


def measure_html(path: Path, page: Path, frames: range) -> None:
    start = time.perf_counter()
    subprocess.run([*COMMAND, path, "--html", page], check=True, capture_output=True)
    seconds = time.perf_counter() - start
    print(f"--html: {page.stat().st_size / 1e6:.0f} MB, written in {seconds:.1f} s")
    measure_page("--html", page.as_uri(), time.perf_counter(), frames)


def measure_page(name: str, url: str, start: float, frames: range, server: int = 0) -> None:
    """The time until ready includes Chromium's own start."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.goto(url.strip())
        page.wait_for_selector("body[data-frame]")
        ready = time.perf_counter() - start
        page.wait_for_selector("body[data-settled=true]")
        targets = random.Random(0).sample(frames[1:], SEEKS)
        picture, weights = np.array([page.evaluate(TIME_A_SEEK, frame) for frame in targets]).T
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        tab = max(
            peak_mb(each["id"]) for each in processes["processInfo"] if each["type"] == "renderer"
        )
        browser.close()
    served = f" and the server {peak_mb(server):.0f} MB" if server else ""
    print(f"{name}: ready in {ready:.1f} s; at their peak the tab took {tab:.0f} MB{served}")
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
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory() as folder:
        path = options.recording or Path(folder, "game.mcap")
        if not path.exists():
            measure_recording(path, options.agent, round(options.minutes * 3600))
        frames = open_recording(path).frames
        if not options.no_verify:
            measure_verify(path)
        measure_served(path, frames)
        measure_html(path, Path(folder, "game.html"), frames)


if __name__ == "__main__":
    main()
