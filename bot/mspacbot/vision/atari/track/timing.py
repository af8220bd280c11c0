"""How many frames lay between two pictures, and on which of them the joystick's moves landed."""

from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.atari.model import advance
from mspacbot.editions.worlds import PLAYING, STICK_TOWARD, World, Worlds
from mspacbot.vision.atari.read.sighting import NORMAL, Sighting
from mspacbot.vision.atari.track.evidence import (
    disagreement,
    pixels_apart,
    player_miss,
)
from mspacbot.vision.atari.track.notes import MOST_LAG_FRAMES, Notes
from mspacbot.vision.lag import charge_lags
from mspacbot.vision.tracker import MOST_ELAPSED_FRAMES

FRAME_COST = 1.3
"""The cost, in pixels of error, of each frame by which a count differs from the time. It is over 1,
so that an error of one pixel does not overrule the time."""
OWED_SHARE = 0.75
"""This share of a count's difference from the time is carried on, so that jitter cancels out."""
# Ghosts' speeds in pixels a frame, from the model's steps. Only eyes average over 0.95.
USUAL_SPEED, IMPOSSIBLE_SPEED = 0.7, 1.15
MOST_SPEED = 3.0
"""A greater speed counts as this, since it may be a misread."""
SPEED_SAMPLES = 32
SPEED_UP_GAIN = 0.1
_MOST_FRAMES = MOST_ELAPSED_FRAMES + 2


class Trial(NamedTuple):
    """What is needed to rerun the frames since the last picture with other moves."""

    best: World
    scratch: Worlds
    notes: Notes
    seen: Sighting
    exits: Ints
    sticks: Ints
    """The moves being tried, oldest first."""


@inner_kernel
def _sticks_at_lag(notes: Notes, lag: int, frames: int, sticks: Ints) -> None:
    """The joystick on each of the frames that led to the picture's sprites, oldest first."""
    for frame in range(frames):
        sticks[frame] = notes.history[frames - frame + lag]


@inner_kernel
def _run_copy(trial: Trial, frames: int) -> World:
    trial.scratch[0] = trial.best
    world: World = trial.scratch[0]
    for frame in range(frames):
        advance(world, trial.exits, trial.sticks[frame])
    return world


@inner_kernel
def frames_due(notes: Notes, by_time: float) -> float:
    """The frames that the pictures' times give, corrected for a game that is sped up."""
    return min(by_time * (1 + notes.speed_up), MOST_ELAPSED_FRAMES)


@inner_kernel
def predict_world(trial: Trial, frames: int) -> World:
    """The best world after these frames, before the stick's latest move has been noted."""
    _sticks_at_lag(trial.notes, max(trial.notes.lag - frames, -1), frames, trial.sticks)
    return _run_copy(trial, frames)


@inner_kernel
def count_frames(trial: Trial, by_time: float) -> int:
    """The frames since the last picture: by time if that is whole, or else by the best fit."""
    notes, seen = trial.notes, trial.seen
    if abs(by_time - round(by_time)) < 1e-4 and not notes.speed_up:
        return round(by_time)
    due = min(max(frames_due(notes, by_time) + notes.frames_owed, 0), MOST_ELAPSED_FRAMES)
    least, choice = np.inf, 0
    # A video that is sped up may also repeat and skip frames.
    reach = 2 + (round(due) if notes.speed_up else 0)
    for frames in range(max(round(due) - reach, 0), min(round(due) + reach, _MOST_FRAMES) + 1):
        world = predict_world(trial, frames)
        cost = disagreement(world, notes, seen) + min(player_miss(world, seen), 2)
        doubt = FRAME_COST * abs(frames - due) / (1 + notes.speed_up) + (
            0.6 if frames == 0 else 0.0
        )
        if cost + doubt < least:
            least, choice = cost + doubt, frames
    # If the picture overruled the time, it corrected an earlier count, so nothing is carried on.
    notes.frames_owed = OWED_SHARE * (due - choice) if choice == round(due) else 0
    if notes.speed_up and by_time:
        _set_speed_up(notes, notes.speed_up + SPEED_UP_GAIN * (choice - due) / max(by_time, 1.0))
    return choice


@inner_kernel
def notice_speed_up(notes: Notes, seen: Sighting, elapsed: int) -> None:
    """Detect a sped-up video, such as every fourth frame at 60 a second, by its too-fast ghosts."""
    for entry in range(seen.ghosts):
        ghost = seen.ghost_identity[entry]
        if seen.ghost_state[entry] != NORMAL or not notes.last_x[ghost] or not elapsed:
            continue
        x, y = notes.last_x[ghost], notes.last_y[ghost]
        pixels = pixels_apart(x, y, seen.ghost_x[entry], seen.ghost_y[entry])
        notes.speeds += min(pixels / (notes.unseen[ghost] + elapsed), MOST_SPEED)
        notes.speeds_taken += 1
    if notes.speeds_taken >= SPEED_SAMPLES:
        speed = notes.speeds / notes.speeds_taken
        notes.speeds = notes.speeds_taken = 0
        if speed > IMPOSSIBLE_SPEED or (notes.speed_up and USUAL_SPEED / 2 > speed > 0.1):
            _set_speed_up(notes, (1 + notes.speed_up) * speed / USUAL_SPEED - 1)


@inner_kernel
def _set_speed_up(notes: Notes, speed_up: float) -> None:
    notes.speed_up = min(speed_up, MOST_ELAPSED_FRAMES) if speed_up > 0.2 else 0


@inner_kernel
def measure_lag(trial: Trial, frames: int) -> None:
    """Credit each lag under which the moves made would have put her where she is."""
    notes, seen = trial.notes, trial.seen
    has_moved = False
    for age in range(1, frames + MOST_LAG_FRAMES):
        has_moved |= notes.history[age] != notes.history[age + 1]
    if seen.x == 0 or trial.best.outcome != PLAYING or not has_moved:
        return
    if seen.is_pooled and seen.x == trial.best.x and seen.y == trial.best.y:
        return  # That may be the earlier of its two frames.
    fitting = 0
    for lag in range(MOST_LAG_FRAMES + 1):
        _sticks_at_lag(notes, lag, frames, trial.sticks)
        world = _run_copy(trial, frames)
        is_there = world.x == seen.x and world.y == seen.y
        fitting |= (is_there and player_miss(world, seen) == 0) << lag
    notes.lag = charge_lags(notes.lag_errors, fitting, notes.lag)


@inner_kernel
def explain_her_path(trial: Trial, frames: int) -> None:
    """Fill `sticks` with moves that take her to where she is seen.

    The ghosts' choices depend on her place on every frame, drawn or not. The moves really made come
    first, at each lag; then, as a person may be playing, any direction from any frame on.
    """
    notes, seen, sticks = trial.notes, trial.seen, trial.sticks
    least_miss, choice = 1000, 0
    for attempt in range(2 + MOST_LAG_FRAMES + 4 * frames):
        _fill_attempt(notes, attempt, frames, sticks)
        miss = player_miss(_run_copy(trial, frames), seen)
        if miss == 0:
            return
        if miss < least_miss:
            least_miss, choice = miss, attempt
    _fill_attempt(notes, choice, frames, sticks)


@inner_kernel
def _fill_attempt(notes: Notes, attempt: int, frames: int, sticks: Ints) -> None:
    guess = attempt - 2 - MOST_LAG_FRAMES
    if guess < 0:
        _sticks_at_lag(notes, attempt - 1 if attempt else notes.lag, frames, sticks)
    else:
        for frame in range(frames):
            sticks[frame] = STICK_TOWARD[guess % 4] if frame >= guess // 4 else 0
