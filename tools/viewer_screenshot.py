"""Makes docs/viewer.png from a fresh game: `python -m tools.viewer_screenshot [AGENT]`."""

import math
import shutil
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.recorded_game import record
from mspacbot.agents.registry import create_agent
from mspacbot.core.state import GhostState, Phase
from mspacbot.core.step import Step
from mspacbot.loop import Pipeline
from mspacbot.replay.footage import Source
from mspacbot.replay.jobs import Replay
from mspacbot.viewer.page import Page
from mspacbot.viewer.server import ViewerServer

PICTURE = Path(__file__).parent.parent / "docs" / "viewer.png"
FRAMES = 3600
RIVAL = "classic"


def interest(step: Step) -> float:
    """A frame is worth showing if it has ghosts in view, a plan, and a maze still to clear."""
    state, decision = step.state, step.decision
    if state.phase is not Phase.PLAY or state.player is None or state.frame < FRAMES // 3:
        return -math.inf
    hunters = sum(
        ghost.state is GhostState.NORMAL
        and not ghost.unseen_frames
        and not state.maze.in_pen(ghost.x, ghost.y)
        for ghost in state.ghosts
    )
    values = decision.values
    is_plain = values and max(values, key=values.get) in decision.move.directions
    is_inside = all(20 < point.x < 140 for point in decision.path)
    plan = (
        min(len(set(decision.path)), 36) / 3 + 2 * len(values) + 20 * bool(is_plain and is_inside)
    )
    return 10 * hunters + plan + 5 * bool(state.fruit) + min(state.pills.sum(), 80) / 10


def main() -> None:
    pipeline = Pipeline(create_agent(sys.argv[1] if sys.argv[1:] else "planner"), seed=1)
    with TemporaryDirectory() as folder, Replay(lambda line: None) as game:
        path = Path(folder, "game.mcap")
        interests = [interest(step) for step in record(path, pipeline, FRAMES)]
        game.open(Source(path), RIVAL, None, 0)
        game.compare(for_viewer=True)
        assert game.alternative is not None
        starts = (each.start + 2 for each in game.alternative.disagreements if each.frames > 5)
        frame, page = max(starts, key=interests.__getitem__), Page.of(game)
    with ViewerServer(page) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1280, "height": 760}, device_scale_factor=1.5)
        tab.goto(f"{server.url}#frame={frame}")
        tab.wait_for_selector("body[data-settled=true]")
        slider = tab.locator("#depth")
        slider.fill(str(int(slider.get_attribute("max")) // 2))
        slider.blur()
        tab.screenshot(path=PICTURE)
        server.shutdown()
    print(f"Wrote {PICTURE}: {pipeline.agent.name}, frame {frame}")


if __name__ == "__main__":
    main()
