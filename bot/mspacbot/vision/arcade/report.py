"""A world's sprites, as a `GameState` gives them."""

from mspacbot.core.joystick import DIRECTIONS
from mspacbot.core.state import Ghost, GhostState, Player
from mspacbot.editions.arcade.world import EATEN, GHOST_NAMES, look_of, to_screen
from mspacbot.editions.worlds import World
from mspacbot.vision.arcade.matching import BLUE, WHITE, Sprites
from mspacbot.vision.arcade.timing import History

NEVER_SEEN = 1 << 20
_FRIGHT_LOOKS = {BLUE: GhostState.EDIBLE, WHITE: GhostState.FLASHING}


def player_of(world: World) -> Player:
    return Player(*to_screen(world["x"], world["y"]), DIRECTIONS[world["heading"]])


def ghosts_of(
    world: World, history: History, sprites: Sprites, carry_unseen: bool
) -> tuple[Ghost, ...]:
    """An edible ghost that is hidden is taken to look like one that is seen."""
    fright_frames = int(world["fright_frames"])
    seen = zip(sprites["ghost"].tolist(), sprites["look"].tolist(), strict=True)
    looks = {ghost: _FRIGHT_LOOKS[look] for ghost, look in seen if look in _FRIGHT_LOOKS}
    shown = next(iter(looks.values()), None)
    named = int(history["named"])
    names = [name if named >> index & 1 else None for index, name in enumerate(GHOST_NAMES)]
    fields = ("ghost_x", "ghost_y", "ghost_heading", "gaze", "mode", "edible")
    return tuple(
        Ghost(
            name,
            *to_screen(x, y),
            looks.get(index, shown) if shown and edible else look_of(mode, edible, fright_frames),
            DIRECTIONS[heading],
            unseen,
            None if edible else DIRECTIONS[gaze],
        )
        for index, name, unseen, x, y, heading, gaze, mode, edible in zip(
            range(len(names)),
            names,
            history["unseen_frames"].tolist(),
            *(world[field].tolist() for field in fields),
            strict=True,
        )
        if not unseen or (carry_unseen and unseen < NEVER_SEEN and mode != EATEN)
    )
