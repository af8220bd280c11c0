"""The planner. A quick search answers a surprise at once; a far one thinks ahead meanwhile."""

from dataclasses import asdict, replace
from math import ceil
from typing import ClassVar, cast

import numpy as np

from mspacbot.agents.planner import follow
from mspacbot.agents.planner.key_chooser import KeyChooser
from mspacbot.agents.planner.maze_tables import MazeTables, tables_of
from mspacbot.agents.planner.params import PlannerParams
from mspacbot.agents.planner.plan import Plan, Search
from mspacbot.agents.planner.reasons import explain
from mspacbot.agents.planner.terms import Counts, prices_for
from mspacbot.agents.planner.tour import updated
from mspacbot.agents.planner.value import Prices
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Ints, Plain
from mspacbot.core.compiled import first
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Joystick
from mspacbot.core.records import Count, checked
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.forward import ForwardModel, Plannable
from mspacbot.editions.worlds import NO_DIRECTION, Worlds

SETTLED_STEPS, THINKING_FRAMES = 3, 16
"""A far search is spread over `THINKING_FRAMES`. Meanwhile she follows the old plan, so the search
leaves its first `SETTLED_STEPS` as they are."""
FAR_EVERY_STEPS = 10
LEAD_FRAMES = 8
"""A turn's key may be pressed up to this many frames early."""
HEDGE_STEPS = 12
"""Sampled worlds run for this many steps. By then the ghosts have shown which world is true."""
STALL_MEMORY_PICTURES = 300
"""The remembered stall shrinks by one frame each time that this many pictures have passed."""
IDLE_SHARE_A_PIXEL = 0.45
"""Eating a pill keeps this share of her idle time for each pixel of slack. With slack a lure may
fail again and again, so a pill eaten meanwhile must not renew her patience."""
DESPERATE_WIDTH = 3
"""How many times wider to search again when every future is fatal."""
DOUBT_CUT = 0.4
"""At full doubt the far future is guesswork, so a quick search is smaller by this share."""


class Planner(Agent):
    """Plans a tour of the level, and searches 13 seconds ahead with a model of the rules."""

    name = "planner"
    Params: ClassVar[type[PlannerParams]] = PlannerParams
    params: PlannerParams

    def __init__(self, params: PlannerParams | None = None) -> None:
        super().__init__(params)
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._start_life(0)

    def _start_life(self, stall_frames: int) -> None:
        self._plan: Plan | None = None
        self._next_plan: Plan | None = None
        self._far_search: Search | None = None
        """The search that is filling in `_next_plan`. A plan restored from a snapshot has none."""
        self._counts, self._keys = Counts(stall_frames=stall_frames), KeyChooser()
        self._explained: tuple[Plan, int, Decision] | None = None
        self._slack, self._doubt = 0, 0.0

    def decide(self, state: GameState) -> Decision:
        if state.maze is None or state.inferred is None:
            return Decision(state.held, notes=("no belief to plan from: keeping on",))
        if state.phase is Phase.READY:
            self._start_life(self._counts.stall_frames)
            _tables_for(state)  # Build the tables now, while there is time.
            return Decision(Joystick.LEFT, "Wait", "the game has not begun; she starts out left")
        if state.phase is Phase.PLAY:
            counts, most = self._counts, cast(Plannable, state.inferred).model.most_stall_pixels
            counts.stall_frames -= state.frame % STALL_MEMORY_PICTURES == 0
            counts.stall_frames = min(max(counts.stall_frames, state.elapsed_frames - 1, 0), most)
        return self._act(state, *self.think(state))

    def think(self, state: GameState) -> tuple[Plan, MazeTables]:
        """Bring the plan up to date."""
        model, tables = cast(Plannable, state.inferred).model, _tables_for(state)
        roots = self._roots(state, model, tables)
        plan = self._aged_plan(state, roots, model, tables)
        if plan is not None and self._slack:
            # The believed clock slips. Steps must end where the plan's do, or its keys would
            # come at other places in the searches that go on from it.
            roots["clock"] = plan.clock
        if (
            plan is None
            or len(plan.ways) - plan.steps_done < self.params.depth // 2
            or not plan.holds(roots, tables)
        ):
            plan = self._plan = self._search_quickly(state, roots, plan, model, tables)
            self._next_plan, self._far_search, self._counts.think_at_step = None, None, 1
        elif (
            self._next_plan is None
            and plan.steps_done >= self._counts.think_at_step
            # A key that does nothing just after a corner turns her back if she is a little late.
            and (not self._slack or plan.retraces(roots, tables, SETTLED_STEPS))
        ):
            self._begin_far_search(state, roots, plan, tables)
        return plan, tables

    def _roots(self, state: GameState, model: ForwardModel, tables: MazeTables) -> Worlds:
        """The likeliest world, as it will be when the next key lands. Also updates the counts."""
        roots, coming = model.best_world(state), self._coming(state)
        pills_left, has_fruit = follow.move_to_landing(
            roots, tables.exits, coming, float(self.params.fruit)
        )
        self._slack, self._doubt, _ = follow.doubts(roots)
        counts, frames = self._counts, state.elapsed_frames
        counts.idle_frames += frames
        if pills_left != counts.pills_left:
            share = 0 if state.fright_frames else IDLE_SHARE_A_PIXEL * self._slack
            counts.idle_frames = int(share * counts.idle_frames)
        counts.fruit_frames = counts.fruit_frames + frames if has_fruit else 0
        counts.pills_left = pills_left
        return roots

    def _coming(self, state: GameState) -> Ints:
        """The stick on each frame before a move that is chosen now can land."""
        coming = cast(Plannable, state.inferred).coming
        return coming if self.params.use_lag else coming[state.lag_frames :]

    def _prices(
        self, state: GameState, roots: Worlds, tables: MazeTables, depth: int, hedge_steps: int
    ) -> Prices:
        return prices_for(self.params, state, roots, tables, self._counts, depth, hedge_steps)

    def _aged_plan(
        self, state: GameState, roots: Worlds, model: ForwardModel, tables: MazeTables
    ) -> Plan | None:
        if self._plan is None or self._plan.model is not model:
            return None
        frames = state.elapsed_frames
        # With slack the believed clock slips, so her place tells how far the plan has come.
        if self._slack and state.phase is not Phase.PAUSE:
            frames = follow.frames_gone(roots, self._plan.course(tables), frames)
        elif model.pause_stops_clock:
            frames = min(frames, self._plan.frames_until(first(roots, "clock")))
        self._plan.age += frames
        if (coming := self._next_plan) is not None:
            coming.age += frames
            if self._far_search is not None:
                self._far_search.run(coming.age / THINKING_FRAMES)
            if coming.age >= THINKING_FRAMES:
                self._plan, self._next_plan, self._far_search = coming, None, None
                self._counts.think_at_step = FAR_EVERY_STEPS
        return self._plan

    def _search_quickly(
        self,
        state: GameState,
        roots: Worlds,
        old: Plan | None,
        model: ForwardModel,
        tables: MazeTables,
    ) -> Plan:
        share = 1 - DOUBT_CUT * self._doubt
        depth, width = ceil(share * self.params.depth), ceil(share * self.params.width)
        prices = self._prices(state, roots, tables, depth, HEDGE_STEPS)
        plan = _draft(model, roots, old, depth, tables)
        for times in (1, DESPERATE_WIDTH):
            search = Search(plan, times * width, 0, tables, prices)
            search.run()
            if not search.is_fatal:
                break
        return plan

    def _begin_far_search(
        self, state: GameState, roots: Worlds, old: Plan, tables: MazeTables
    ) -> None:
        params = self.params
        has_prey = first(roots, "power_pills") and old.model.full_fright_frames(roots)
        is_only_pills = not has_prey and not state.fright_frames  # The tour orders the pills.
        depth = min(params.far_depth, 2 * params.depth) if is_only_pills else params.far_depth
        # With slack, fine differences between futures would not come true.
        is_narrow = is_only_pills or self._slack
        width = min(params.far_width, params.width) if is_narrow else params.far_width
        # She keeps to this plan until the next is ready, so those steps are hedged as well.
        hedge_steps = HEDGE_STEPS + FAR_EVERY_STEPS
        prices = self._prices(state, roots, tables, depth, hedge_steps)
        self._next_plan = _draft(old.model, roots, old, depth, tables)
        self._far_search = Search(self._next_plan, width, SETTLED_STEPS, tables, prices)

    def _act(self, state: GameState, plan: Plan, tables: MazeTables) -> Decision:
        counts, step, heading = self._counts, plan.steps_done, first(plan.course(tables), "heading")
        is_straight = heading == counts.heading
        counts.frames_since_turn = is_straight * (counts.frames_since_turn + state.elapsed_frames)
        counts.heading = heading
        settled = counts.frames_since_turn >= follow.SETTLE_FRAMES
        frames = plan.model.turn_frames, LEAD_FRAMES * self.params.use_lag
        move = Joystick.toward(
            follow.way_to_press(plan.course(tables, 0), plan.age, tables.exits, *frames, settled)
        )
        if self._slack:
            move = self._keys.key_for(state, move)
            if self._keys.detour is not None:
                return Decision(move, "Travel", "a corner has stopped her")
        if self._explained is None or self._explained[0] is not plan or self._explained[1] != step:
            self._explained = plan, step, Decision(move, **explain(plan, tables))
        decision = self._explained[2]
        is_early = move not in (Joystick.toward(int(plan.ways[step])), Joystick.toward(heading))
        behaviours = decision.behaviours[:1] + (("Press Turn Early",) if is_early else ())
        if (decision.move, decision.behaviours, decision.notes) != (move, behaviours, state.doubts):
            decision = replace(decision, move=move, behaviours=behaviours, notes=state.doubts)
            self._explained = plan, step, decision
        return decision

    def save(self) -> Plain:
        if self._plan is None:
            return {"root": None, "stall_frames": self._counts.stall_frames}
        saved = self._plan.save() | {"counts": [self._plan.age, *vars(self._counts).values()]}
        saved["keys"] = asdict(self._keys)
        if self._far_search is not None:
            self._far_search.run()
        if self._next_plan is not None:
            saved["next"] = self._next_plan.save() | {"age": self._next_plan.age}
        return saved

    def restore(self, saved: Plain) -> None:
        if saved["root"] is None:
            self._start_life(checked(Count, saved["stall_frames"]))
            return
        self._start_life(0)
        age, *counts = saved["counts"]
        self._plan = Plan.restored(saved, age)
        self._counts = checked(Counts, dict(zip(vars(self._counts), counts, strict=True)))
        self._keys = checked(KeyChooser, saved["keys"])
        if coming := saved.get("next"):
            self._next_plan = Plan.restored(coming, coming["age"])


def _tables_for(state: GameState) -> MazeTables:
    model = cast(Plannable, state.inferred).model
    return tables_of(state.maze, model, model.tunnel_cut(state))


def _draft(
    model: ForwardModel, roots: Worlds, old: Plan | None, depth: int, tables: MazeTables
) -> Plan:
    """What is left of the old plan, for a search to improve."""
    ways = np.full(depth, NO_DIRECTION, dtype=np.int64)
    tour = np.zeros(0, dtype=np.int16) if old is None else old.tour
    if old is not None:
        rest = old.ways[old.steps_done :][:depth]
        ways[: len(rest)] = rest
    return Plan(model, roots, ways, np.full((depth, 4), -np.inf), updated(tour, roots, tables))
