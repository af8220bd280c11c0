"""What the paper leaves open. Every value here is ours, tried on seeds from 1000 up."""

from pydantic import Field

from mspacbot.core.agent import AgentParams


class ClassicParams(AgentParams):
    depth: int = Field(8, ge=2, le=40, description="The search's maximum depth, in links.")
    near_edible_ghost: float = Field(
        16, ge=0, le=60, description="An edible ghost this many links away is near."
    )
    near_power_pill: float = Field(
        6, ge=0, le=60, description="A power pill this many links away is near."
    )
    near_ghost: float = Field(
        10, ge=0, le=60, description="A dangerous ghost this many links away is near."
    )
    slack: float = Field(
        2, ge=0, le=10, description="Links by which a state's condition eases while it is active."
    )
    ghost_margin: float = Field(
        1, ge=0.1, le=6, description="Links ahead of a ghost over which its weight fades out."
    )
    pen_links: float = Field(
        7, ge=0, le=40, description="A ghost in the pen counts as this many links from its door."
    )
    lead_frames: int = Field(
        1, ge=0, le=8, description="Frames that she is taken to be ahead of the picture, lag aside."
    )
