"""Seeded random numbers: independent streams from one seed, and a generator for kernels."""

import hashlib
from typing import Any

from mspacbot.core.compiled import inner_kernel


def seed_for(purpose: str, seed: int) -> int:
    """A separate 32-bit seed for each purpose. It is a hash, so it does not reveal `seed`."""
    return int.from_bytes(hashlib.sha256(f"{purpose} {seed}".encode()).digest()[:4], "big")


@inner_kernel
def draw(holder: Any, count: int) -> int:
    """A random integer below `count`. `holder.chance`, an int64, is the generator's state."""
    holder.chance = (holder.chance * 1103515245 + 12345) & 0x7FFFFFFF
    return int(holder.chance * count >> 31)
