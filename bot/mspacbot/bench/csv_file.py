"""A benchmark's games as a CSV file."""

import csv
import json
from pathlib import Path

from mspacbot.bench.table import sides_of
from mspacbot.core.arrays import Plain
from mspacbot.core.text import printable
from mspacbot.devices.output import new_file

_GAME_FIELDS = ("seed", "score", "level", "frames", "is_over", "ending")
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(summary: Plain, path: Path, force: bool) -> None:
    rows = [
        {name: game[name] for name in _GAME_FIELDS}
        | {"agent": side["label"], "simulated": summary["simulated"]}
        | summary["protocol"]
        | {f"{name.replace('-', '_')}_version": v for name, v in summary["versions"].items()}
        | {"params": json.dumps(side["params"]), "recording": game["recording"]}
        for side in sides_of(summary)
        for game in side["games"]
    ]
    with new_file(path, force) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows({name: _cell(value) for name, value in row.items()} for row in rows)


def _cell(value: object) -> object:
    """An agent's name may look like a formula. After an apostrophe, a spreadsheet runs none."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(_FORMULA_STARTS) + printable(value)
