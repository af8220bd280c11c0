"""The RGB image of a generated game."""

import math
from functools import cache, lru_cache, partial
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.bench.generated.art import SIDES, Art
from mspacbot.bench.generated.game import FRAMES_PER_SECOND, GeneratedGame, Sprite
from mspacbot.bench.generated.stamps import (
    POSES,
    Stamp,
    fruit_stamp,
    ghost_stamp,
    pill_stamps,
    player_stamp,
    text_stamp,
)
from mspacbot.bench.generated.walls import draw_walls
from mspacbot.core.arrays import Point, Rgb
from mspacbot.core.joystick import Direction
from mspacbot.core.state import Phase

_BANNERS = {Phase.READY: "READY!", Phase.GAME_OVER: "GAME OVER"}
_BLINK_FRAMES = 12


class Tiles(NamedTuple):
    """Where the board lies in the image. A pixel's middle is half a pixel from its corner."""

    left: int
    top: int
    width: float
    height: float
    """`width` and `height` are those of one tile."""

    def to_pixels(self, x: float, y: float) -> Point:
        return Point(self.left + (x + 0.5) * self.width, self.top + (y + 0.5) * self.height)


class Screen:
    """What seldom changes is kept drawn, so that a frame costs one copy and a few stamps."""

    def __init__(self, game: GeneratedGame, art: Art) -> None:
        self._game, self.art = game, art
        self._player, self._ghost, self._fruit = (
            cache(partial(draw, art)) for draw in (player_stamp, ghost_stamp, fruit_stamp)
        )
        self._text = lru_cache(32)(partial(text_stamp, art))
        self._pill, self._power_pill = pill_stamps(art)
        self._life = self._player(Direction.RIGHT, 1)
        self._line_pixels = round(1.4 * max(art.text_pixels, self._life.height))
        self._walls = draw_walls(game.board, art)
        self._lay_out()
        self._powers = np.argwhere(game.board.power_pills)[:, ::-1].tolist()
        self._pills_drawn = 0, 0, False
        """The level, how many of its pills are rubbed out, and whether power pills are lit."""
        self._panels_drawn: tuple[int, int] | None = None

    @staticmethod
    def of(game: GeneratedGame, seed: int) -> "Screen":
        return Screen(game, Art(seed, game.board))

    def _lay_out(self) -> None:
        """Lay out the maze, the panels round it, and the margin round those."""
        art, (height, width) = self.art, self._walls.shape[:2]
        digits = self._text("0000000", art.text_pixels)
        self._slot_pixels = max(digits.width, 6 * self._life.width) + 8
        self._slots_abreast = min(max(width // self._slot_pixels, 1), 3)
        slots = 1 + bool(art.high_score) + (art.lives_side == art.score_side)
        lines = 2 * math.ceil(slots / self._slots_abreast)
        depths = [lines * self._line_pixels] * 2 + [self._slot_pixels] * 2
        sides = art.score_side, art.lives_side
        panels = [depth * (side in sides) for side, depth in zip(SIDES, depths, strict=True)]
        image = self._walls
        for sizes, colour in ((panels, art.colours.floor), (art.margin_pixels, art.colours.margin)):
            top, bottom, left, right = sizes
            framed = cv2.copyMakeBorder(image, top, bottom, left, right, 0, value=colour)
            image = np.asarray(framed, dtype=np.uint8)
        top, _, left, _ = np.add(panels, art.margin_pixels).tolist()
        rows, columns = slice(top, top + height), slice(left, left + width)
        self._still, self._maze = image, (rows, columns)
        self._panels = {
            "top": image[top - panels[0] : top, columns],
            "bottom": image[rows.stop : rows.stop + panels[1], columns],
            "left": image[rows, left - panels[2] : left],
            "right": image[rows, columns.stop : columns.stop + panels[3]],
        }
        down, across = self._game.board.floor.shape
        self.tiles = Tiles(left, top, width / across, height / down)
        self._in_maze = self.tiles._replace(left=0, top=0).to_pixels

    def image(self) -> Rgb:
        """The screen, as a new array. Its content changes only when the game ticks."""
        game, art = self._game, self.art
        frames = game.ticks * FRAMES_PER_SECOND // game.rules.ticks_per_second
        is_blinking = art.power_pills_blink and game.phase is Phase.PLAY
        self._update_pills(are_lit=not (is_blinking and frames // _BLINK_FRAMES % 2))
        self._update_panels()
        image = self._still.copy()
        maze = image[self._maze]
        for sprite in game.sprites():
            stamp = self._stamp_of(sprite, frames // art.pose_frames % POSES)
            stamp.put(maze, *self._in_maze(sprite.x, sprite.y))
        if game.pause > 0:
            points = self._text(str(game.prize), max(art.text_pixels * 2 // 3, 6))
            points.put(maze, *self._in_maze(game.her.x, game.her.y))
        if art.has_banners and game.phase in _BANNERS:
            banner = self._text(_BANNERS[game.phase], art.text_pixels)
            banner.put(maze, maze.shape[1] / 2, maze.shape[0] * 0.57)
        return image

    def _stamp_of(self, sprite: Sprite, pose: int) -> Stamp:
        if sprite.kind == "ghost":
            return self._ghost(sprite.number, sprite.state, sprite.direction, pose // 2 * 2)
        if sprite.kind == "fruit":
            return self._fruit(sprite.number)
        game = self._game
        if game.phase is Phase.DYING:  # She spins.
            return self._player(Direction(int(game.phase_seconds * 6) % 4), 1)
        return self._player(sprite.direction, pose if game.phase is Phase.PLAY else 1)

    def _update_pills(self, are_lit: bool) -> None:
        game, (level, rubbed_out, _) = self._game, self._pills_drawn
        if self._pills_drawn == (game.level, len(game.eaten), are_lit):
            return
        self._pills_drawn, maze = (game.level, len(game.eaten), are_lit), self._still[self._maze]
        if level != game.level:
            maze[:], rubbed_out = self._walls, 0
            for y, x in np.argwhere(game.board.pills).tolist():
                self._pill.put(maze, *self._in_maze(x, y))
        for stamp, tiles in (self._pill, game.eaten[rubbed_out:]), (self._power_pill, self._powers):
            for tile in tiles:
                box = stamp.box(*self._in_maze(*tile))
                maze[box] = self._walls[box]
        for x, y in self._powers:
            if are_lit and game.power_pills[y, x]:
                self._power_pill.put(maze, *self._in_maze(x, y))

    def _update_panels(self) -> None:
        game, art = self._game, self.art
        if self._panels_drawn == (game.score, game.lives):
            return
        self._panels_drawn = game.score, game.lives
        for panel in self._panels.values():
            cv2.rectangle(panel, (0, 0), panel.shape[1::-1], art.colours.floor, cv2.FILLED)
        self._write(art.score_side, 0, art.score_label, f"{game.score:0{art.least_digits}}")
        if art.high_score:
            self._write(art.score_side, 1, "HIGH", str(max(art.high_score, game.score)))
        slot = (1 + bool(art.high_score)) * (art.lives_side == art.score_side)
        if not art.has_life_icons:
            self._write(art.lives_side, slot, "LIVES", str(game.lives))
        elif art.lives_side:
            panel, x, y = self._slot(art.lives_side, slot)
            for life in range(game.lives):
                self._life.put(panel, x + (1.1 * life + 0.5) * self._life.width, y)

    def _slot(self, side: str, slot: int) -> tuple[Rgb, float, float]:
        """A slot's panel, and the left end of the first of its two lines of text."""
        panel, abreast = self._panels[side], 1 if side in ("left", "right") else self._slots_abreast
        row, column = divmod(slot, abreast)
        return panel, 4 + column * panel.shape[1] / abreast, (2 * row + 0.5) * self._line_pixels

    def _write(self, side: str | None, slot: int, *lines: str) -> None:
        if side:
            panel, x, y = self._slot(side, slot)
            for index, text in enumerate(filter(None, lines)):
                stamp = self._text(text, self.art.text_pixels)
                stamp.put(panel, x + stamp.width / 2, y + index * self._line_pixels)
