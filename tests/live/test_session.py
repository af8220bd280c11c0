from itertools import islice

import numpy as np

from mspacbot import Joystick
from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.core.frame import Frame
from mspacbot.live.session import Session
from mspacbot.live.status import Status
from mspacbot.live.switches import Switches
from mspacbot.loop import Pipeline


class QuitAndRestart:
    """Some play, a menu, and then the ready screen of a new game."""

    source, origin, held, latency_seconds = "test", None, Joystick.NOOP, 0.0
    by_person = False

    def __init__(self):
        rig = new_rig(Protocol(edition="arcade"), 1000)
        played = [frame.picture for frame in islice(rig.frames(), 320)]
        pictures = [*played, *[np.zeros_like(played[0])] * 60, *played[:20]]
        self._frames = (
            Frame(picture, index / 60, rig.edition) for index, picture in enumerate(pictures)
        )

    def start_game(self, seed):
        return True

    def frames(self):
        return self._frames

    def watch(self, step):
        pass

    def hold(self, stick):
        pass


def test_a_game_that_is_quit_keeps_its_score_and_the_next_counts_apart():
    session = Session(Pipeline(create_agent("random")), Status(), Switches(), lambda game: None)
    session.play(QuitAndRestart(), games=2)
    first, second = session.games
    assert (first.is_finished, first.frames, second.score) == (False, 383, 0)
    assert first.score > 0
