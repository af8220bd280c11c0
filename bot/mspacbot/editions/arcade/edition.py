"""The arcade game's size and speed."""

from mspacbot.core.edition import Edition
from mspacbot.editions.arcade.lattice import grid_for
from mspacbot.editions.arcade.palette import PALETTE, Colour
from mspacbot.editions.scoring import FRUIT_POINTS

ARCADE = Edition(
    name="arcade",
    width=224,
    height=288,
    frames_per_second=60.0,
    palette=PALETTE,
    named_colours=Colour,
    frames_per_link=7.3,  # 8 pixels at 1 to 1.25 a frame, and a frame for a pill.
    fruit_points=FRUIT_POINTS,
    grid=grid_for(None, has_upright_tunnels=False),
)
