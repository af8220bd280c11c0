"""What the network is told about a move. Nothing here is in pixels or points of the compass.

Weights hold only for the features that they were trained on. After any change here, raise
`weights.FORMAT_VERSION` and train the shipped network again.
"""

import math
from typing import NamedTuple

import numpy as np

from mspacbot.agents.situation import Situation
from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import kernel
from mspacbot.core.maze import NO_NODE
from mspacbot.core.state import Ghost, GhostState
from mspacbot.search.corridors import ANY_DIRECTION, Corridors

# These scales were chosen by eye, not tuned.
DECAY_PER_LINK = 0.87
"""A thing's nearness is this to the power of its distance, which halves it every five links."""
SAFE_LEAD_LINKS = 0.5
LEAD_SCALE_LINKS = 3.0
FRIGHT_SCALE_LINKS = 20.0
PEN_LINKS = 3.0
"""A ghost in the pen counts as this far from its door."""
DEPTHS_LINKS = (1, 2, 4, 7, 11)
FAR_LINKS = 200.0
"""This is longer than any walk in a maze. Unlike infinity, it can be subtracted from itself."""

THINGS = ("pill", "power_pill", "prey", "fruit", "hunter", "junction")
PILL, POWER_PILL, PREY, FRUIT, HUNTER, JUNCTION = range(len(THINGS))
_MEASURES = [f"{kind}_{thing}" for kind in ("near", "near_safe", "all_safe") for thing in THINGS]
FEATURES = (
    *("turn", "back", "wall_left", "wall_ahead", "wall_right", "pill_angle", "fright", "crowd"),
    *(f"lead_at_{depth}" for depth in DEPTHS_LINKS),
    *_MEASURES,
    *(f"{measure}_share" for measure in _MEASURES),
)

_TURN_AND_BACK = ((0, 0), (1, 0), (0, 1), (-1, 0))
"""The `turn` and `back` features, by quarter turns clockwise from her heading."""
_DEPTHS = np.array(DEPTHS_LINKS)[:, None, None]


class Surroundings(NamedTuple):
    things: Floats
    """For each of `THINGS` and each node, how many are there."""
    danger_links: Floats
    """For each node, how soon a ghost can catch her there."""
    crowd: float
    """The sum of the hunters' nearness to her."""


def describe(situation: Situation) -> Floats:
    """A row of `FEATURES` for each of her ways."""
    scene, neighbours = _surroundings(situation), situation.maze.neighbours
    lengths = situation.corridors.length_array
    races = [
        race(neighbours, lengths, node, onward, distance, scene.danger_links)
        for _, node, distance, onward in situation.ways
    ]
    links, lead = np.array(races).swapaxes(0, 1)
    nearness = np.exp(links * math.log(DECAY_PER_LINK)) * (links < FAR_LINKS)
    best_leads = np.where(links > _DEPTHS, lead, -FAR_LINKS).max(axis=2).T
    shared = (
        *_walls(situation),
        _angle(situation, int((nearness.max(axis=0) * scene.things[PILL]).argmax())),
        math.tanh(max(situation.fright_left, 0) / FRIGHT_SCALE_LINKS),
        scene.crowd,
    )
    heading = situation.place.heading
    return np.hstack(
        [
            [(*_TURN_AND_BACK[way.direction - heading], *shared) for way in situation.ways],
            np.tanh(best_leads / LEAD_SCALE_LINKS),
            _measures(scene.things, nearness, nearness * (lead > SAFE_LEAD_LINKS)),
        ]
    )


def _measures(things: Floats, nearness: Floats, safe_nearness: Floats) -> Floats:
    """Each measure, and its share of the best move's, which shows the way even to a far thing."""
    near = (nearness[:, None] * things).max(axis=2)
    safe = safe_nearness[:, None] * things
    measures = np.hstack([near, safe.max(axis=2), np.log1p(safe.sum(axis=2))])
    best = measures.max(axis=0)
    return np.hstack([measures, measures / np.where(best > 0, best, 1)])


def _walls(situation: Situation) -> list[bool]:
    """Whether there are walls to her left, ahead and to her right, at her next node."""
    corridors, place = situation.corridors, situation.place
    nearby = corridors.neighbours[corridors.next_node(place)]
    return [nearby[(place.heading + turn) % 4] == NO_NODE for turn in (-1, 0, 1)]


def _angle(situation: Situation, node: int) -> float:
    """The angle from her heading to `node`, in half turns clockwise."""
    (dx, dy), heading = situation.offset_to(*situation.maze.points[node]), situation.place.heading
    ahead, right = dx * heading.dx + dy * heading.dy, dy * heading.dx - dx * heading.dy
    return math.atan2(right + 0.0, ahead + 0.0) / math.pi  # Adding 0.0 makes -0.0 positive.


def _surroundings(situation: Situation) -> Surroundings:
    state, maze, corridors = situation.state, situation.maze, situation.corridors
    things = np.zeros((len(THINGS), len(maze)))
    things[PILL] = situation.pills if situation.pills.any() else situation.power_pills
    things[POWER_PILL], things[JUNCTION] = situation.power_pills, situation.corridors.junctions
    if state.fruit is not None:
        things[FRUIT, corridors.nearest_node(state.fruit.x, state.fruit.y)] = 1
    danger, crowd = np.full(len(maze), FAR_LINKS), 0.0
    for ghost in state.ghosts:
        if ghost.state is GhostState.EYES:
            continue
        node, ways, start = _departure(ghost, corridors)
        if start <= 0:
            things[PREY if ghost.is_edible else HUNTER, node] += 1
        start -= situation.lead
        links, _ = race(maze.neighbours, corridors.length_array, node, ways, start, danger)
        if ghost.is_edible:
            links = np.maximum(links, situation.fright_left)
        else:
            crowd += DECAY_PER_LINK ** float(links[situation.place.node])
        danger = np.minimum(danger, links)
    return Surroundings(things, danger, crowd)


def _departure(ghost: Ghost, corridors: Corridors) -> tuple[int, int, float]:
    """The node that a ghost leaves, a bit for each way that it may take, and the time in links."""
    maze = corridors.maze
    if maze.door is not None and maze.in_pen(ghost.x, ghost.y):
        return maze.door, ANY_DIRECTION, PEN_LINKS
    node, heading, along = corridors.locate(ghost.x, ghost.y, ghost.direction)
    if ghost.direction is None:
        return node, ANY_DIRECTION, -along
    return node, 1 << heading if along else ANY_DIRECTION ^ 1 << (heading ^ 2), -along


@kernel
def race(
    neighbours: Ints, lengths: Floats, origin: int, ways: int, start: float, deadline: Floats
) -> tuple[Floats, Floats]:
    """Leave `origin` at time `start` by any of `ways`, which has a bit for each direction.

    Returns each node's time of arrival, and the least lead over `deadline` on the way there. Nobody
    turns back, and times are in links.
    """
    links = np.full(len(neighbours), FAR_LINKS)
    lead = np.full(len(neighbours), -FAR_LINKS)
    queue = np.full(len(neighbours), origin)
    is_reached = np.zeros(len(neighbours), dtype=np.bool_)
    links[origin], lead[origin], is_reached[origin] = start, deadline[origin] - start, True
    done, queued = 0, 1
    while done < queued:
        node, done = queue[done], done + 1
        for way in range(4):
            after = neighbours[node, way]
            if after == NO_NODE or is_reached[after] or not ways >> way & 1:
                continue
            links[after] = links[node] + lengths[node, way]
            lead[after] = min(lead[node], deadline[after] - links[after])
            is_reached[after], queue[queued], queued = True, after, queued + 1
        ways = ANY_DIRECTION
    return links, lead
