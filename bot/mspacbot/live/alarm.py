"""The one sound of `play --sound`, which lets a person keep their eyes on the game."""

import math
from collections.abc import Callable

import numpy as np

from mspacbot.core.step import Step
from mspacbot.devices.sdl import pygame
from mspacbot.live.advice import URGENT_SECONDS, caught_in

_RATE, _HERTZ, _SECONDS, _LOUDNESS = 22_050, 1760, 0.12, 0.4
"""The beep's sample rate, pitch, length and volume. The pitch is above the game's own sounds."""
_COOLDOWN_SECONDS = 1.0
"""A danger that returns within this time does not beep again."""
_BUFFER_SAMPLES = 512


class Alarm:
    """Beeps once when a game that a person plays becomes dangerous."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._danger_at = -math.inf
        self._beep: pygame.mixer.Sound | None = None
        try:
            pygame.mixer.init(_RATE, -16, 1, _BUFFER_SAMPLES, allowedchanges=0)
        except pygame.error as error:
            say(f"No sound can be played ({error}). The game goes on without it.")
            return
        times = np.arange(_RATE * _SECONDS) / _RATE
        wave = np.sin(2 * np.pi * _HERTZ * times) * np.hanning(len(times))
        self._beep = pygame.mixer.Sound(
            buffer=(wave * _LOUDNESS * 2**15).astype(np.int16).tobytes()
        )

    def watch(self, step: Step | str) -> None:
        if self._beep is None or isinstance(step, str) or not step.by_person:
            return
        if (seconds := caught_in(step.state)) is not None and seconds < URGENT_SECONDS:
            if step.state.time - self._danger_at > _COOLDOWN_SECONDS:
                self._beep.play()
            self._danger_at = step.state.time
