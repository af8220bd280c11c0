"""A world's sprites, as a `GameState` gives them."""

from typing import Any

from mspacbot.core.arrays import Records
from mspacbot.core.compiled import first, inner_kernel
from mspacbot.core.joystick import DIRECTIONS
from mspacbot.core.state import Ghost, GhostState, Player
from mspacbot.editions.arcade.world import ABSENT, EATEN, GHOST_NAMES_OR_NONE, state_of, to_screen
from mspacbot.editions.worlds import Worlds
from mspacbot.vision.arcade.track.matching import BLUE, WHITE, Sprites

NEVER_SEEN = 1 << 20
_FRIGHT_STATES = {BLUE: GhostState.EDIBLE, WHITE: GhostState.FLASHING}


def player_of(worlds: Worlds) -> Player:
    place = to_screen(first(worlds, "x"), first(worlds, "y"))
    return Player(*place, DIRECTIONS[first(worlds, "heading")])


def ghosts_of(
    worlds: Worlds, histories: Records, sprites: Sprites, carry_unseen: bool
) -> tuple[Ghost, ...]:
    """The world's ghosts. A hidden edible one is taken to be blue or white like a visible one."""
    fright_frames, ghosts = first(worlds, "fright_frames"), []
    seen = zip(sprites["ghost"].tolist(), sprites["state"].tolist(), strict=True)
    states = {ghost: _FRIGHT_STATES[state] for ghost, state in seen if state in _FRIGHT_STATES}
    shown = next(iter(states.values()), None)
    for index, name in enumerate(GHOST_NAMES_OR_NONE[: first(worlds, "ghosts")]):
        is_named, unseen, x, y, heading, gaze, mode, edible = _ghost(worlds, histories, index)
        if unseen and not (carry_unseen and unseen < NEVER_SEEN and mode not in (EATEN, ABSENT)):
            continue
        state = (
            states.get(index, shown) if shown and edible else state_of(mode, edible, fright_frames)
        )
        ways = DIRECTIONS[heading], unseen, None if edible else DIRECTIONS[gaze]
        ghosts.append(Ghost(name if is_named else None, *to_screen(x, y), state, *ways))
    return tuple(ghosts)


@inner_kernel
def _ghost(worlds: Worlds, histories: Records, ghost: int) -> tuple[Any, ...]:
    """One ghost's fields. This is a kernel because Python reads records slowly."""
    world, history = worlds[0], histories[0]
    return (
        history.named >> ghost & 1,
        history.unseen_frames[ghost],
        world.ghost_x[ghost],
        world.ghost_y[ghost],
        world.ghost_heading[ghost],
        world.gaze[ghost],
        world.mode[ghost],
        world.edible[ghost],
    )
