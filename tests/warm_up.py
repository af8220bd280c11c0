"""Compile what the lens, the reader and every agent need, with a process for each edition."""

from concurrent.futures import ProcessPoolExecutor

from mspacbot.agents.registry import AGENTS, create_agent
from mspacbot.editions.registry import EDITIONS
from mspacbot.live.window.camera import warm_up_lens
from mspacbot.loop import Pipeline


def warm_up(edition_name):
    edition = EDITIONS[edition_name]
    for agent in AGENTS:
        Pipeline(create_agent(agent)).warm_up(edition)
    warm_up_lens(edition)


if __name__ == "__main__":
    with ProcessPoolExecutor(len(EDITIONS)) as pool:
        list(pool.map(warm_up, EDITIONS))
