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

_MODULES = {
    "Agent": "core.agent",
    "AgentParams": "core.agent",
    "Bot": "bot",
    "Decision": "core.decision",
    "Direction": "core.joystick",
    "Forecast": "editions.forecast",
    "GameState": "core.state",
    "InputError": "core.errors",
    "Joystick": "core.joystick",
    "MspacbotError": "core.errors",
    "NoGameError": "core.errors",
    "open_recording": "recording.reader",
    "reread": "replay.rerun",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    # Each name is imported on first use, so that `--help` and the emulator do not load numba.
    if name not in _MODULES:
        raise AttributeError(f"module 'mspacbot' has no attribute {name!r}")
    return getattr(import_module(f"mspacbot.{_MODULES[name]}"), name)
