"""The arcade game for Gymnasium, and the bot as a teacher. Needs the `gym` extra."""

from mspacbot.core.extras import require_extra

require_extra("gym", "mspacbot.gym", "gymnasium")

import gymnasium  # noqa: E402

from mspacbot.gym.arcade import ARCADE_ID  # noqa: E402
from mspacbot.gym.observation import state_vector  # noqa: E402
from mspacbot.gym.teacher import Teacher  # noqa: E402

__all__ = ["Teacher", "state_vector"]

gymnasium.register(ARCADE_ID, "mspacbot.gym.arcade:ArcadeEnv")
