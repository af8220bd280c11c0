"""What pills and power pills are worth on one level.

Where every level has fright, the late ones pay best, and she races to them. Where fright runs
out, each power pill is one of a few dozen in the game, and she takes time to harvest it.
"""

from typing import NamedTuple

from mspacbot.agents.planner.params import PlannerParams
from mspacbot.editions.forward import ForwardModel

LONG_FRIGHT_FRAMES, SHORT_FRIGHT_FRAMES = 496, 64
"""In a race, the frights at which the early and the late parameters apply in full."""
AMPLE_FRIGHT_FRAMES = 180
"""In a harvest, this is long enough to eat four ghosts that have gathered."""


class Terms(NamedTuple):
    pill: float
    stranding: float
    pill_distance: float
    reserve: float
    lure: float
    patience_frames: float


def terms_for(
    params: PlannerParams, model: ForwardModel, fright_frames: int, wayward: float, is_chasing: bool
) -> Terms:
    if not fright_frames:
        haste, reserve, lure, patience_frames = 1.0, 0.0, 0.0, params.patience_frames
    elif model.fright_runs_out:
        share = min(fright_frames / AMPLE_FRIGHT_FRAMES, 1.0) ** 0.5
        haste, patience_frames = params.harvest_haste, params.harvest_patience_frames
        haste += 0.0 if is_chasing else wayward * (params.wayward_haste - haste)
        patience_frames += wayward * (params.wayward_patience_frames - patience_frames)
        share *= 1 + wayward * (params.wayward_share - 1)
        reserve, lure = share * params.harvest_reserve, share * params.harvest_lure
    else:
        early = (fright_frames - SHORT_FRIGHT_FRAMES) / (LONG_FRIGHT_FRAMES - SHORT_FRIGHT_FRAMES)
        haste, patience_frames = 1.0, params.patience_frames
        reserve = params.reserve_late + early * (params.reserve_early - params.reserve_late)
        lure = params.lure_late + early * (params.lure_early - params.lure_late)
    pills = haste * params.pill, haste * params.stranding, haste * params.pill_distance
    return Terms(*pills, float(reserve), float(lure), float(patience_frames))
