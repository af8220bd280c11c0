"""Put a world's sprites where the picture has them, and work out what that implies."""

from mspacbot.core.arrays import Ints
from mspacbot.core.bits import bit_length
from mspacbot.core.compiled import inner_kernel, int64
from mspacbot.editions.arcade.ghosts import choose_turn
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.editions.arcade.levels import FLASH_FRAMES
from mspacbot.editions.arcade.model import eat_pill, eat_pill_in_reach
from mspacbot.editions.arcade.pen import sideways
from mspacbot.editions.arcade.tiles import (
    PEN_TILE,
    TILES,
    WAYS,
    moved,
    past_middle,
    tile_ahead,
    tile_at,
)
from mspacbot.editions.arcade.world import (
    EATEN,
    ENTERING_PEN,
    EYES,
    IN_PEN,
    LEAVING_PEN,
    OUTSIDE,
    PACING_PIXELS,
    RED,
    SEATS,
    is_eyes,
    is_penned,
    pen_place,
    pixels_to_ghost,
    put_in_pen,
)
from mspacbot.editions.worlds import (
    DOWN,
    DX,
    DY,
    LEFT,
    NO_DIRECTION,
    RIGHT,
    UP,
    WAY_OF_STICK,
    World,
)
from mspacbot.vision.arcade.track.matching import (
    BLUE,
    EYES_ONLY,
    NORMAL,
    Sprite,
    ghost_off,
    offset_of,
)

NEAR_POWER_PILL_PIXELS = 20
LEAP_PIXELS = 12
"""A ghost that seems to have come further than this shows nothing of its heading."""


@inner_kernel
def repair_her(world: World, before: World, exits: Ints, her: Sprite, stick: int) -> None:
    _out_of_wall(world, exits, her)
    x, y = int64(her.x), int64(her.y)
    ways = tile_at(exits, x, y) & WAYS
    if not ways or (world.rules.slack and _is_dragged_back(world, before, her)):
        return
    has_slipped = x != world.x or y != world.y
    way, (right, down) = int64(her.way), offset_of(her, world, before.x, before.y)
    if world.rules.slack and way == world.heading ^ 2 and way != _way_gone(right, down):
        way = NO_DIRECTION  # A power pill in her mouth can make her seem to face about.
    if way == NO_DIRECTION and has_slipped:
        way = _way_gone(right, down)
        if world.heading == before.heading ^ 2:  # Only the picture tells when her key has landed.
            way = int64(before.heading) if world.rules.slack and not right | down else way
        elif _is_jitter(world, her, before.x, before.y, world.heading):
            x, y, way = int64(before.x), int64(before.y), NO_DIRECTION
    if way != NO_DIRECTION and (ways >> way & 1 or ways >> (way ^ 2) & 1):
        world.heading = way
    # She may be drawn a pixel ahead. If the turn seemed missed, its key would be released.
    wanted = WAY_OF_STICK[stick, world.heading]
    is_turning = wanted != NO_DIRECTION and (wanted ^ world.heading) & ways >> wanted & 1
    if world.rules.slack and is_turning and past_middle(x, y, world.heading) == 1:
        x, y = moved(world, x, y, world.heading, -1, 0)
    # Some programs' corners lie a little beyond a tile's middle. The model could not turn there.
    middle_x, middle_y = x // TILE * TILE + MIDDLE_X, y // TILE * TILE + MIDDLE_Y
    world.x = x if ways >> (RIGHT if x > middle_x else LEFT) & 1 else middle_x
    world.y = y if ways >> (DOWN if y > middle_y else UP) & 1 else middle_y
    eat_pill_in_reach(world)


@inner_kernel
def _is_dragged_back(world: World, before: World, her: Sprite) -> bool:
    """Whether she seems to have slipped back unasked, toward a ghost that overlaps her.

    That is a misreading. Believed, it would make the planner give her up as caught.
    """
    right, down = offset_of(her, world, before.x, before.y)
    back, is_touched = -right * DX[before.heading] - down * DY[before.heading], False
    for ghost in range(world.ghosts):
        is_touched |= pixels_to_ghost(world, ghost, world.x, world.y) < 2 * TILE
    return bool(is_touched and 0 < back < TILE and world.heading == before.heading)


@inner_kernel
def _out_of_wall(world: World, exits: Ints, sprite: Sprite) -> bool:
    """Move a sprite onto the floor, since some programs draw it aside. False if none is near."""
    for pixels in range(TILE + 1):
        for way in range(4):
            x, y = moved(world, int64(sprite.x), int64(sprite.y), way, pixels, 0)
            if tile_at(exits, x, y) & WAYS:
                sprite.x, sprite.y = x, y
                return True
    return False


@inner_kernel
def _is_jitter(world: World, sprite: Sprite, x: int, y: int, heading: int) -> bool:
    """Whether the sprite has only slipped back a little, without facing that way: no reversal."""
    right, down = offset_of(sprite, world, x, y)
    ahead = right * DX[heading] + down * DY[heading]
    aside, slack = abs(right) + abs(down) - abs(ahead), world.rules.slack
    is_back = -slack <= ahead < 0 and aside <= slack
    return bool(is_back and sprite.way != heading ^ 2)


@inner_kernel
def _way_gone(right: int, down: int) -> int:
    if abs(right) == abs(down):
        return NO_DIRECTION
    if abs(right) > abs(down):
        return RIGHT if right > 0 else LEFT
    return DOWN if down > 0 else UP


@inner_kernel
def repair_state(world: World, sprite: Sprite) -> None:
    ghost, mode = sprite.ghost, world.mode[sprite.ghost]
    if sprite.state == EYES_ONLY:
        if mode == EATEN or not is_eyes(mode):
            world.mode[ghost] = ENTERING_PEN if is_penned(mode) else EYES
    elif is_eyes(mode):
        world.mode[ghost] = LEAVING_PEN if is_penned(mode) else OUTSIDE
    is_edible = sprite.state != NORMAL and sprite.state != EYES_ONLY
    if is_edible and not world.edible[ghost]:
        _eat_missed_power_pill(world)
    elif world.edible[ghost] and not is_edible and world.rules.slack:
        has_leapt = ghost_off(sprite, world, ghost) > LEAP_PIXELS
        was_eaten = sprite.state == EYES_ONLY or has_leapt  # Some programs show no pause.
        world.chain = min(world.chain + int(was_eaten), world.ghosts)
    world.edible[ghost] = is_edible
    if is_edible and sprite.rough:  # Pale things beside it may pass for a flash.
        world.fright_frames = max(world.fright_frames, 1)
    elif sprite.state == BLUE:  # Fright ends on a white spell.
        world.fright_frames = max(world.fright_frames, FLASH_FRAMES + 1)
    elif is_edible:
        world.fright_frames = max(min(world.fright_frames, world.rules.warning_frames), 1)


@inner_kernel
def _eat_missed_power_pill(world: World) -> None:
    for index in range(bit_length(world.power_pills)):
        x, y = int64(world.power_x[index]), int64(world.power_y[index])
        is_near = abs(x - world.x) + abs(y - world.y) <= NEAR_POWER_PILL_PIXELS
        if world.power_pills >> index & 1 and is_near and not world.fright_frames:
            eat_pill(world, y // TILE, x // TILE)


@inner_kernel
def repair_place(world: World, before: World, exits: Ints, sprite: Sprite) -> None:
    ghost = int64(sprite.ghost)
    last_x, last_y = before.ghost_x[ghost], before.ghost_y[ghost]
    if _is_jitter(world, sprite, last_x, last_y, before.ghost_heading[ghost]):
        sprite.x, sprite.y = last_x, last_y
    x, y = int64(sprite.x), int64(sprite.y)
    if ghost_off(sprite, world, ghost):
        right, down = offset_of(sprite, world, last_x, last_y)
        if abs(right) + abs(down) > LEAP_PIXELS and sprite.way != NO_DIRECTION:
            right, down = int64(DX[sprite.way]), int64(DY[sprite.way])
        aside, depth = pen_place(world, x, y)
        is_at_door = abs(aside) <= 1 and 0 < depth < world.pen_depth - PACING_PIXELS
        if is_at_door or tile_at(exits, x, y) & PEN_TILE:
            sunk = right * DX[world.inward] + down * DY[world.inward]
            _put_in_pen(world, sprite, 0 if is_at_door else aside, depth, sunk)
        elif _out_of_wall(world, exits, sprite):
            _put_in_corridor(world, exits, sprite, right, down)
    # In some programs a ghost only ever looks the way that it goes.
    says_nothing = world.rules.slack and sprite.way == before.ghost_heading[ghost]
    if not is_penned(world.mode[ghost]) and sprite.way != NO_DIRECTION and not says_nothing:
        _take_gaze(world, exits, sprite)


@inner_kernel
def _put_in_pen(world: World, sprite: Sprite, aside: int, depth: int, sunk: int) -> None:
    """Put the ghost at a `pen_place`. It has come `sunk` pixels inward since the last picture."""
    ghost, inward, seat = sprite.ghost, int64(world.inward), SEATS[sprite.ghost] * world.seat_pixels
    front, back = world.pen_depth - PACING_PIXELS, world.pen_depth + PACING_PIXELS
    is_sinking = sprite.way == inward or (sprite.way == NO_DIRECTION and sunk > 0)
    is_pacing = sprite.way == NO_DIRECTION or (sprite.way ^ inward) & 1 == 0
    if sprite.state == EYES_ONLY:
        mode, way = ENTERING_PEN, inward if depth < back else sideways(world, seat - aside)
        if depth == back and aside == seat:
            depth, way = depth - 1, inward
    elif aside == seat and depth >= front and ghost != RED and is_pacing:
        is_leaving = not aside and world.mode[ghost] == LEAVING_PEN and not is_sinking
        mode = LEAVING_PEN if is_leaving else IN_PEN
        goes_in = depth < back and (is_sinking or depth == front) and not is_leaving
        way = inward if goes_in else inward ^ 2
    else:
        mode, way = LEAVING_PEN, sideways(world, -aside) if aside else inward ^ 2
    put_in_pen(world, ghost, aside, depth)
    world.mode[ghost] = mode
    world.ghost_heading[ghost] = world.gaze[ghost] = way


@inner_kernel
def _put_in_corridor(world: World, exits: Ints, sprite: Sprite, right: int, down: int) -> None:
    """Put the ghost at the sprite. It has come `right` and `down` pixels since the last picture."""
    ghost, x, y = int64(sprite.ghost), int64(sprite.x), int64(sprite.y)
    ways, expected = tile_at(exits, x, y) & WAYS, int64(world.ghost_heading[ghost])
    middle_x, middle_y = x // TILE * TILE + MIDDLE_X, y // TILE * TILE + MIDDLE_Y
    level = abs(x - middle_x) if ways >> (RIGHT if x > middle_x else LEFT) & 1 else 0
    upright = abs(y - middle_y) if ways >> (DOWN if y > middle_y else UP) & 1 else 0
    if level > upright:
        y, way = middle_y, _along(right, RIGHT, expected, int64(sprite.way))
    elif upright:
        x, way = middle_x, _along(down, DOWN, expected, int64(sprite.way))
    else:
        x, y = middle_x, middle_y
        way = _onward(ways, int64(sprite.way), _way_gone(right, down), expected)
    is_same_course = way == expected and x // TILE == world.ghost_x[ghost] // TILE
    is_same_course &= y // TILE == world.ghost_y[ghost] // TILE
    has_chosen = past_middle(world.ghost_x[ghost], world.ghost_y[ghost], expected) > 0
    beyond = past_middle(x, y, way)
    if way == expected ^ 2:
        world.must_reverse[ghost] = 0
    world.ghost_x[ghost], world.ghost_y[ghost], world.ghost_heading[ghost] = x, y, way
    world.mode[ghost] = EYES if sprite.state == EYES_ONLY else OUTSIDE
    if beyond == 0:
        world.gaze[ghost] = way
    elif not (is_same_course and has_chosen and beyond > 0):
        choose_turn(world, exits, ghost)


@inner_kernel
def _along(pixels: int, forward: int, expected: int, gaze: int) -> int:
    """The heading of a ghost that has come so many pixels along a corridor."""
    if pixels:
        return forward if pixels > 0 else forward ^ 2
    if expected & 1 == forward & 1:
        return expected
    return gaze if gaze != NO_DIRECTION and gaze & 1 == forward & 1 else forward


@inner_kernel
def _onward(ways: int, gaze: int, came: int, expected: int) -> int:
    """The heading of a ghost on a tile's exact middle."""
    for way in (gaze, came, expected, int64(UP), int64(LEFT), int64(DOWN), int64(RIGHT)):
        if way != NO_DIRECTION and ways >> way & 1 and (way == gaze or way != came ^ 2):
            return way
    return came ^ 2


@inner_kernel
def _take_gaze(world: World, exits: Ints, sprite: Sprite) -> None:
    """Take the ghost's next turn from its eyes, since the model may have guessed it wrong."""
    ghost, way = sprite.ghost, sprite.way
    heading, x, y = world.ghost_heading[ghost], world.ghost_x[ghost], world.ghost_y[ghost]
    beyond = past_middle(x, y, heading)
    column, row = tile_ahead(world, x, y, heading, beyond > 0)
    if exits[TILES, row, column] >> way & 1:
        if beyond == 0:
            world.ghost_heading[ghost] = world.gaze[ghost] = way
        elif way != heading ^ 2:
            world.gaze[ghost] = way
