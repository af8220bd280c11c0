"""Each edition's forward model under one set of names, so that a planner is written once.

Every kernel here takes a world first, and that world's type picks the edition. All worlds have
these fields: `clock`, `outcome`, `points`; her `x`, `y` and `heading`; `pills`, `pills_left`,
`power_pills`; `ghost_x`, `ghost_y`, `ghost_heading`, `edible`, `chain`; `fruit_x`, `fruit_y` and
`fruit_points`.
"""

from collections.abc import Callable

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import by_record_type, register
from mspacbot.editions.arcade import foresight as arcade
from mspacbot.editions.arcade import world as arcade_world
from mspacbot.editions.atari import foresight as atari
from mspacbot.editions.atari import model as atari_model
from mspacbot.editions.atari import world as atari_world
from mspacbot.editions.foresight import Foresight
from mspacbot.editions.worlds import World

FORESIGHTS: dict[str, Foresight] = {"atari": atari.FORESIGHT, "arcade": arcade.FORESIGHT}

advance: Callable[[World, Ints, int], None] = by_record_type("advance")
"""One frame of the world's clock."""
ways_ahead: Callable[[World, Ints], int] = by_record_type("ways_ahead")
"""As bits: on, back, and any turn that she can reach within a tick."""
gap_to_ghost: Callable[[World, int], int] = by_record_type("gap_to_ghost")
"""In pixels. At about 4 they meet."""
is_eyes: Callable[[World, int], bool] = by_record_type("is_eyes")
is_penned: Callable[[World, int], bool] = by_record_type("is_penned")
is_leaving_pen: Callable[[World, int], bool] = by_record_type("is_leaving_pen")
intent: Callable[[World, int], int] = by_record_type("intent")
"""A number that differs between two worlds if the ghost, from one place, will move differently."""
fright_frames: Callable[[World], int] = by_record_type("fright_frames")
ghost_slowness: Callable[[World, int], float] = by_record_type("ghost_slowness")
"""The ghost's least time for a way, over hers at full speed."""
power_pill_place: Callable[[World, int], tuple[int, int]] = by_record_type("power_pill_place")
make_rival: Callable[[World], None] = by_record_type("make_rival")
"""Change the world in what is most likely to be misjudged."""

register(
    atari_world.WORLD,
    {
        advance: atari_model.advance,
        ways_ahead: atari.ways_ahead,
        gap_to_ghost: atari_model.gap_to_ghost,
        is_eyes: atari.is_eyes,
        is_penned: atari.is_penned,
        is_leaving_pen: atari.is_leaving_pen,
        intent: atari.intent,
        fright_frames: atari.fright_frames,
        ghost_slowness: atari.ghost_slowness,
        power_pill_place: atari.power_pill_place,
        make_rival: atari.make_rival,
    },
)

register(
    arcade_world.WORLD,
    {
        advance: arcade.advance_past_pause,
        ways_ahead: arcade.ways_ahead,
        gap_to_ghost: arcade.gap_to_ghost,
        is_eyes: arcade.is_eyes,
        is_penned: arcade.is_penned,
        is_leaving_pen: arcade.is_leaving_pen,
        intent: arcade.intent,
        fright_frames: arcade.fright_frames,
        ghost_slowness: arcade.ghost_slowness,
        power_pill_place: arcade.power_pill_place,
        make_rival: arcade.make_rival,
    },
)
