"""How a generated game looks. Lengths are in tiles unless their names say otherwise."""

import colorsys
import math

from mspacbot.bench.generated.board import Board
from mspacbot.bench.generated.dice import Dice

FIRST_TUNING_SEED = 1000
WALLS = ("filled", "rimmed", "outlined", "double", "blocks", "hollow blocks", "bricks")
SPRITES = ("classic", "discs", "boxes", "creatures")
WALLS_SET_ASIDE = ("hatched", "glowing", "beads")
SPRITES_SET_ASIDE = ("stars", "rings")
"""Both sets of set-aside families occur only below `FIRST_TUNING_SEED`, so none is tuned on."""
PILLS = ("square", "round", "diamond", "dash", "cross")
FONTS = ("sans", "bold", "slanted", "bitmap", "wide", "pixel")
SIDES = ("top", "bottom", "left", "right")

Colour = tuple[int, int, int]
_USUAL_GHOSTS = (255, 0, 0), (255, 184, 255), (0, 255, 255), (255, 184, 82), (0, 200, 0), None


class Art:
    def __init__(self, seed: int, board: Board, zoom: float = 1) -> None:
        """`zoom` scales the tiles and the margin."""
        dice, is_set_aside = Dice(f"art {seed}"), seed < FIRST_TUNING_SEED
        self.seed, self.colours = seed, Colours(dice, len(board.seats))
        width = math.exp(dice.uniform(math.log(6), math.log(24)))
        height = min(max(width * dice.uniform(0.7, 1.4), 6), 24) if dice.toss(0.4) else width
        width, height = zoom * width, zoom * height
        self.tile_pixels = (round(width), round(height)) if dice.toss(0.6) else (width, height)
        pixel, self.is_smooth = 1 / min(self.tile_pixels), dice.toss()

        self.walls = dice.choice(WALLS + WALLS_SET_ASIDE * is_set_aside)
        is_thin = self.walls not in ("blocks", "hollow blocks", "beads") and dice.toss(0.7)
        inset = dice.uniform(0.35, 0.55) if board.wall_tiles == 2 else dice.uniform(0.15, 0.4)
        self.wall_inset = inset = inset * is_thin
        """How far a wall is drawn back from its tiles' edges. On the machine it is 0.5."""
        self.wall_rounding, self.has_outer_line = dice.choice((0, 0.25, 0.45)), dice.toss(0.7)
        self.line_width = max(dice.uniform(0.08, 0.2), pixel)

        self.pills = dice.choice(PILLS[:2] + PILLS)
        self.pill_size = max(dice.uniform(0.18, 0.42), 2 * pixel)
        self.power_pills = dice.choice(("round", "round", self.pills))
        self.power_pill_size = dice.uniform(0.7, 0.95 + inset / 2)
        self.power_pills_blink = dice.toss(0.6)
        self.sprites = dice.choice(SPRITES + SPRITES[:1] + SPRITES_SET_ASIDE * is_set_aside)
        self.sprite_size = dice.uniform(1 + inset / 2, min(1.2 + 2 * inset, 2))
        self.pose_frames = dice.randint(3, 10)

        self.font = dice.choice(FONTS)
        self.text_pixels = max(round(dice.uniform(0.7, 1.3) * height), 8)
        self.score_side = dice.choice((*SIDES, "top", "top", None))
        self.score_label = dice.choice(("", "SCORE", "Score:", "1UP"))
        self.least_digits = dice.choice((1, 1, 2, 6))
        self.high_score = dice.choice((None, 10 * dice.randrange(100, 9000)))
        self.lives_side = dice.choice((*SIDES, "bottom", "bottom", None))
        self.has_life_icons, self.has_banners = dice.toss(0.7), dice.toss(0.6)
        margins = [dice.randint(2, 60) for _ in SIDES] if dice.toss(0.7) else [0] * 4
        self.margin_pixels = [round(zoom * each) for each in margins]


class Colours:
    def __init__(self, dice: Dice, ghosts: int) -> None:
        self._dice, self._is_grey, self._are_usual = dice, dice.toss(0.05), dice.toss(0.4)
        self.floor = dice.choice([(0, 0, 0)] * 3 + [self._any(0.04, 0.2), self._any(0.8, 1)])
        self.margin = dice.choice((self.floor, self.floor, (255, 255, 255), self._any()))
        self.wall, self.text = self._visible((33, 33, 255)), self._visible((255, 255, 255))
        self.trim, self.door = self._visible(None, self.wall), self._visible(None, self.wall)
        self.player = self._visible((255, 255, 0))
        self.pill = self._visible((255, 220, 200), self.player)
        self.power_pill = self.pill if dice.toss(0.7) else self._visible(None, self.player)
        self.edible = self._visible((33, 33, 255), self.player)
        taken, are_alike = [self.player, self.edible], self._is_grey or dice.toss(0.1)
        for usual in _USUAL_GHOSTS[: 1 if are_alike else ghosts]:
            taken.append(self._visible(usual, *taken))
        self.ghosts = (taken[2:] * ghosts)[:ghosts]
        self.flashing = self._visible((240, 240, 255), *taken)
        self.fruit = self._visible(None, *taken)

    def _any(self, darkest: float = 0.1, lightest: float = 0.95) -> Colour:
        dice, saturation = self._dice, 0 if self._is_grey else self._dice.uniform(0.4, 1)
        shares = colorsys.hls_to_rgb(dice.random(), dice.uniform(darkest, lightest), saturation)
        red, green, blue = (round(255 * share) for share in shares)
        return red, green, blue

    def _visible(self, usual: Colour | None, *unlike: Colour) -> Colour:
        """A colour that stands out from the floor and, as far as can be, from those `unlike`."""
        tried = [usual] if usual and self._are_usual and not self._is_grey else []
        clear = [
            each
            for each in tried + [self._any() for _ in range(60)]
            if abs(brightness(each) - brightness(self.floor)) >= (55 if each == usual else 75)
        ]
        return max(clear, key=lambda each: min([70, *(math.dist(each, it) for it in unlike)]))


def brightness(colour: Colour) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]
