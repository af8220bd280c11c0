"""The coach. Its move is a cue: the key that the person is to press as soon as they can."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from mspacbot.agents.coach import cues
from mspacbot.agents.coach.hand import MOST_REACTION_SECONDS, Cue, Hand
from mspacbot.agents.coach.params import CoachParams
from mspacbot.agents.planner.agent import Planner
from mspacbot.agents.planner.effort import Effort
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.plan import Plan
from mspacbot.agents.planner.reasons import POINT_FRAMES, SHOWN_FRAMES, explain
from mspacbot.agents.planner.terms import STAND_OFF_FRAMES
from mspacbot.agents.planner.value import Prices
from mspacbot.core.arrays import Ints, Plain, Point
from mspacbot.core.compiled import first, records
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.records import Count, checked
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.registry import EDITIONS
from mspacbot.editions.worlds import NO_DIRECTION, TICK_FRAMES, Worlds

STEADY_FRAMES = 38
"""A cue is not replaced for this many frames, if the next turn can wait."""
LEAST_SPREAD_FRAMES = 3
_PATH_FRAMES = 160
"""The frames of her path that are shown. A longer one crosses itself, and is hard to read."""


@dataclass
class Told:
    """The advice as it stands."""

    key: Direction = Direction.LEFT
    then: Direction | None = None
    age: Count = 0
    """Frames since `key` was called."""
    path: tuple[Point, ...] = ()
    """The path from where she is now. The plan's own path begins a reaction time later."""


class Coach(Planner):
    """The planner's search, as steady advice for a person who reacts late."""

    name = "coach"
    Params = CoachParams
    params: CoachParams

    def reset(self, seed: int) -> None:
        super().reset(seed)
        self._hand, self._told = Hand([]), Told()

    def decide(self, state: GameState) -> Decision:
        rate = EDITIONS[state.edition].frames_per_second
        heading = state.player.direction if state.player else None
        if not self._hand.delays:
            self._hand = Hand.expected(self.params.reaction_seconds * rate, state.held)
            self._told = Told(next(iter(state.held.directions), heading or Direction.UP))
        if state.phase is Phase.READY:
            self._hand.cues, self._told = [], Told()
        longest = round(MOST_REACTION_SECONDS * rate)
        key = self._hand.watch(state.held, heading, state.elapsed_frames, longest)
        if key is not None and key != self._told.key:
            self._told = Told(key, path=self._told.path)
        self._told.age += state.elapsed_frames
        return super().decide(state)

    def _coming(self, state: GameState) -> Ints:
        lag = super()._coming(state)
        return np.array([*lag, *self._hand.coming(state.held)], dtype=lag.dtype)

    def _prices(
        self, state: GameState, roots: Worlds, tables: MazeTables, depth: int, hedge_steps: int
    ) -> Prices:
        assert state.maze is not None
        params, told = self.params, self._told
        # Turns grow cheaper while nothing is eaten, so that she never stands still for good.
        share = 1 / (1 + (self._counts.idle_frames / STAND_OFF_FRAMES) ** 2)
        effort = Effort(
            turn=share * params.turn,
            quick_turn=share * params.quick_turn,
            calm_frames=params.calm_frames,
            timed_key=share * params.timed_key,
            slip=float(params.slip),
            changed=(float(params.changed_key), float(params.changed_turn)),
            told=(int(told.key), NO_DIRECTION if told.then is None else int(told.then)),
            first_turn=int(first(roots, "heading") == told.key),
            straight_frames=self._counts.frames_since_turn,
            neighbours=state.maze.neighbours,
        )
        return super()._prices(state, roots, tables, depth, hedge_steps)._replace(effort=effort)

    def _act(self, state: GameState, plan: Plan, tables: MazeTables) -> Decision:
        course, now = self._course(state, plan, tables)
        counts, heading = self._counts, first(course[now:], "heading")
        is_straight = heading == counts.heading
        counts.frames_since_turn = is_straight * (counts.frames_since_turn + state.elapsed_frames)
        counts.heading = heading
        self._advise(course, now, tables)
        # A path that is new on every frame would make a recording several times as large.
        if plan.age == 0 or self._told.age % TICK_FRAMES < max(state.elapsed_frames, 1):
            places = course[:_PATH_FRAMES:POINT_FRAMES]
            xs, ys = places["x"].tolist(), places["y"].tolist()
            self._told.path = tuple(map(plan.model.to_screen, xs, ys))
        seconds = self._hand.delay / EDITIONS[state.edition].frames_per_second
        reasons = self._reasons(plan, tables)
        return replace(
            reasons,
            move=Joystick.toward(self._told.key),
            then=self._told.then,
            path=self._told.path,
            behaviours=(*reasons.behaviours, f"Allow {seconds:.2f} s To React"),
            notes=state.doubts,
        )

    def _advise(self, course: Worlds, now: int, tables: MazeTables) -> None:
        """Call the next turn if it is due, and show the one after the key that is called."""
        told, heading = self._told, first(course[now:], "heading")
        turn, way = cues.next_turn(course, now)
        if way != told.key:
            is_due = way != NO_DIRECTION and self._is_due(course, now, turn, tables)
            self._tell(Direction(way if is_due else heading))
        elif self._is_too_soon(course, now, turn, tables):
            self._tell(Direction(heading))
        then = way if told.key != way else cues.next_turn(course, turn + 1)[1]
        told.then = None if then == NO_DIRECTION else Direction(then)

    def _reasons(self, plan: Plan, tables: MazeTables) -> Decision:
        """The reasons to show, which are worked out once for each step of a plan."""
        last = self._explained
        if last is None or last[0] is not plan or last[1] != plan.steps_done:
            decision = Decision(Joystick.NOOP, **explain(plan, tables))
            last = self._explained = plan, plan.steps_done, decision
        return last[2]

    def _course(self, state: GameState, plan: Plan, tables: MazeTables) -> tuple[Worlds, int]:
        """The world on each frame from the picture on, and the frame where a new cue lands."""
        sticks, ahead = self._coming(state), plan.course(tables)[:SHOWN_FRAMES]
        before = records(ahead.dtype, len(sticks))
        cues.run_up(plan.model.best_world(state), tables.exits, sticks, before)
        joined = bytearray(before.tobytes() + ahead.tobytes())  # numpy would copy field by field.
        return np.frombuffer(joined, ahead.dtype), len(sticks)

    def _is_due(self, course: Worlds, now: int, turn: int, tables: MazeTables) -> bool:
        if now >= turn:
            return True
        earliest, latest = cues.key_window(course, tables.exits, turn)
        spread = max(self._hand.spread, LEAST_SPREAD_FRAMES)
        if earliest <= now - self._hand.delay and self._told.age >= STEADY_FRAMES:
            return True  # Even the quickest hand would not be too soon.
        return now >= max(latest - spread, (earliest + latest) // 2)

    def _is_too_soon(self, course: Worlds, now: int, turn: int, tables: MazeTables) -> bool:
        """Whether a new plan has her pass an opening that the key already called would take."""
        return cues.key_window(course, tables.exits, turn)[0] > now + self._hand.spread // 2

    def _tell(self, key: Direction) -> None:
        if key != self._told.key:
            self._told.key, self._told.age = key, 0
            self._hand.cues.append(Cue(key))
            self._next_plan = self._far_search = None  # That search knows nothing of this cue.

    def save(self) -> Plain:
        return super().save() | {"hand": asdict(self._hand), "told": asdict(self._told)}

    def restore(self, saved: Plain) -> None:
        super().restore(saved)
        self._hand, self._told = checked(Hand, saved["hand"]), checked(Told, saved["told"])
