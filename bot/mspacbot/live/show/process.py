"""The window's own process. It ends when the window is closed, or with the session."""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace

from mspacbot.core.arrays import Plain
from mspacbot.core.step import Step
from mspacbot.devices.sdl import open_unfocused, pygame
from mspacbot.editions.registry import EDITIONS
from mspacbot.live.advice import Advice
from mspacbot.live.show.picture import draw_message, draw_step
from mspacbot.live.show.window import TITLE, PackedStep, Tally
from mspacbot.recording.rows import decode_steps, load_rows

_STALE_SECONDS = 0.3
"""With no step for this long, the advice gives way to the latest message."""


class Inbox:
    """Keeps only the latest step, so a slow drawing skips some and never falls behind."""

    def __init__(self) -> None:
        self.latest: tuple[PackedStep, Plain] | None = None
        self._step_at = 0.0
        self._message, self._message_at = "Waiting for a game.", 0.0

    def fill(self) -> None:
        row: Plain = {}
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                news = pickle.load(sys.stdin.buffer)
                if isinstance(news, str):
                    self._message, self._message_at = news, time.monotonic()
                else:
                    row = row | load_rows(news.changes)[0]
                    self.latest, self._step_at = (news, row), time.monotonic()
                pygame.event.post(pygame.Event(pygame.USEREVENT))
        os._exit(0)

    @property
    def message(self) -> str | None:
        if time.monotonic() - self._step_at < _STALE_SECONDS:
            return None
        return self._message if self._message_at > self._step_at - _STALE_SECONDS else ""


def _unpacked(sent: PackedStep, row: Plain) -> tuple[Step, Advice, Tally]:
    [step] = decode_steps([row], [sent.picture], sent.frame, EDITIONS[sent.edition])
    step = replace(step, decision=replace(step.decision, weights=sent.weights))
    return step, sent.advice, sent.tally


def show(inbox: Inbox, layers: list[str]) -> None:
    while True:
        events = [pygame.event.wait(round(1000 * _STALE_SECONDS)), *pygame.event.get()]
        surface = pygame.display.get_surface()
        if surface is None or any(event.type == pygame.QUIT for event in events):
            return
        surface.fill("black")
        if inbox.latest:
            draw_step(surface, *_unpacked(*inbox.latest), layers)
        if (message := inbox.message) is not None:
            draw_message(surface, message)
        pygame.display.flip()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent process handles Ctrl-C.
    pygame.font.init()
    with suppress(EOFError, BrokenPipeError):
        open_unfocused(TITLE, pickle.load(sys.stdin.buffer))
        print(flush=True)
        inbox = Inbox()
        threading.Thread(target=inbox.fill, daemon=True).start()
        show(inbox, layers=sys.argv[1:])
    os._exit(0)  # A clean exit would wait for the thread that reads stdin.
