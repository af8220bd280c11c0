"""Each edition's forward model under one set of names, so that a planner is written once.

Every kernel here takes a world first, and that world's type picks the edition. All worlds have
these fields: `clock`, `outcome`, `points`; her `x`, `y` and `heading`; `pills`, `pills_left`,
`power_pills`; `ghost_x`, `ghost_y`, `ghost_heading`, `edible`, `chain`; `fruit_x`, `fruit_y` and
`fruit_points`.
"""

from mspacbot.core.compiled import Function, by_record_type
from mspacbot.editions.arcade import foresight as arcade
from mspacbot.editions.arcade import world as arcade_world
from mspacbot.editions.atari import foresight as atari
from mspacbot.editions.atari import model as atari_model
from mspacbot.editions.atari import world as atari_world
from mspacbot.editions.foresight import Foresight

FORESIGHTS: dict[str, Foresight] = {"atari": atari.FORESIGHT, "arcade": arcade.FORESIGHT}


def _either(on_atari: Function, on_arcade: Function) -> Function:
    return by_record_type({atari_world.WORLD: on_atari, arcade_world.WORLD: on_arcade})


advance = _either(atari_model.advance, arcade.advance_past_pause)
"""One frame of the world's clock."""
ways_ahead = _either(atari.ways_ahead, arcade.ways_ahead)
"""As bits: on, back, and any turn that she can reach within a tick."""
gap_to_ghost = _either(atari_model.gap_to_ghost, arcade.gap_to_ghost)
"""In pixels. At about 4 they meet."""
is_eyes = _either(atari.is_eyes, arcade.is_eyes)
is_penned = _either(atari.is_penned, arcade.is_penned)
is_leaving_pen = _either(atari.is_leaving_pen, arcade.is_leaving_pen)
intent = _either(atari.intent, arcade.intent)
"""A number that differs between two worlds if the ghost, from one place, will move differently."""
fright_frames = _either(atari.fright_frames, arcade.fright_frames)
ghost_slowness = _either(atari.ghost_slowness, arcade.ghost_slowness)
"""The ghost's least time for a way, over hers at full speed."""
power_pill_place = _either(atari.power_pill_place, arcade.power_pill_place)
make_rival = _either(atari.make_rival, arcade.make_rival)
"""Change the world in what is most likely to be misjudged."""
