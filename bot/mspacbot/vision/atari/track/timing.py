"""How many of the game's frames lay between two pictures."""

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.worlds import World
from mspacbot.vision.atari.read.sighting import NORMAL, Sighting
from mspacbot.vision.atari.track.evidence import disagreement
from mspacbot.vision.atari.track.notes import Notes
from mspacbot.vision.atari.track.steering import (
    Trial,
    pixels_apart,
    player_miss,
    run_copy,
    sticks_at_lag,
)
from mspacbot.vision.tracker import MOST_ELAPSED_FRAMES

FRAME_COST = 1.3
"""In pixels of miss, for each frame of difference from the time. One pixel does not overrule it."""
OWED_SHARE = 0.75
"""This share of a count's difference from the time is carried on, so that jitter cancels out."""
# In pixels a frame, by the model's steps. No ghost but eyes averages over 0.95.
USUAL_SPEED, IMPOSSIBLE_SPEED = 0.7, 1.15
MOST_SPEED = 3.0
"""A greater speed counts as this, since it may be a misread."""
SPEEDS_A_MEAN = 32
SPEED_UP_GAIN = 0.1
_MOST_FRAMES = MOST_ELAPSED_FRAMES + 2


@inner_kernel
def paced(notes: Notes, by_time: float) -> float:
    return min(by_time * (1 + notes.haste), MOST_ELAPSED_FRAMES)


@inner_kernel
def run_blind(trial: Trial, frames: int) -> World:
    """The best world after these frames, before the stick's latest move has been noted."""
    sticks_at_lag(trial.notes, max(trial.notes.lag - frames, -1), frames, trial.sticks)
    return run_copy(trial, frames)


@inner_kernel
def count_frames(trial: Trial, identities: Ints, by_time: float) -> int:
    """Captures jitter: unless time gives a whole number, take the count that fits best."""
    notes, seen = trial.notes, trial.seen
    if abs(by_time - round(by_time)) < 1e-4 and not notes.haste:
        return round(by_time)
    due = min(max(paced(notes, by_time) + notes.frames_owed, 0), MOST_ELAPSED_FRAMES)
    least, choice = np.inf, 0
    reach = 2 + (round(due) if notes.haste else 0)  # Such a video may also repeat and skip frames.
    for frames in range(max(round(due) - reach, 0), min(round(due) + reach, _MOST_FRAMES) + 1):
        world = run_blind(trial, frames)
        cost = disagreement(world, notes, seen, identities) + min(player_miss(world, seen), 2)
        doubt = FRAME_COST * abs(frames - due) / (1 + notes.haste) + (0.6 if frames == 0 else 0.0)
        if cost + doubt < least:
            least, choice = cost + doubt, frames
    # Where the picture overruled the time, it has put an earlier count right, and nothing is owed.
    notes.frames_owed = OWED_SHARE * (due - choice) if choice == round(due) else 0
    if notes.haste and by_time:
        _set_speed_up(notes, notes.haste + SPEED_UP_GAIN * (choice - due) / max(by_time, 1.0))
    return choice


@inner_kernel
def notice_speed_up(notes: Notes, seen: Sighting, elapsed: int) -> None:
    """A video may show every fourth frame at 60 a second. Then the ghosts seem too fast."""
    for entry in range(seen.ghosts):
        ghost = seen.ghost_identity[entry]
        if seen.ghost_look[entry] != NORMAL or not notes.last_x[ghost] or not elapsed:
            continue
        x, y = notes.last_x[ghost], notes.last_y[ghost]
        pixels = pixels_apart(x, y, seen.ghost_x[entry], seen.ghost_y[entry])
        notes.speeds += min(pixels / (notes.unseen[ghost] + elapsed), MOST_SPEED)
        notes.speeds_taken += 1
    if notes.speeds_taken >= SPEEDS_A_MEAN:
        speed = notes.speeds / notes.speeds_taken
        notes.speeds = notes.speeds_taken = 0
        if speed > IMPOSSIBLE_SPEED or (notes.haste and USUAL_SPEED / 2 > speed > 0.1):
            _set_speed_up(notes, (1 + notes.haste) * speed / USUAL_SPEED - 1)


@inner_kernel
def _set_speed_up(notes: Notes, speed_up: float) -> None:
    notes.haste = min(speed_up, MOST_ELAPSED_FRAMES) if speed_up > 0.2 else 0
