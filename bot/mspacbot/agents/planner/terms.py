"""What time, risk and power pills are worth at one moment.

Where every level has fright, the late ones pay best, and she races to them. Where fright runs
out, each power pill is one of a few dozen in the game, and she takes time to use it well.
Caution grows with the doubt about the ghosts, and with the slack in where everyone is.
"""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from mspacbot.agents.planner import follow
from mspacbot.agents.planner.danger import new_network, shipped_weights
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.params import PlannerParams
from mspacbot.agents.planner.value import Prices
from mspacbot.core.arrays import Floats
from mspacbot.core.compiled import first
from mspacbot.core.records import Count
from mspacbot.core.state import GameState
from mspacbot.editions.forward import ForwardModel, Plannable
from mspacbot.editions.worlds import GHOSTS, TICK_FRAMES, Worlds

LONG_FRIGHT_FRAMES, SHORT_FRIGHT_FRAMES = 496, 64
"""In the Atari game, the fright lengths at which the early and the late terms apply in full."""
LEVEL_END_FRAMES = 120
"""Ending a level is worth this much time beyond its last pill, so that she does not linger."""
FRUIT_PATIENCE_FRAMES = 900
"""She puts off the end of a level, for the sake of fruit, no longer than this."""
LATE_RESERVE, LATE_LURE, ARCADE_LURE = 1 / 3, 0.7, 1.05
"""The late reserve is a share of `reserve_early`, and the two lures are shares of `lure_early`."""
LURE_REACH_FRAMES, LURE_REACH_A_FRIGHT_FRAME = 38, 0.1
"""A ghost `LURE_REACH_FRAMES` from the bait counts half in a lure. Each frame of the level's fright
adds `LURE_REACH_A_FRIGHT_FRAME` to that reach."""
REWARD_HALF_LIFE_FRAMES, RISK_HALF_LIFE_FRAMES = 1500, 80
"""Risks are discounted much faster than rewards, since there is time to plan again."""
STAND_OFF_FRAMES, STAND_OFF_RISK = 300, 0.03
"""Once her patience is out, `STAND_OFF_FRAMES` with nothing eaten halve her caution. As caution
falls to 0, the chance of being caught that she ignores rises to `STAND_OFF_RISK`."""
DOUBT_TIME_COST, DOUBT_LURE_CUT, DOUBT_WAIT_CUT = 2.0, 5.5, 15.0
"""Unpredictable ghosts seldom gather. So doubt raises the cost of time, lowers the lure and the
reserve, and shortens her wait at a power pill: each by a factor of 1 + doubt × its constant."""
FORECAST_HALF_LIFE_FRAMES = 80
"""An extra discount, at full doubt. Without it she would change her mind with each guess."""
REVERSAL_A_PIXEL, RISK_A_PIXEL = 80, 0.5
"""Each pixel of slack adds `REVERSAL_A_PIXEL` points to a timed turn's cost (with no slack, a stall
adds it once), and the share `RISK_A_PIXEL` to the costs `closeness` and `hedge`."""
ROOMY_FRIGHT_FRAMES = 360
"""With slack, a fright shorter than this lowers the lure and reserve: it needs exact steering."""
WASTE_A_PIXEL = 0.5
"""The cost of a power pill eaten by a late key, as a share of the reserve per pixel of slack."""
SAMPLED_STEPS_CUT = 0.25
"""Each pixel of slack adds a sampled world, and shortens them all by this share."""
EXPOSURE = 3.0
"""Danger counts this many times more in the first steps of a sampled world."""


@dataclass
class Counts:
    idle_frames: Count = 0
    """Frames since she last ate a pill. With slack, a pill takes off only a share of them."""
    pills_left: int = 0
    heading: Count = 0
    frames_since_turn: Count = 0
    fruit_frames: Count = 0
    """Frames since the fruit appeared."""
    think_at_step: Count = 1
    """The step of the plan at which the next far search begins."""
    stall_frames: Count = 0
    """The most frames lately missed between two pictures. That may happen again at any key."""


class Terms(NamedTuple):
    haste_share: float
    """The share of the parameter `haste` that applies."""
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
    fright_frames, (slack, doubt, ghosts) = model.full_fright_frames(roots), follow.doubts(roots)
    terms = _terms(params, model, fright_frames)
    # With fewer ghosts than the parameters were tuned for, a power pill is worth less.
    chain = min((2**ghosts - 1) / (2**GHOSTS - 1), 1.0)
    frame_cost = params.haste * terms.haste_share * (1 + DOUBT_TIME_COST * doubt)
    patience = max(
        0.0, 1 - counts.idle_frames * (1 + DOUBT_WAIT_CUT * doubt) / terms.patience_frames
    )
    lure_scale = patience * chain / (1 + DOUBT_LURE_CUT * doubt)
    lure_scale *= min(fright_frames / ROOMY_FRIGHT_FRAMES, 1) ** (slack / 2)
    trust = 0.5 ** (TICK_FRAMES * doubt / FORECAST_HALF_LIFE_FRAMES)
    # The longer nothing is eaten, the more she dares: she must never stand off for good.
    caution = 1 / (1 + (counts.idle_frames / STAND_OFF_FRAMES) ** 2 * (1 - patience))
    # The network lets ghosts go any way. Doubt is squared since a catch mostly needs two surprises.
    wariness = params.wariness * doubt**2 * caution
    # Stalls endanger her only as she lures. With no fright a wider margin only slows her.
    stall_pixels = counts.stall_frames if fright_frames and not slack else 0
    risk_scale = 1 + RISK_A_PIXEL * slack
    return Prices(
        frame_cost=frame_cost,
        reversal=float(params.reversal + max(slack, counts.stall_frames > 0) * REVERSAL_A_PIXEL),
        margin_pixels=params.margin_pixels + stall_pixels,
        closeness=params.closeness * risk_scale,
        wariness=wariness,
        exposure=wariness * EXPOSURE,
        risk_tolerance=STAND_OFF_RISK * (1 - caution),
        network=new_network(shipped_weights(), fright_frames > 0),
        hedge=params.hedge * risk_scale * caution,
        wasted_power_pill=terms.reserve * lure_scale * slack * WASTE_A_PIXEL,
        samples=(params.hedge > 0) + slack,
        sampled_steps=round(hedge_steps * (1 - slack * SAMPLED_STEPS_CUT)),
        reserve=terms.reserve * lure_scale,
        lure=terms.lure * lure_scale,
        lure_reach=LURE_REACH_FRAMES + LURE_REACH_A_FRIGHT_FRAME * fright_frames,
        chase=float(params.chase),
        full_fright=fright_frames,
        fruit_age=min(counts.fruit_frames, model.fruit_frames // 2),
        fruit_life=model.fruit_frames,
        depth=depth,
        discount=trust * 0.5 ** (TICK_FRAMES / REWARD_HALF_LIFE_FRAMES),
        risk_discount=trust * 0.5 ** (TICK_FRAMES / RISK_HALF_LIFE_FRAMES),
        level_end=_level_end(params, model, state, counts.idle_frames, frame_cost),
        held=state.held.value,
        landing_clock=first(roots, "clock"),
        late_frames=slack,
        is_turning_back=bool(
            state.player and state.player.direction == first(roots, "heading") ^ 2
        ),
    )


def _terms(params: PlannerParams, model: ForwardModel, fright_frames: int) -> Terms:
    reserve, lure, patience = params.reserve_early, params.lure_early, params.patience_frames
    if not model.fright_runs_out:
        early = (fright_frames - SHORT_FRIGHT_FRAMES) / (LONG_FRIGHT_FRAMES - SHORT_FRIGHT_FRAMES)
        reserve *= LATE_RESERVE + early * (1 - LATE_RESERVE)
        return Terms(1.0, reserve, lure * (LATE_LURE + early * (1 - LATE_LURE)), patience)
    if not fright_frames:
        return Terms(params.harvest_haste, 0.0, 0.0, patience)
    reserve, patience = params.harvest_reserve, params.harvest_patience_frames
    return Terms(params.harvest_haste, reserve, lure * ARCADE_LURE, patience)


def _level_end(
    params: PlannerParams,
    model: ForwardModel,
    state: GameState,
    idle_frames: int,
    frame_cost: float,
) -> Floats:
    """By tick, what ending the level then is worth, with the fruit that it brings or loses."""
    worth = np.full(256 // TICK_FRAMES, frame_cost * LEVEL_END_FRAMES)
    if idle_frames > FRUIT_PATIENCE_FRAMES:
        return worth
    this_level, next_level = model.fruit_lost_by_ending(state)
    worth -= params.fruit * this_level + params.next_fruit * next_level
    return worth
