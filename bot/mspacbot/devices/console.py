"""The Atari console that ale-py emulates, with its cartridge."""

from pathlib import Path

from ale_py import Action, ALEInterface, LoggerMode, roms

from mspacbot.core.arrays import Rgb
from mspacbot.core.joystick import Joystick
from mspacbot.editions.scoring import ROLLOVER
from mspacbot.editions.worlds import GHOSTS

_ACTIONS = {stick: Action.__members__[stick.name] for stick in Joystick}


def cartridge_path() -> Path:
    return Path(str(roms.get_rom_path("ms_pacman")))


class Console:
    """A game that has just been started. `sticky` is the chance that a frame ignores the stick."""

    def __init__(self, seed: int = 0, sticky: float = 0.0, ghosts: int = GHOSTS) -> None:
        ALEInterface.setLoggerMode(LoggerMode.Error)
        self.ale = ALEInterface()
        """The emulator's memory is ground truth for tests and benchmarks. No agent may read it."""
        self.ale.setInt("random_seed", seed)
        self.ale.setFloat("repeat_action_probability", sticky)
        self.ale.loadROM(str(cartridge_path()))
        if ghosts != GHOSTS:  # ale-py's modes 1 to 3 have that many ghosts.
            self.ale.setMode(ghosts)
            self.ale.reset_game()
        self.score = 0
        self.frames = 0

    def advance(self, stick: Joystick) -> None:
        """Run one frame."""
        # The reward is the change in the counter, so it is negative as that rolls over.
        self.score += self.ale.act(_ACTIONS[stick]) % ROLLOVER
        self.frames += 1

    def screen(self) -> Rgb:
        return self.ale.getScreenRGB()

    @property
    def is_over(self) -> bool:
        return self.ale.game_over()

    def restart(self) -> None:
        self.ale.reset_game()
        self.score = self.frames = 0
