"""Data from recorded games: the move that she made is the right one, unless she died of it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from mspacbot.agents.neural.features import describe
from mspacbot.agents.neural.network import FATAL, IDLE, RIGHT_WAY, Network
from mspacbot.agents.situation import Situation
from mspacbot.core.errors import InputError
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.worlds import SURVIVAL_FRAMES
from mspacbot.recording.reader import SUFFIX, open_recording
from mspacbot.replay.players import Players
from mspacbot.replay.timeline import Timeline
from mspacbot.tune.train.examples import Examples

FRAMES_PER_EXAMPLE = 5
LATER_EXAMPLES = 4
"""Her place this many examples later shows her way. The key may have been down early or late."""
_WINDOW = SURVIVAL_FRAMES // FRAMES_PER_EXAMPLE
_HINT = "`mspacbot bench --record DIR` records the planner's games."


class RecordedGames:
    def __init__(self, places: Sequence[Path]) -> None:
        """Each place is a recording, or a folder of them."""
        files = [file for place in places for file in _recordings_at(place)]
        # Every file is read first, so that a bad one is refused before any work is done.
        games = [(file, _players_of(file)) for file in files]
        self._positions = (position for game in games for position in _positions_in(*game))

    def positions(self, player: Network | None) -> Iterator[Examples]:
        """Continues where the last call stopped. The games are over, so `player` is not used."""
        return self._positions


def _recordings_at(place: Path) -> list[Path]:
    files = sorted(place.glob(f"*{SUFFIX}")) if place.is_dir() else [place]
    if not files:
        raise InputError(f"{place} holds no {SUFFIX} file. {_HINT}")
    return files


def _players_of(file: Path) -> Players:
    players = Timeline(open_recording(file)).players
    players.require_moves(str(file))
    return players


def _positions_in(file: Path, players: Players) -> Iterator[Examples]:
    window: list[GameState] = []
    for step in islice(open_recording(file), 0, None, FRAMES_PER_EXAMPLE):
        window = [*window[-_WINDOW:], step.state] if players.at(step.state.frame).moves_seen else []
        if len(window) > _WINDOW and (examples := label_position(window)):
            yield examples


def label_position(states: Sequence[GameState]) -> Examples | None:
    """The labelled moves of the first of `states`, if she is in play and goes somewhere."""
    now, later = states[0], states[LATER_EXAMPLES]
    if now.maze is None or now.player is None or later.player is None:
        return None
    if now.phase is not Phase.PLAY or later.maze is not now.maze or later.player == now.player:
        return None
    situation = Situation(now, now.maze, now.player, pending_moves=())
    reached = situation.corridors.nearest_node(later.player.x, later.player.y)
    steps = now.maze.steps_between[reached]
    routes = [(way.distance, situation.first_nodes(way)) for way in situation.ways]
    links = [distance + len(nodes) + steps[nodes[-1]] for distance, nodes in routes]
    labels = np.full(len(links), IDLE)
    is_fatal = any(state.phase is Phase.DYING for state in states)
    labels[np.argmin(links)] = FATAL if is_fatal else RIGHT_WAY
    return Examples(describe(situation), labels)
