"""`replay --check` on many clips."""

from collections.abc import Callable, Sequence
from pathlib import Path

from mspacbot.agents.registry import create_agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.text import printable
from mspacbot.replay.footage import Source
from mspacbot.replay.jobs import Replay
from mspacbot.replay.listing import find_game


def check_many(
    files: Sequence[Path], agent: str | None, params: Path | None, say: Callable[[str], None]
) -> tuple[list[Plain], int]:
    """Each file's result, and the exit status. One that cannot be checked stops no other."""
    create_agent(agent, params)  # A mistake in these is told once.
    results, statuses = [], []
    for file in files:
        say(printable(f"{file}:"))
        with Replay(lambda line: say(f"  {line}")) as game:
            try:
                game.open(Source(find_game(file)), agent, params, seed=0)
                game.check()
                results.append(game.summary())
                statuses.append(int(game.has_failed))
            except InputError as error:
                say(printable(f"  Not checked: {error}"))
                results.append({"recording": str(file), "error": str(error)})
                statuses.append(error.exit_status)
    say(f"{statuses.count(0)} of {len(files)} files pass.")
    return results, max(statuses)
