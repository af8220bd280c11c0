"""Kernels for integers that are used as sets of bits."""

from mspacbot.core.compiled import inline_kernel


@inline_kernel
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1  # Clears the lowest bit that is set.
        count += 1
    return count


@inline_kernel
def bit_length(bits: int) -> int:
    length = 0
    while bits >> length:
        length += 1
    return length
