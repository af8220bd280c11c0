"""The forward model in plain terms, for agents that look ahead from Python."""

from copy import copy
from dataclasses import replace
from typing import Any, Self, cast

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import copy_records, kernel
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import DIRECTIONS, Direction, Joystick
from mspacbot.core.state import Fruit, GameState, Phase, Player
from mspacbot.editions import forward
from mspacbot.editions.worlds import CAUGHT, CLEARED, PLAYING, TICK_FRAMES, Worlds

_PHASES = {PLAYING: Phase.PLAY, CAUGHT: Phase.DYING, CLEARED: Phase.LEVEL_CLEAR}
_NOTHING_COMING = np.zeros(0, dtype=np.int64)


class Forecast:
    """The game as the model expects it. It never changes: `after` gives a new one.

    `Forecast(state)` is the moment at which a move made now would land, with the lag allowed for.
    """

    def __init__(self, state: GameState) -> None:
        if state.maze is None or state.inferred is None:
            raise InputError(
                f"Frame {state.frame} has no belief to look ahead from: it shows no game, or it "
                "comes straight from a recording. Read that with mspacbot.reread(recording)."
            )
        belief = cast(forward.Plannable, state.inferred)
        self._origin, self._maze, self._model = state, state.maze, belief.model
        self._exits = self._model.exits_of(state.maze)
        self._worlds = self._model.believed_world(state)
        self.frames = self.points = 0
        """The frames played and the points won since the picture."""
        self._outcome, self._ways = PLAYING, 0
        if state.phase not in (Phase.DYING, Phase.LEVEL_CLEAR):
            self._worlds["outcome"] = PLAYING  # The model does not know when "ready" ends.
        self._run(Joystick.NOOP.value, 0)
        self._at_picture = copy(self)
        for stick in belief.coming.tolist():
            self._run(stick, 1)

    def after(self, move: Direction | Joystick, frames: int = TICK_FRAMES) -> Self:
        """The game after `frames` of `move`, or less if she is caught or clears the maze."""
        stick = move if isinstance(move, Joystick) else Joystick.toward(Direction(move))
        later = copy(self)
        later._run(stick.value, frames)
        return later

    @property
    def is_caught(self) -> bool:
        return self._outcome == CAUGHT

    @property
    def is_cleared(self) -> bool:
        return self._outcome == CLEARED

    @property
    def ways(self) -> tuple[Direction, ...]:
        """The directions worth holding for the next 8 frames: on, back, and any turn in reach."""
        return tuple(way for way in DIRECTIONS if self._ways >> way & 1)

    @property
    def player(self) -> Player:
        world = self._worlds[0]
        place = self._model.to_screen(int(world["x"]), int(world["y"]))
        return Player(*place, DIRECTIONS[world["heading"]])

    @property
    def state(self) -> GameState:
        """The `GameState` that an agent would be given. It is many times slower than `after`."""
        return self._state(_NOTHING_COMING)

    def _run(self, stick: int, frames: int) -> None:
        self._worlds = copy_records(self._worlds)
        played, points, self._outcome, self._ways = _hold(self._worlds, self._exits, stick, frames)
        self.frames += played
        self.points += points

    def _state(self, coming: Ints) -> GameState:
        origin, model, world = self._origin, self._model, self._worlds[0]
        rows, bits, power_masks = model.pill_bits(self._maze)
        is_left = world["pills"][rows] >> bits & 1 > 0
        power_pills = origin.power_pills & (is_left | (power_masks & world["power_pills"] > 0))
        fruit = None
        if origin.fruit and world["fruit_x"]:
            place = model.to_screen(int(world["fruit_x"]), int(world["fruit_y"]))
            fruit = Fruit(origin.fruit.kind, *place)
        belief: Any = origin.inferred
        return replace(
            origin,
            frame=origin.frame + self.frames,
            phase=_PHASES.get(self._outcome),
            score=(origin.score or 0) + self.points,
            player=self.player,
            ghosts=model.ghosts_of(world),
            fruit=fruit,
            pills=is_left & ~origin.power_pills,
            power_pills=power_pills,
            fright_frames=_fright_frames(self._worlds),
            elapsed_frames=1,
            doubts=(),
            change=None,
            draw=None,
            inferred=belief._replace(worlds=copy_records(self._worlds), coming=coming),
        )


def next_state(state: GameState, move: Joystick, dice: int) -> GameState:
    """What the next picture would tell, with `move` queued behind those that are on their way.

    `dice` decides what is left to chance, so that an agent cannot read that from `state`.
    """
    now = Forecast(state)._at_picture
    coming = cast(forward.Plannable, state.inferred).coming
    queue = np.append(coming, move.value).astype(coming.dtype)
    if "chance" in now._worlds.dtype.names:
        now._worlds["chance"] = dice
    now._run(int(queue[0]), 1)
    return replace(now._state(queue[1:]), held=move)


@kernel
def _hold(worlds: Worlds, exits: Ints, stick: int, frames: int) -> tuple[int, int, int, int]:
    """Returns the frames played, the points won, the outcome and the ways ahead."""
    world, played = worlds[0], 0
    points = world.points
    while played < frames and world.outcome == PLAYING:
        forward.advance(world, exits, stick)
        played += 1
    ways = forward.ways_ahead(world, exits) if world.outcome == PLAYING else 0
    return played, world.points - points, world.outcome, ways


@kernel
def _fright_frames(worlds: Worlds) -> int:
    return forward.fright_frames(worlds[0])
