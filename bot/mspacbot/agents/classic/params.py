"""The parameters of `classic`, tuned on seeds from 1000 up. `paper.toml` holds the untuned set."""

from pydantic import Field

from mspacbot.agents.situation import WayParams


class ClassicParams(WayParams):
    depth: int = Field(7, ge=2, le=40, description="The search's maximum depth, in links.")
    near_edible_ghost: float = Field(
        25, ge=0, le=60, description="She chases an edible ghost within this many links."
    )
    near_power_pill: float = Field(
        15.5, ge=0, le=60, description="She may go for a power pill within this many links."
    )
    near_ghost: float = Field(
        10, ge=0, le=60, description="A dangerous ghost within this many links counts as near."
    )
    slack: float = Field(
        2.56,
        ge=0,
        le=10,
        description="The present state's limits are this many links wider, against dithering.",
    )
    ghost_margin: float = Field(
        1.4,
        ge=0.1,
        le=6,
        description="A ghost's weight fades out this many links ahead of it.",
    )
    pen_links: float = Field(
        12, ge=0, le=40, description="A ghost in the pen counts as this many links from its door."
    )
    pill_weight: float = Field(1, ge=0.1, le=10, description="The cost of entering a pill's node.")
    empty_weight: float = Field(
        10, ge=1, le=100, description="The cost of an empty node, when she favors pills."
    )
    power_pill_weight: float = Field(
        100, ge=1, le=1000, description="The cost of a power pill, when she avoids them."
    )
    ghost_weight: float = Field(
        1000, ge=10, le=5000, description="The cost of a node that a ghost can reach at once."
    )
    ghosts_for_power_pill: int = Field(
        3, ge=1, le=4, description="She goes for a power pill when this many ghosts are near."
    )
    fruit_links: float = Field(
        37.1,
        ge=0,
        le=100,
        description="She goes this many links out of her way for each 1,000 points of fruit.",
    )
    turn_back_links: float = Field(
        10, ge=0, le=20, description="A ghost is taken to lose this many links by turning back."
    )
    ghost_speed: float = Field(0.9, ge=0.5, le=1.5, description="A ghost's speed relative to hers.")
    junction_share: float = Field(
        0.55, ge=0.1, le=1, description="The share of a ghost's weight that gets past a junction."
    )
    fade_by_time: bool = Field(
        True, description="A ghost's weight fades with the time to a node, not with the steps."
    )
    fright_margin: float = Field(
        1, ge=0, le=6, description="Fright is taken to end this many links early."
    )
    resolve: float = Field(
        0.064, ge=0, le=1, description="A path that begins by turning back costs this share more."
    )
    ambush_links: float = Field(
        4,
        ge=0,
        le=20,
        description="She waits by a power pill until a ghost is within this many links. 0: never.",
    )
