"""Replace the worlds that a picture speaks against, and find the clock's top two bits.

Those bits show only when the ghosts scatter, so resampling could lose the true value first. Instead
each quarter of the worlds always keeps its own guess, and is blamed whenever it falls behind.
"""

from mspacbot.core.arrays import Ints
from mspacbot.core.chance import draw
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.worlds import Worlds
from mspacbot.vision.atari.track.notes import MOST_BLAME, QUARTERS, Notes

QUARTER_FRAMES = 256 // QUARTERS
"""Each quarter of the worlds has its clock this many frames ahead of the quarter before."""


@inner_kernel
def keep_the_best(worlds: Worlds, notes: Notes, costs: Ints) -> None:
    least, size, has_best = costs[0], len(worlds) // QUARTERS, 0
    for cost in costs:
        least = min(least, cost)
    for index in range(len(worlds)):
        has_best |= int(costs[index] == least) << index // size
        if costs[index] > least:
            donor = draw(notes, len(worlds))
            while costs[donor] > least:
                donor = draw(notes, len(worlds))
            worlds[index] = worlds[donor]
            ahead = (index // size - donor // size) * QUARTER_FRAMES
            worlds[index].clock = (worlds[index].clock + ahead) & 255
    _blame(notes.clock_blame, has_best)
    while notes.clock_blame[0]:
        _rotate_clocks(worlds, notes.clock_blame)


@inner_kernel
def _blame(blame: Ints, has_best: int) -> None:
    """Blame each quarter that has none of the best worlds. The least blamed is then set to 0."""
    least = MOST_BLAME + 1
    for quarter in range(QUARTERS):
        blame[quarter] += ~has_best >> quarter & 1
        least = min(least, blame[quarter])
    for quarter in range(QUARTERS):
        blame[quarter] = min(blame[quarter] - least, MOST_BLAME)


@inner_kernel
def _rotate_clocks(worlds: Worlds, blame: Ints) -> None:
    """Each quarter takes the next one's guess, with its blame."""
    for index in range(len(worlds)):
        worlds[index].clock = (worlds[index].clock + QUARTER_FRAMES) & 255
    blame[0], blame[1], blame[2], blame[3] = blame[1], blame[2], blame[3], blame[0]
