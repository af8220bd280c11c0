"""Leave out what a pooled picture may have wrong.

Pooling two frames mixes the colours of sprites that overlap, and keeps for a frame a state that has
changed or a pill that has been eaten. Sprites that stand clear are read as well as ever.
"""

from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari.lattice import COLUMN_X, COLUMNS, ROW_Y, ROWS
from mspacbot.editions.atari.model import CATCH_PIXELS, POWER_PILL_X, POWER_PILL_Y, gap_to_ghost
from mspacbot.editions.atari.world import CHASE, EYES
from mspacbot.editions.worlds import GHOSTS, PLAYING, World
from mspacbot.vision.atari.read.sighting import UNKNOWN, Sighting, keep_ghost
from mspacbot.vision.atari.track import evidence
from mspacbot.vision.atari.track.evidence import overlap, state_of
from mspacbot.vision.atari.track.notes import Notes
from mspacbot.vision.atari.track.timing import Trial, predict_world

SLACK_PIXELS = 3
DISBELIEF_FRAMES = 4
"""For this long after a ghost was drawn, the model overrules a sighting of it in a crowd."""


@inner_kernel
def drop_doubtful(trial: Trial, frames: int) -> None:
    """Drop the ghosts and pills that pooling may have made up. About `frames` have passed."""
    notes, seen = trial.notes, trial.seen
    before = predict_world(trial, max(frames - 1, 0))
    old_states = state_of(before, 0), state_of(before, 1), state_of(before, 2), state_of(before, 3)
    expected = predict_world(trial, frames)
    evidence.identify(expected, notes, seen)
    kept = 0
    for entry in range(seen.ghosts):
        ghost, state = seen.ghost_match[entry], seen.ghost_state[entry]
        is_odd = state != state_of(expected, ghost)
        is_doubtful = is_odd and state == old_states[ghost]
        x, y = seen.ghost_x[entry], seen.ghost_y[entry]
        if notes.last_x[ghost] and _is_crowded(expected, ghost, x, y):
            seen.ghost_slack[entry] = SLACK_PIXELS
            is_odd |= evidence.ghost_distance(expected, ghost, seen, entry) > 0
            is_model_sure = notes.unseen[ghost] < DISBELIEF_FRAMES or evidence.is_halted(expected)
            leap = evidence.pixels_apart(x, y, notes.last_x[ghost], notes.last_y[ghost])
            is_model_sure |= leap > notes.unseen[ghost] + frames + SLACK_PIXELS  # None is so fast.
            is_doubtful |= is_odd and is_model_sure
        if not is_doubtful:
            kept = keep_ghost(seen, entry, kept)
    seen.has_more_ghosts |= kept < seen.ghosts
    seen.ghosts = kept
    if expected.outcome == PLAYING and notes.player_x:
        _drop_doubtful_pills(expected, seen)


@inner_kernel
def drop_doubtful_clock(notes: Notes, seen: Sighting, clock: int) -> None:
    """Ignore signs against the clock until three pictures show them: one in a hundred is false."""
    if evidence.clock_fits(clock & 255, seen):
        notes.clock_misfits = max(notes.clock_misfits - 1, 0)
        return
    notes.clock_misfits = min(notes.clock_misfits + 3, 9)
    if notes.clock_misfits < 7 and notes.player_x:
        seen.mouth = seen.mirrored = UNKNOWN
        seen.parity = seen.power_pills = 0


@inner_kernel
def undo_eating_ghost(world: World) -> None:
    """Undo the eating of a ghost hidden beside her, since the game has not paused for it."""
    for ghost in range(GHOSTS):
        is_beside = gap_to_ghost(world, ghost) <= CATCH_PIXELS + SLACK_PIXELS
        if is_beside and world.pause_ticks and world.mode[ghost] == EYES and world.chain:
            world.edible[ghost], world.mode[ghost], world.chain = 1, CHASE, world.chain - 1
            return


@inner_kernel
def _drop_doubtful_pills(expected: World, seen: Sighting) -> None:
    for row in range(ROWS):
        for column in range(COLUMNS):
            if seen.pills[row] >> column & 1:
                is_touched = _is_crowded(expected, UNKNOWN, COLUMN_X[column], ROW_Y[row])
                seen.pills[row] ^= is_touched << column
    for index in range(len(POWER_PILL_X)):
        if _is_crowded(expected, UNKNOWN, POWER_PILL_X[index], POWER_PILL_Y[index]):
            seen.power_pills &= ~(1 << index)


@inner_kernel
def _is_crowded(world: World, who: int, x: int, y: int) -> bool:
    """Whether she, or any ghost but `who`, touches a sprite at this place."""
    is_crowded = overlap(x, y, world.x, world.y)
    for ghost in range(GHOSTS - world.absent_ghosts):
        is_crowded |= ghost != who and overlap(x, y, world.ghost_x[ghost], world.ghost_y[ghost])
    return is_crowded
