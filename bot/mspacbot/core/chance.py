"""Seeded random numbers for kernels, with a state that is one plain integer."""

from typing import Any

from mspacbot.core.compiled import inner_kernel


@inner_kernel
def draw(holder: Any, count: int) -> int:
    """One of 0 to `count - 1`. `holder` is a record with an int64 field `chance`."""
    holder.chance = (holder.chance * 1103515245 + 12345) & 0x7FFFFFFF
    return int(holder.chance * count >> 31)
