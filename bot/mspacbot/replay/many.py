"""`replay --check` and `--play-from` on many clips."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mspacbot.agents.registry import create_agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.text import printable
from mspacbot.replay.footage import Source
from mspacbot.replay.jobs import BeforeDeath, Replay
from mspacbot.replay.listing import find_game


class Clips(NamedTuple):
    """Each job returns what --json prints, and the exit status."""

    files: Sequence[Path]
    agent: str | None
    params: Path | None
    say: Callable[[str], None]

    def check(self) -> tuple[Plain, int]:
        results, statuses = zip(*self._each(Replay.check, "Not checked"), strict=True)
        self.say(f"{statuses.count(0)} of {len(self.files)} files pass.")
        return {"files": results}, max(statuses)

    def play_from(self, start: int | BeforeDeath, seconds: float | None) -> tuple[Plain, int]:
        played = self._each(lambda game: game.play_from(start, seconds, None), "Not played")
        results, statuses = zip(*played, strict=True)
        answers = [result["survived"] for result in results if "error" not in result]
        counts = {
            "simulated": sum(result.get("simulated", False) for result in results),
            "too soon to tell": answers.count(None),
            "not played": len(results) - len(answers),
        }
        remarks = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        survived = answers.count(True)
        self.say(f"She survives {survived} of {len(results)}{remarks and f' ({remarks})'}.")
        return {"files": results, "survives": survived}, max(statuses)

    def _each(self, job: Callable[[Replay], None], failure: str) -> Iterator[tuple[Plain, int]]:
        """Each file's result and exit status. One that fails stops no other."""
        create_agent(self.agent, self.params)  # A mistake in these options is reported once.
        for file in self.files:
            self.say(printable(f"{file}:"))
            with Replay(lambda line: self.say(f"  {line}")) as game:
                try:
                    game.open(Source(find_game(file)), self.agent, self.params, seed=0)
                    job(game)
                    result = game.summary(), int(game.has_failed)
                except InputError as error:
                    self.say(printable(f"  {failure}: {error}"))
                    result = {"recording": str(file), "error": str(error)}, error.exit_status
            yield result
