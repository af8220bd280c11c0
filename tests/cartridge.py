"""Pictures and memory from the real cartridge."""

import random
from collections import namedtuple
from functools import cache
from itertools import pairwise

from mspacbot.bench import memory
from mspacbot.bench.memory import Memory
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.devices.console import Console
from mspacbot.vision.atari.read.reader import read_picture

Shot = namedtuple("Shot", "picture stick drawn now")
LEVEL_FRAMES = 900


@cache
def random_play():
    """Nine levels of random moves. Memory is written to bring fruit, fright and new levels."""
    console, chance, shots = Console(), random.Random(7), []
    played = levels_ended = 0
    while levels_ended < 9:
        if len(shots) % 12 == 0:
            stick = chance.choice(list(Joystick))
        drawn = Memory.of(console)
        console.advance(stick)
        shots.append(Shot(console.ale.getScreen(), stick, drawn, Memory.of(console)))
        if drawn.phase is Phase.PLAY and shots[-1].now.phase is Phase.LEVEL_CLEAR:
            played, levels_ended = 0, levels_ended + 1
        elif drawn.phase is Phase.PLAY and shots[-1].now.phase is Phase.PLAY:
            played += 1
            _interfere(console, played, chance)
    return shots


def _interfere(console, frame, chance):
    memory.set_lives(console, 2)
    if frame >= LEVEL_FRAMES:
        memory.skip_level(console)
    elif frame == 10:
        console.ale.setRAM(memory.PILLS_EATEN, 50)
    elif frame % 400 == 0:
        console.ale.setRAM(memory.PLAYER_X, chance.choice([18, 158]))
        console.ale.setRAM(memory.PLAYER_Y, chance.choice([26, 134]))


def undisturbed_play():
    """The frames of play on which the picture shows what memory had."""
    shots = random_play()
    for before, shot in pairwise(shots):
        is_untouched = (before.now.ram == shot.drawn.ram).all()
        if is_untouched and {shot.drawn.phase, shot.now.phase} <= {Phase.PLAY, Phase.PAUSE}:
            yield shot


def read_maze(picture):
    return read_picture(picture).maze


@cache
def first_of_maze(number):
    return next(shot for shot in undisturbed_play() if shot.now.maze == number)
