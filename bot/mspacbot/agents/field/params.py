"""The parameters of `field`, tried on seeds from 1000 up. The paper's values are for football."""

from pydantic import Field

from mspacbot.agents.reachability import ReachabilityParams


class FieldParams(ReachabilityParams):
    power_mass: float = Field(
        30, ge=0, le=100, description="A power pill's mass, in pills, when ghosts crowd her."
    )
    power_price: float = Field(
        10, ge=0, le=100, description="The cost, in pills, of a power pill with no crowd of ghosts."
    )
    crowd_links: float = Field(
        7, ge=0, le=30, description="Two ghosts within this many links of her are a crowd."
    )
    prey_mass: float = Field(60, ge=0, le=200, description="An edible ghost's mass, in pills.")
    fruit_mass: float = Field(30, ge=0, le=200, description="A fruit's mass, in pills.")
    ghost_mass: float = Field(
        3, ge=0, le=50, description="How hard a dangerous ghost repels, in pills."
    )
    falloff: float = Field(
        1.5, ge=0.5, le=3, description="A pull is divided by the distance to this power."
    )
    travel_cost: float = Field(
        0.05, ge=0, le=1, description="What a cell's weight loses for each link from her."
    )
    sector_weight: float = Field(
        0.3, ge=0, le=3, description="What a cell's weight loses for each ghost in its sector."
    )
    ring_links: float = Field(
        4, ge=1, le=12, description="The width, in links, of each of the three rings round her."
    )
    sector_spill: float = Field(
        0.3, ge=0, le=0.5, description="The share of a sector's ghosts counted in each inner one."
    )
    breadth: float = Field(
        0.1, ge=0, le=1, description="How much a region's mean cell counts, against its best cell."
    )
    chain_links: float = Field(10, ge=2, le=24, description="A chain's length in links.")
    discount: float = Field(
        0.85, ge=0.5, le=1, description="Food's worth is multiplied by this for each link's wait."
    )
    end_weight: float = Field(
        0.1, ge=0, le=2, description="How much the pull at a chain's last cell counts."
    )
    near_target_pull: float = Field(
        0.3, ge=0, le=2, description="The worth of each link toward a target that is near her."
    )
    far_target_pull: float = Field(
        0.2, ge=0, le=2, description="What each link toward a target 30 links off is worth."
    )
    trap_cost: float = Field(
        30, ge=0, le=200, description="The cost of each link by which ghosts cut a chain short."
    )
    turn_back_cost: float = Field(
        1, ge=0, le=5, description="The cost of a chain that begins by turning back."
    )
