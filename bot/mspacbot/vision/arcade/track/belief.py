"""One step of belief: run the model up to the picture, then mend what the picture shows amiss."""

from mspacbot.core.arrays import Ints, Records
from mspacbot.core.bits import bit_length
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.lattice import FIRST_Y, TILE, TUNNEL_TILES
from mspacbot.editions.arcade.model import eat_ghost
from mspacbot.editions.arcade.world import (
    EATEN,
    EYES,
    OUTSIDE,
    change_pill,
    is_eyes,
    pixels_to_ghost,
)
from mspacbot.editions.worlds import GHOSTS, PLAYING, World, Worlds
from mspacbot.vision.arcade.track.matching import (
    EYES_ONLY,
    HER,
    NO_GHOST,
    NORMAL,
    Sprite,
    Sprites,
    admit_ghosts,
    dismiss_ghost,
    ghost_off,
    ghosts_named,
    name_ghosts,
    pixels_off,
)
from mspacbot.vision.arcade.track.measure.fright import watch_fright
from mspacbot.vision.arcade.track.measure.tallies import MOST_OWED_FRAMES
from mspacbot.vision.arcade.track.measure.watch import watch_misses, watch_motion
from mspacbot.vision.arcade.track.repair import LEAP_PIXELS, repair_her, repair_place, repair_state
from mspacbot.vision.arcade.track.timing import (
    History,
    count_frames,
    measure_lag,
    run_at_lag,
    time_reversal,
)
from mspacbot.vision.lag import remember_stick
from mspacbot.vision.tracker import MOST_ELAPSED_FRAMES

SURPRISE_PIXELS = 8
COVERED_PIXELS = 2
STACK_PIXELS = 20
"""An edible ghost that is not seen is taken to be under another within this distance."""
MINGLE_PIXELS = 3
DOUBTING_FRAMES = 10
"""For this long after a ghost was last seen, the model outweighs an unlikely reading of it."""
FORGOTTEN_FRAMES, EXPOSED_FRAMES = 300, 20
"""A ghost is dropped, as a misreading or as gone from the game, once it is unseen for
`FORGOTTEN_FRAMES`, or for `EXPOSED_FRAMES` with nothing to hide it."""


@inner_kernel
def follow(
    worlds: Worlds,
    exits: Ints,
    histories: Records,
    tallies: Records,
    known_rules: Records,
    sprites: Sprites,
    stick: int,
    by_clock: float,
    shows_points: bool,
) -> int:
    """Update the belief, `worlds[0]`, and return the frames played. `worlds[1]` is scratch."""
    world, history, measures = worlds[0], histories[0], tallies[0]
    admit_ghosts(world, exits, sprites)
    shows_her = len(sprites) > 0 and sprites[len(sprites) - 1].state == HER
    world.outcome = PLAYING  # Only the picture says that she is caught.
    measures.still_seconds += by_clock / world.rules.frames_per_second
    due = max(by_clock + measures.owed_frames, 0.0)
    if shows_her:  # Under the known rules she is back on a pause's last frame.
        world.pause_frames = min(world.pause_frames, 0 if world.rules.slack else 1)
    elif world.pause_frames and (shows_points or _is_in_view(world, world.x, world.y)):
        world.pause_frames = max(world.pause_frames, round(due) + 1)
    frames = count_frames(worlds, exits, history, sprites, stick, min(due, MOST_ELAPSED_FRAMES))
    # A slow program shows each tick for several frames, and then moves for all of them.
    is_between_ticks = world.rules.slack and abs(due - frames) < MOST_OWED_FRAMES
    measures.owed_frames = due - frames if is_between_ticks else 0.0
    remember_stick(history.sticks, stick, frames)
    run_at_lag(worlds, exits, history, frames, measure_lag(worlds, exits, history, sprites, frames))
    after = worlds[1]
    # With no ghosts to go by, or in a cleared maze, a standstill passes for play.
    played = frames if world.pills_left else 0
    if played and len(sprites) > 1:
        watch_misses(measures, world, after, sprites)
    if after.pause_frames and shows_her:
        _undo_eaten_ghost(after, world)
    elif shows_points and not after.pause_frames:
        _eat_nearest_ghost(after)
    mend(after, world, exits, history, sprites, max(frames, 1))
    if after.chewing and not after.rules.slack:
        _undo_eaten_power_pill(after, world, sprites, frames)
    if not shows_her and _is_under_a_deadly_ghost(world):
        after.x, after.y = world.x, world.y
    time_reversal(history, world, after, frames)
    watch_motion(measures, known_rules[measures.level], history, world, after, exits, sprites)
    watch_fright(measures, world, after, sprites, played)
    history.is_still = _is_still(after, world)
    worlds[0] = after
    return frames


@inner_kernel
def mend(
    world: World, before: World, exits: Ints, history: History, sprites: Sprites, frames: int
) -> None:
    coloured = ghosts_named(sprites)
    seen, history.surprise = name_ghosts(world, sprites), 0
    for index in range(len(sprites) - 1, -1, -1):
        sprite, ghost = sprites[index], sprites[index].ghost
        if sprite.state == HER:
            history.surprise |= pixels_off(sprite, world, world.x, world.y) > SURPRISE_PIXELS
            repair_her(world, before, exits, sprite, history.sticks[history.lag])
        elif ghost != NO_GHOST and _is_unlikely(sprite, world, history, coloured):
            seen, sprite.ghost = seen & ~(1 << ghost), NO_GHOST
        elif ghost != NO_GHOST:
            off = ghost_off(sprite, world, ghost)
            history.surprise |= off > SURPRISE_PIXELS
            history.named &= ~(int(off > SURPRISE_PIXELS) << ghost)
            repair_state(world, sprite)
            repair_place(world, before, exits, sprite)
    for ghost in range(world.ghosts):
        world.must_reverse[ghost] &= not world.rules.slack  # With slack, only pictures tell.
        if seen >> ghost & 1:
            history.unseen_frames[ghost] = history.exposed_frames[ghost] = 0
        else:
            _miss_ghost(world, history, sprites, ghost, seen, frames)
    history.named = history.named & ~_mingled(world) | coloured


@inner_kernel
def _miss_ghost(
    world: World, history: History, sprites: Sprites, ghost: int, seen: int, frames: int
) -> None:
    is_in_view = _is_in_view(world, world.ghost_x[ghost], world.ghost_y[ghost])
    if is_in_view:
        _keep_under_another(world, ghost, seen)
    is_exposed = seen > 0 and is_in_view and not _may_be_hidden(world, ghost, sprites)
    history.exposed_frames[ghost] = is_exposed * (history.exposed_frames[ghost] + frames)
    history.unseen_frames[ghost] += frames
    is_gone = history.exposed_frames[ghost] > EXPOSED_FRAMES
    # Where the rules are known, ghosts may go exactly together for a long time.
    may_be_false = seen > 0 and (world.rules.slack > 0 or ghost >= GHOSTS)
    if is_gone and world.edible[ghost] and world.chain and world.mode[ghost] == OUTSIDE:
        world.edible[ghost], world.mode[ghost] = 0, EYES  # She has eaten two at once.
    elif is_gone or (may_be_false and history.unseen_frames[ghost] > FORGOTTEN_FRAMES):
        dismiss_ghost(world, ghost)


@inner_kernel
def _is_unlikely(sprite: Sprite, world: World, history: History, coloured: int) -> bool:
    """Whether to ignore a sprite that was read in a heap. It is ignored if it would make a ghost
    just seen leap, or change to or from eyes; or if it would draw a ghost out from under another,
    where the known rules have it."""
    ghost = sprite.ghost
    if not sprite.rough or coloured >> ghost & 1:
        return False
    is_change = is_eyes(world.mode[ghost]) != (sprite.state == EYES_ONLY)
    is_change |= ghost_off(sprite, world, ghost) > LEAP_PIXELS
    is_refuted = is_change and history.unseen_frames[ghost] < DOUBTING_FRAMES
    if sprite.state in (NORMAL, EYES_ONLY) and not world.rules.slack:
        for other in range(world.ghosts):
            is_refuted |= coloured >> other & 1 > 0 and _apart(world, ghost, other) <= MINGLE_PIXELS
    return bool(is_refuted)


@inner_kernel
def _apart(world: World, ghost: int, other: int) -> int:
    return pixels_to_ghost(world, ghost, world.ghost_x[other], world.ghost_y[other])


@inner_kernel
def _is_in_view(world: World, x: int, y: int) -> bool:
    edge = (TUNNEL_TILES + 1) * TILE
    return bool(edge < x < world.width - edge and edge < y - FIRST_Y < world.height - edge)


@inner_kernel
def _may_be_hidden(world: World, ghost: int, sprites: Sprites) -> bool:
    is_hidden = is_eyes(world.mode[ghost]) or world.pause_frames > 0
    for index in range(len(sprites)):
        is_hidden |= ghost_off(sprites[index], world, ghost) < TILE
    return bool(is_hidden)


@inner_kernel
def _mingled(world: World) -> int:
    """A bit for each edible ghost that moves along with another, so that the two may be swapped."""
    mingled = 0
    for one in range(world.ghosts):
        for other in range(one):
            are_out = world.mode[one] == world.mode[other] == OUTSIDE
            is_pair = are_out and world.edible[one] and world.edible[other]
            if is_pair and _apart(world, one, other) <= MINGLE_PIXELS:
                goes_along = world.ghost_heading[one] != world.ghost_heading[other] ^ 2
                mingled |= goes_along * (1 << one | 1 << other)
    return mingled


@inner_kernel
def _is_still(world: World, before: World) -> bool:
    is_still = world.x == before.x and world.y == before.y
    for ghost in range(world.ghosts):
        is_still &= world.ghost_x[ghost] == before.ghost_x[ghost]
        is_still &= world.ghost_y[ghost] == before.ghost_y[ghost]
    return bool(is_still)


@inner_kernel
def _is_under_a_deadly_ghost(world: World) -> bool:
    """Whether a deadly ghost covers her. She is then caught, and stays there though unseen."""
    for ghost in range(world.ghosts):
        off = pixels_to_ghost(world, ghost, world.x, world.y)
        if off <= COVERED_PIXELS and world.mode[ghost] == OUTSIDE and not world.edible[ghost]:
            return True
    return False


@inner_kernel
def _undo_eaten_ghost(world: World, before: World) -> None:
    """Take back a ghost that the model had her eat a little early."""
    world.pause_frames, world.chain = 0, before.chain
    for ghost in range(world.ghosts):
        if world.mode[ghost] == EATEN and before.edible[ghost]:
            world.mode[ghost], world.edible[ghost] = OUTSIDE, 1


@inner_kernel
def _undo_eaten_power_pill(world: World, before: World, sprites: Sprites, frames: int) -> None:
    """Take back a power pill that the model has her chewing, if no ghost has turned blue. On a
    level with no fright, the only sign is that the picture has her short of it."""
    is_fright = world.rules.fright_frames > 0
    is_refuted = False
    for index in range(len(sprites)):
        is_refuted |= is_fright and sprites[index].state == NORMAL and not sprites[index].rough
    for slot in range(bit_length(before.power_pills)):
        x, y = world.power_x[slot], world.power_y[slot]
        is_short = not is_fright and x ^ world.x | y ^ world.y >= TILE
        if (before.power_pills & ~world.power_pills) >> slot & 1 and (is_refuted or is_short):
            change_pill(world, y // TILE, x // TILE, 1)
            world.power_pills, world.chain, world.chewing = before.power_pills, before.chain, 0
            world.fright_frames = max(before.fright_frames - frames, 0)
            for ghost in range(world.ghosts):
                world.edible[ghost] = before.edible[ghost]
                world.must_reverse[ghost] = before.must_reverse[ghost]


@inner_kernel
def _eat_nearest_ghost(world: World) -> None:
    nearest, least = NO_GHOST, 1 << 20
    for ghost in range(world.ghosts):
        off = pixels_to_ghost(world, ghost, world.x, world.y)
        if world.edible[ghost] and off < least:
            nearest, least = ghost, off
    if least < STACK_PIXELS:
        eat_ghost(world, nearest)
    else:
        world.pause_frames = 1


@inner_kernel
def _keep_under_another(world: World, ghost: int, seen: int) -> None:
    """Keep an unseen ghost under a seen one, which the model may leave at an unforeseen turn."""
    cover, least = NO_GHOST, STACK_PIXELS if world.edible[ghost] else TILE
    for other in range(world.ghosts):
        off = _apart(world, ghost, other)
        if seen >> other & 1 and world.edible[other] == world.edible[ghost] and off < least:
            cover, least = other, off
    if (
        cover != NO_GHOST
        and least > MINGLE_PIXELS
        and world.mode[ghost] == world.mode[cover] == OUTSIDE
    ):
        world.ghost_x[ghost], world.ghost_y[ghost] = world.ghost_x[cover], world.ghost_y[cover]
        world.ghost_heading[ghost] = world.ghost_heading[cover]
        world.gaze[ghost] = world.gaze[cover]
