"""The planner: search once a tick of the game's clock, or at once when the game leaves the plan."""

from contextlib import suppress
from dataclasses import replace
from math import ceil
from typing import cast

import numpy as np

from mspacbot.agents.planner import follow
from mspacbot.agents.planner.beam import beam_search
from mspacbot.agents.planner.futures import DEATH
from mspacbot.agents.planner.maze_tables import MazeTables, tables_of
from mspacbot.agents.planner.params import PlannerParams
from mspacbot.agents.planner.peril import slowness_by_leg
from mspacbot.agents.planner.reasons import explain
from mspacbot.agents.planner.terms import terms_for
from mspacbot.agents.planner.tour import new_scratch
from mspacbot.agents.planner.value import Prices
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Floats, Ints, Plain
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.records import (
    Count,
    LayoutError,
    checked,
    records_to_text,
    require,
)
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.forward import MODELS, ForwardModel, Plannable
from mspacbot.editions.worlds import NO_DIRECTION, TICK_FRAMES, Worlds

LEVEL_POINTS = 1500.0
"""What ending a level is worth beyond its last pill, so that she does not linger."""
FRUIT_PATIENCE_FRAMES = 900
"""She puts off the end of a level, for the sake of fruit, no longer than this."""
STAND_OFF_FRAMES = 600
NO_PLAN_AGE = 1000
DESPERATE_WIDTH = 3
"""How many times wider to search again when every future is fatal."""
WAYWARD_CUT = 0.4
"""Among wayward ghosts the far future is guesswork, so the search is this much smaller."""


class Planner(Agent):
    """Searches four seconds ahead with a model of the game's rules."""

    name = "planner"
    Params = PlannerParams
    params: PlannerParams

    def __init__(self, params: PlannerParams | None = None) -> None:
        super().__init__(params)
        self._tables: MazeTables | None = None
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._course: Worlds = None
        """The world on each frame of the plan."""
        self._plan = np.full(self.params.depth, NO_DIRECTION, dtype=np.int64)
        self._values: Floats = np.zeros(4)
        self._age = NO_PLAN_AGE
        self._idle_frames = self._pills_left = 0
        self._heading = self._frames_since_turn = 0
        self._decision: Decision | None = None

    def _begin(self, model: ForwardModel) -> None:
        self.reset(0)
        self._model = model
        self._course = model.new_worlds(self.params.depth * TICK_FRAMES)

    def decide(self, state: GameState) -> Decision:
        if state.maze is None or state.inferred is None:
            return Decision(state.held, notes=("no belief to plan from: keeping on",))
        belief = cast(Plannable, state.inferred)
        model = belief.model
        tables = tables_of(state.maze, model, model.tunnel_cut(state))
        if tables is not self._tables:
            self._tables, self._scratch = tables, new_scratch(len(state.maze))
        is_ready = state.phase is Phase.READY
        is_new = self._course is None or model is not self._model
        if is_new or (is_ready and self._age != NO_PLAN_AGE):
            self._begin(model)
        if is_ready:
            return Decision(Joystick.LEFT, "Wait", "the game has not begun; she starts out left")
        if self._decision is None and self._age < TICK_FRAMES:  # Just restored.
            follow.foresee(self._course[:1], self._plan, tables.exits, self._course)
        roots = self._roots(state, belief.coming, tables)
        if not (model.pause_stops_clock and state.phase is Phase.PAUSE):
            self._age += state.elapsed_frames
        steps_done = (int(self._course[0]["clock"]) % TICK_FRAMES + self._age) // TICK_FRAMES
        if steps_done or not follow.is_on_course(roots, self._course, self._age):
            self._search(roots, steps_done, tables, self._prices(state, roots, tables))
        return self._act(state, tables)

    def _roots(self, state: GameState, coming: Ints, tables: MazeTables) -> Worlds:
        """The best world, as it will be when the next key lands."""
        roots = self._model.best_world(state)
        if not self.params.use_lag:
            coming = coming[state.lag_frames :]
        pills_left = follow.move_to_landing(roots, tables.exits, coming, float(self.params.fruit))
        has_eaten = pills_left != self._pills_left
        self._idle_frames = 0 if has_eaten else self._idle_frames + state.elapsed_frames
        self._pills_left = pills_left
        return roots

    def _search(self, roots: Worlds, steps_done: int, tables: MazeTables, prices: Prices) -> None:
        roots, share = follow.with_rival(roots), 1 - WAYWARD_CUT * follow.mean_waywardness(roots)
        plan, width = self._plan[: ceil(share * len(self._plan))], ceil(share * self.params.width)
        rest = self._plan[steps_done:][: len(plan)].copy()
        self._plan[:] = NO_DIRECTION
        plan[: len(rest)] = rest
        self._values = beam_search(roots, plan, width, tables, prices)
        if self._values.max() < -DEATH / 100:
            self._values = beam_search(roots, plan, width * DESPERATE_WIDTH, tables, prices)
        follow.foresee(roots, self._plan, tables.exits, self._course)
        self._age, self._decision = 0, None

    def _act(self, state: GameState, tables: MazeTables) -> Decision:
        heading = int(self._course[self._age]["heading"])
        is_straight = heading == self._heading
        self._frames_since_turn = (
            self._frames_since_turn + state.elapsed_frames if is_straight else 0
        )
        self._heading = heading
        settled = self._frames_since_turn >= follow.SETTLE_FRAMES
        move = Joystick.toward(
            follow.way_to_press(
                self._course,
                self._age,
                tables.exits,
                self._model.turn_frames,
                self.params.lead_frames,
                settled,
            )
        )
        if self._decision is None:
            self._decision = Decision(
                move, **explain(self._course, self._values, tables, self._model)
            )
        is_early = move not in (Joystick.toward(int(self._plan[0])), Joystick.toward(heading))
        behaviours = self._decision.behaviours[:1] + (("Press Turn Early",) if is_early else ())
        told = self._decision.move, self._decision.behaviours, self._decision.notes
        if told != (move, behaviours, state.doubts):
            self._decision = replace(
                self._decision, move=move, behaviours=behaviours, notes=state.doubts
            )
        return self._decision

    def _prices(self, state: GameState, roots: Worlds, tables: MazeTables) -> Prices:
        params = self.params
        seen, fright_frames = self._model.best_world(state), self._model.full_fright_frames(state)
        wayward, is_inexact = follow.mean_waywardness(seen), follow.is_inexact(seen)
        terms = terms_for(
            params, self._model, fright_frames, max(wayward, is_inexact), state.fright_frames > 0
        )
        patience = max(0.0, 1 - self._idle_frames / terms.patience_frames)
        # The longer nothing is eaten, the more she dares: she must never stand off for good.
        caution = 1 / (1 + (self._idle_frames / STAND_OFF_FRAMES) ** 2)
        return Prices(
            pill=terms.pill,
            stranding=terms.stranding * caution,
            frames_a_gap=params.frames_a_gap,
            pill_distance=terms.pill_distance,
            reversal=float(params.reversal + is_inexact * params.inexact_reversal),
            margin_pixels=params.margin_pixels,
            closeness=float(params.closeness),
            cornered=params.cornered * (1 - wayward) * caution,
            wariness=params.wariness * wayward * caution,
            exposure=params.exposure * wayward * caution,
            has_refuges=wayward > 0 and fright_frames > 0,
            hedge=params.hedge * caution,
            reserve=terms.reserve * patience,
            lure=terms.lure * patience,
            chase=float(params.chase),
            discount=0.5 ** (TICK_FRAMES / params.half_life_frames),
            risk_discount=0.5 ** (TICK_FRAMES / params.risk_half_life_frames),
            level_end=self._level_end(state),
            held=state.held.value,
            landing_clock=int(roots[0]["clock"]),
            late_frames=is_inexact * params.late_frames,
            seen=seen,
            slowness=slowness_by_leg(seen, tables),
            scratch=self._scratch,
        )

    def _level_end(self, state: GameState) -> Floats:
        """By tick, what ending the level then is worth, with the fruit that it brings or loses."""
        worth = np.full(256 // TICK_FRAMES, LEVEL_POINTS)
        if self._idle_frames > FRUIT_PATIENCE_FRAMES:
            return worth
        this_level, next_level = self._model.fruit_lost_by_ending(state)
        worth -= self.params.fruit * this_level + self.params.next_fruit * next_level
        return worth

    def save(self) -> Plain:
        return {
            "root": None if self._age == NO_PLAN_AGE else records_to_text(self._course[:1]),
            "plan": self._plan.tolist(),
            "values": [value if np.isfinite(value) else None for value in self._values.tolist()],
            "counts": [
                self._age,
                self._idle_frames,
                self._pills_left,
                self._heading,
                self._frames_since_turn,
            ],
        }

    def restore(self, saved: Plain) -> None:
        self.reset(0)
        if saved["counts"][0] == NO_PLAN_AGE:
            return
        self._restore_root(saved["root"])
        require(all(way in (NO_DIRECTION, *Direction) for way in saved["plan"]), "the plan")
        self._plan[:] = saved["plan"]
        self._values[:] = [-np.inf if value is None else value for value in saved["values"]]
        counts = checked(tuple[Count, Count, int, Count, Count], saved["counts"])
        self._age, self._idle_frames, self._pills_left, *turning = counts
        self._heading, self._frames_since_turn = turning

    def _restore_root(self, text: str) -> None:
        """A snapshot does not name its edition, but only one model's worlds fit it."""
        for model in MODELS:
            self._begin(model)
            with suppress(LayoutError):
                model.fill_world(self._course[:1], text)
                return
        raise LayoutError
