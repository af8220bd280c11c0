"""The accounts of several games, as means."""

from collections import defaultdict
from collections.abc import Sequence

from mspacbot.bench.account import LevelAccount
from mspacbot.core.arrays import Plain

FIGURES = [
    name for name in LevelAccount.model_fields if name not in ("level", "is_finished", "is_late")
]


def summarise_accounts(games: Sequence[Sequence[LevelAccount]]) -> Plain:
    """Only finished levels are set against their most, so one that was cut short dilutes none."""
    played = [level for game in games for level in game]
    finished = [level for level in played if level.is_finished]
    unfinished = [level for level in played if not level.is_finished]
    rows = defaultdict(list)
    for level in sorted(finished, key=lambda level: level.level):
        rows[None if level.is_late else level.level].append(level)
    total = _means(finished, 1)
    return {
        "ghost_share": _ratio(total["ghost_points"], total["most_ghost_points"]),
        "fruit_share": _ratio(total["fruit_points"], total["most_fruit_points"]),
        "frames_a_level": _ratio(total["frames"], len(finished)),
        "least_frames_a_level": _ratio(total["least_frames"], len(finished)),
        "levels": [
            {"first": row[0].level, "last": row[-1].level, "count": len(row)}
            | _means(row, len(row))
            for row in rows.values()
        ],
        "finished": {"count": len(finished)} | _means(finished, len(games)),
        "unfinished": {"count": len(unfinished)} | _means(unfinished, len(games)),
    }


def _means(levels: Sequence[LevelAccount], over: int) -> Plain:
    return {name: sum(getattr(level, name) for level in levels) / over for name in FIGURES}


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
