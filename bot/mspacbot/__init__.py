"""A bot that plays Ms. Pac-Man as a person does: pixels in, keys out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mspacbot.bot import Bot
    from mspacbot.core.agent import Agent, AgentParams
    from mspacbot.core.decision import Decision
    from mspacbot.core.errors import InputError, MspacbotError, NoGameError
    from mspacbot.core.joystick import Direction, Joystick
    from mspacbot.core.state import GameState
    from mspacbot.editions.forecast import Forecast
    from mspacbot.recording.reader import open_recording
    from mspacbot.replay.rerun import reread

__all__ = [
    "Agent",
    "AgentParams",
    "Bot",
    "Decision",
    "Direction",
    "Forecast",
    "GameState",
    "InputError",
    "Joystick",
    "MspacbotError",
    "NoGameError",
    "open_recording",
    "reread",
]

_MODULES = {
    "Agent": "mspacbot.core.agent",
    "AgentParams": "mspacbot.core.agent",
    "Bot": "mspacbot.bot",
    "Decision": "mspacbot.core.decision",
    "Direction": "mspacbot.core.joystick",
    "Forecast": "mspacbot.editions.forecast",
    "GameState": "mspacbot.core.state",
    "InputError": "mspacbot.core.errors",
    "Joystick": "mspacbot.core.joystick",
    "MspacbotError": "mspacbot.core.errors",
    "NoGameError": "mspacbot.core.errors",
    "open_recording": "mspacbot.recording.reader",
    "reread": "mspacbot.replay.rerun",
}


def __getattr__(name: str) -> Any:
    # On first use, so that `--help` and the emulator's process do not load numba.
    if name not in _MODULES:
        raise AttributeError(f"module 'mspacbot' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
