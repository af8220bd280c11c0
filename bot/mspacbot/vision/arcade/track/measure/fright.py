"""How long a fright lasts, and how long before its end the ghosts begin to flash."""

from mspacbot.core.bits import bit_length
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.levels import FLASHING_FRAMES
from mspacbot.editions.arcade.world import OUTSIDE
from mspacbot.editions.worlds import World
from mspacbot.vision.arcade.track.matching import BLUE, NO_GHOST, NORMAL, WHITE, Sprites, ghost_off
from mspacbot.vision.arcade.track.measure.tallies import MOST_FRAMES, UNKNOWN, Measures

SAME_GHOST_PIXELS = 6
NEAR_PIXELS = 24
"""A power pill that vanishes further from her than this was misread, not eaten."""
NO_FRIGHT_FRAMES = 45
"""With no blue ghost this long after a power pill, the level has no fright."""


@inner_kernel
def watch_fright(
    measures: Measures, before: World, after: World, sprites: Sprites, frames: int
) -> None:
    if after.power_pills & ~measures.power_pills:  # A power pill is back, so she had not eaten it.
        measures.fright_age = UNKNOWN
        measures.fright_frames = measures.fright_frames or UNKNOWN
    if _has_eaten_power_pill(measures, after):
        # The last flashes of a fright that is still running would pass for this one's first.
        is_flashing = UNKNOWN not in (measures.fright_age, measures.age_at_warning)
        measures.fright_age = UNKNOWN if is_flashing and before.fright_frames else 0
        measures.age_at_warning, measures.has_seen_blue = UNKNOWN, False
    if measures.fright_age == UNKNOWN:
        return
    age = measures.fright_age + (0 if after.pause_frames else frames)
    states, has_recovered = 0, False
    for index in range(len(sprites)):
        sprite, ghost = sprites[index], sprites[index].ghost
        if ghost == NO_GHOST:
            continue
        states |= 1 << (BLUE if sprite.state == WHITE and sprite.rough else sprite.state)
        if sprite.state == NORMAL and before.edible[ghost] and before.mode[ghost] == OUTSIDE:
            has_recovered |= ghost_off(sprite, before, ghost) <= SAME_GHOST_PIXELS
    measures.fright_age = age if age < MOST_FRAMES else UNKNOWN
    if states & (1 << BLUE | 1 << WHITE):
        _watch_flashing(measures, after, states >> WHITE & 1 > 0)
    elif has_recovered and measures.has_seen_blue:
        warning = 0 if measures.age_at_warning == UNKNOWN else age - measures.age_at_warning
        # A fright that flashes from its start shows only that the warning is at least as long.
        is_whole = measures.age_at_warning == UNKNOWN or measures.age_at_warning > 2
        if is_whole or warning > after.rules.warning_frames:
            measures.warning_frames = min(max(warning, 0), MOST_FRAMES)
        measures.fright_frames, measures.fright_age = min(age, MOST_FRAMES), UNKNOWN
    elif age > NO_FRIGHT_FRAMES and not measures.has_seen_blue and states >> NORMAL & 1:
        measures.fright_frames, measures.fright_age = 0, UNKNOWN
    elif measures.has_seen_blue and not before.fright_frames:
        # She ate them all, so no end was seen. A later misread blue must not lengthen the fright.
        measures.fright_age = UNKNOWN


@inner_kernel
def _has_eaten_power_pill(measures: Measures, world: World) -> bool:
    gone, measures.power_pills = measures.power_pills & ~world.power_pills, world.power_pills
    for index in range(bit_length(gone)):
        off = abs(world.power_x[index] - world.x) + abs(world.power_y[index] - world.y)
        if gone >> index & 1 and off <= NEAR_PIXELS:
            return True
    return False


@inner_kernel
def _watch_flashing(measures: Measures, world: World, is_white: bool) -> None:
    """Estimate the fright's length as it runs, since she may eat every ghost before it ends."""
    age, rules = measures.fright_age, world.rules
    measures.has_seen_blue, frames = True, max(rules.fright_frames, age)
    if rules.slack and measures.age_at_warning == UNKNOWN:
        is_measured = measures.warning_frames != UNKNOWN
        if is_white:
            frames = min(frames, age + (rules.warning_frames if is_measured else FLASHING_FRAMES))
        if is_white or is_measured:
            frames = max(frames, age + rules.warning_frames)
            world.fright_frames = max(min(frames - age, rules.warning_frames), world.fright_frames)
    if is_white and measures.age_at_warning == UNKNOWN:
        measures.age_at_warning = age
    measures.fright_frames = min(frames, MOST_FRAMES)
