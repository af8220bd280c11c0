"""The bot as a teacher in Gymnasium's Ms. Pac-Man environments. Needs the `gym` extra."""

from mspacbot.core.extras import require_extra

require_extra("gym", "mspacbot.gym", "gymnasium")

from mspacbot.gym.observation import state_vector  # noqa: E402
from mspacbot.gym.teacher import Teacher  # noqa: E402

__all__ = ["Teacher", "state_vector"]
