"""Measuring the lag of the keys, as the delay that best explains her moves."""

from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import inner_kernel

LAG_ERROR = 1000
"""The error that is added to a lag for each move that it does not explain."""
LAG_MEMORY = 40
"""About how many moves the lag is averaged over. Only those that tell lags apart count."""


@inner_kernel
def remember_stick(sticks: Ints, stick: int, frames: int) -> None:
    """Add `frames` frames of `stick` to `sticks`, the joystick's history, latest first."""
    for age in range(len(sticks) - 1, -1, -1):
        sticks[age] = stick if age < frames else sticks[age - frames]


@inner_kernel
def charge_lags(errors: Ints | Floats, fitting: int, usual: int) -> int:
    """Add error to each lag whose bit is not set in `fitting`. Returns the best lag so far."""
    if fitting in (0, (1 << len(errors)) - 1):
        return usual
    for lag in range(len(errors)):
        errors[lag] += (~fitting >> lag & 1) * LAG_ERROR - errors[lag] // LAG_MEMORY
    for lag in range(len(errors)):
        usual = lag if errors[lag] < errors[usual] else usual
    return usual
