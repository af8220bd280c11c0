"""The status line, and messages, on stderr."""

import time

from rich.console import Console
from rich.live import Live
from rich.text import Text

from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.live.figures import GameFigures

_TERMINAL_SECONDS = 0.25
_LOG_SECONDS = 10.0
"""The time between status lines if stderr is a file or a pipe, where none can be rewritten."""


class Status:
    """The line is drawn only on a call, just after a move, so that it never delays one."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self.line = Live(
            console=self._console, auto_refresh=False, transient=True, redirect_stdout=False
        )
        """The status line is shown inside `with status.line`."""
        self._due = 0.0

    def say(self, message: str) -> None:
        self._console.print(Text(message), soft_wrap=True)

    def show(self, game: int, figures: GameFigures, step: Step) -> None:
        now = time.monotonic()
        if now < self._due or figures.score is None:
            return
        rate = figures.frames_per_second
        parts = {
            f"game {game}": True,
            f"score {figures.score:,}": True,
            f"level {figures.level}": figures.level is not None,
            f"lives {figures.lives}": figures.lives is not None,
            f"{rate or 0:.0f} frames/s": rate is not None,
            f"{step.decision.state or step.state.phase}": step.state.phase is not None,
        }
        if step.by_person and step.state.phase is Phase.PLAY:
            from mspacbot.live.advice import Advice  # This module must load quickly.

            advice = Advice.of(step)
            parts = {f"go {advice.way}": bool(advice.now), advice.danger: True} | parts
        text = "  ".join(part for part, is_known in parts.items() if is_known)
        if self._console.is_interactive:
            self.line.update(Text(text, no_wrap=True, overflow="ellipsis"), refresh=True)
        else:
            self.say(text)
        self._due = now + (_TERMINAL_SECONDS if self._console.is_interactive else _LOG_SECONDS)
