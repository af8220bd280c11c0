"""What time, risk and power pills are worth at one moment.

Where every level has fright, the late ones pay best, and she races to them. Where fright runs
out, each power pill is one of a few dozen in the game, and she takes time to harvest it.
"""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from mspacbot.agents.planner import follow
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.params import PlannerParams
from mspacbot.agents.planner.peril import slowness_by_leg
from mspacbot.agents.planner.value import Prices
from mspacbot.core.arrays import Floats
from mspacbot.core.compiled import first
from mspacbot.core.records import Count
from mspacbot.core.state import GameState
from mspacbot.editions.forward import ForwardModel, Plannable
from mspacbot.editions.worlds import GHOSTS, TICK_FRAMES, Worlds

LONG_FRIGHT_FRAMES, SHORT_FRIGHT_FRAMES = 496, 64
"""In a race, the frights at which the early and the late parameters apply in full."""
LEVEL_END_FRAMES = 120
"""Ending a level is worth this much time beyond its last pill, so that she does not linger."""
FRUIT_PATIENCE_FRAMES = 900
"""She puts off the end of a level, for the sake of fruit, no longer than this."""
LURE_REACH_A_FRIGHT_FRAME = 0.1
STAND_OFF_FRAMES = 600


@dataclass
class Counts:
    idle_frames: Count = 0
    """Since she last ate a pill."""
    pills_left: int = 0
    heading: Count = 0
    frames_since_turn: Count = 0
    fruit_frames: Count = 0
    """Since the fruit came."""
    think_at_step: Count = 1
    """Of the plan: when a far search is to begin."""
    stall_frames: Count = 0
    """The most that have passed unseen at once in this game. It may happen again at any key."""


class Terms(NamedTuple):
    haste: float
    """As a share of the parameter."""
    reserve: float
    lure: float
    patience_frames: float


def prices_for(
    params: PlannerParams,
    state: GameState,
    roots: Worlds,
    tables: MazeTables,
    counts: Counts,
    depth: int,
    hedge_steps: int,
) -> Prices:
    model = cast(Plannable, state.inferred).model
    seen, fright_frames = model.best_world(state), model.full_fright_frames(roots)
    wayward, is_inexact = follow.mean_waywardness(seen), follow.is_inexact(seen)
    terms = _terms(params, model, fright_frames, max(wayward, is_inexact), state.fright_frames > 0)
    # With fewer ghosts than the parameters were tuned for, a power pill is worth less.
    chain = min((2 ** follow.count_ghosts(seen) - 1) / (2**GHOSTS - 1), 1.0)
    haste = params.haste * terms.haste
    patience = max(0.0, 1 - counts.idle_frames / terms.patience_frames)
    # The longer nothing is eaten, the more she dares: she must never stand off for good.
    caution = 1 / (1 + (counts.idle_frames / STAND_OFF_FRAMES) ** 2 * (1 - patience))
    # Only luring runs the risk. With no fright a wider margin slows her, and saves no life.
    lures_closely = fright_frames > 0 and not is_inexact
    stall_pixels = lures_closely * min(counts.stall_frames, model.most_stall_pixels)
    return Prices(
        haste=haste,
        reversal=float(params.reversal + is_inexact * params.inexact_reversal),
        margin_pixels=params.margin_pixels + stall_pixels,
        closeness=float(params.closeness),
        wariness=params.wariness * wayward * caution,
        exposure=params.exposure * wayward * caution,
        has_refuges=wayward > 0 and fright_frames > 0,
        hedge=params.hedge * caution,
        hedge_steps=hedge_steps,
        reserve=terms.reserve * patience * chain,
        lure=terms.lure * patience * chain,
        lure_reach=params.lure_reach_frames + LURE_REACH_A_FRIGHT_FRAME * fright_frames,
        lure_wait=float(params.lure_wait_frames),
        chase=float(params.chase),
        doubt=float(params.doubt),
        full_fright=fright_frames,
        fruit_age=min(counts.fruit_frames, model.fruit_frames // 2),
        fruit_life=model.fruit_frames,
        depth=depth,
        discount=0.5 ** (TICK_FRAMES / params.half_life_frames),
        risk_discount=0.5 ** (TICK_FRAMES / params.risk_half_life_frames),
        level_end=_level_end(params, model, state, counts.idle_frames, haste),
        held=state.held.value,
        landing_clock=first(roots, "clock"),
        late_frames=is_inexact * params.late_frames,
        seen=seen,
        slowness=slowness_by_leg(seen, tables),
    )


def _terms(
    params: PlannerParams, model: ForwardModel, fright_frames: int, wayward: float, is_chasing: bool
) -> Terms:
    if not model.fright_runs_out:
        early = (fright_frames - SHORT_FRIGHT_FRAMES) / (LONG_FRIGHT_FRAMES - SHORT_FRIGHT_FRAMES)
        return _between(
            Terms(1.0, params.reserve_late, params.lure_late, params.patience_frames),
            Terms(1.0, params.reserve_early, params.lure_early, params.patience_frames),
            early,
        )
    terms = _between(
        Terms(
            params.harvest_haste,
            params.harvest_reserve,
            params.harvest_lure,
            params.harvest_patience_frames,
        ),
        Terms(
            params.harvest_haste if is_chasing else params.wayward_haste,
            params.wayward_reserve,
            params.wayward_lure,
            params.wayward_patience_frames,
        ),
        wayward,
    )
    return terms if fright_frames else Terms(terms.haste, 0.0, 0.0, params.patience_frames)


def _between(one: Terms, other: Terms, share: float) -> Terms:
    return Terms(*(a + share * (b - a) for a, b in zip(one, other, strict=True)))


def _level_end(
    params: PlannerParams, model: ForwardModel, state: GameState, idle_frames: int, haste: float
) -> Floats:
    """By tick, what ending the level then is worth, with the fruit that it brings or loses."""
    worth = np.full(256 // TICK_FRAMES, haste * LEVEL_END_FRAMES)
    if idle_frames > FRUIT_PATIENCE_FRAMES:
        return worth
    this_level, next_level = model.fruit_lost_by_ending(state)
    worth -= params.fruit * this_level + params.next_fruit * next_level
    return worth
