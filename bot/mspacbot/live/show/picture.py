"""The game with its layers, and under or beside it the advice, at any size of window."""

from collections.abc import Collection
from functools import lru_cache

from mspacbot.core.joystick import Direction
from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.core.text import printable
from mspacbot.devices.sdl import pygame
from mspacbot.editions.registry import EDITIONS
from mspacbot.live.advice import HORIZON_SECONDS, URGENT_SECONDS, Advice
from mspacbot.live.show.window import Tally
from mspacbot.replay.draw import COLOURS, Colour, draw_layers

_PANEL = 100, 48
"""The width and height of the text panel, in the units in which it is laid out."""
_SIDE_BY_SIDE = 1.6
"""A window whose width is over this many times its height has the panel beside the game."""
_MOST_SCALE = 4
_BACKGROUND, _TEXT, _EMPTY_BAR = (16, 20, 36), (232, 235, 247), (44, 52, 82)
_SAFE, _WARNING, _URGENT = (24, 110, 66), (170, 100, 0), (214, 32, 32)


class _Panel:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        width, height = surface.get_size()
        if width > _SIDE_BY_SIDE * height:
            self.game = pygame.Rect(0, 0, width * 0.55, height)
            self.area = pygame.Rect(self.game.width, 0, width - self.game.width, height)
        else:
            tall = min(width * _PANEL[1] // _PANEL[0], height // 2)
            self.game = pygame.Rect(0, 0, width, height - tall)
            self.area = pygame.Rect(0, height - tall, width, tall)
        self._box = pygame.Rect(0, 0, *_PANEL).fit(self.area)
        self._unit = self._box.width / _PANEL[0]
        surface.fill(_BACKGROUND, self.area)

    def at(self, x: float, y: float) -> tuple[float, float]:
        return self._box.left + x * self._unit, self._box.top + y * self._unit

    def bar(self, top: float, height: float, share: float, colour: Colour) -> None:
        self.surface.fill(colour, (self.at(3, top), (94 * share * self._unit, height * self._unit)))

    def text(
        self, words: str, x: float, y: float, size: float, lines: int = 1, colour: Colour = _TEXT
    ) -> None:
        """Text that does not fit in `lines` lines is cut off."""
        font, width = _font(max(2, round(size * self._unit))), round((97 - x) * self._unit)
        if width > 2 * font.get_height():
            image = font.render(words[:300], True, colour, wraplength=width)
            self.surface.blit(image, self.at(x, y), (0, 0, width, lines * font.get_linesize()))

    def arrow(self, ways: tuple[Direction, ...], x: float, y: float, colour: Colour) -> None:
        forward = pygame.Vector2(sum(way.dx for way in ways), sum(way.dy for way in ways))
        forward = forward.normalize()
        half = ((5, 0), (0, 5), (0, 2), (-5, 2))
        outline = [*half, *((on, -aside) for on, aside in reversed(half))]
        corners = [(x, y) + on * forward + aside * forward.rotate(90) for on, aside in outline]
        pygame.draw.polygon(self.surface, colour, [self.at(*corner) for corner in corners])


def draw_step(
    surface: pygame.Surface, step: Step, advice: Advice, tally: Tally, layers: Collection[str]
) -> None:
    panel, state = _Panel(surface), step.state
    _draw_game(surface, panel.game, step, layers)
    if advice.now:
        panel.arrow(advice.now, 8, 8, COLOURS["path"])
        panel.text(advice.way.capitalize(), 17, 4, 12, colour=COLOURS["path"])
    else:
        panel.text((state.phase or "no game").replace("_", " ").capitalize(), 3, 4, 12)
    panel.text(advice.reason, 3, 15, 6.2, lines=2)
    if state.phase is Phase.PLAY:
        _draw_danger(panel, advice)
    figures = {"Score": state.score, "Level": state.level, "Lives": state.lives}
    known = [f"{name} {value:,}" for name, value in figures.items() if value is not None]
    panel.text("   ".join([*known, "You play" if step.by_person else "Bot plays"]), 3, 36, 6.2)
    panel.text(f"Game {tally.games:,}   Best score {tally.best_score:,}", 3, 42, 6.2)


def draw_message(surface: pygame.Surface, message: str) -> None:
    """Show a message in place of advice that is out of date."""
    _Panel(surface).text(printable(message), 3, 4, 7.5, lines=6)


def _draw_game(
    surface: pygame.Surface, area: pygame.Rect, step: Step, layers: Collection[str]
) -> None:
    edition = EDITIONS[step.state.edition]
    (across, down), (height, width) = edition.sizes.pixel, step.frame.shape
    place = pygame.Rect(0, 0, width * across, height * down).fit(area)
    scale = min(max(2, round(place.height / height)), _MOST_SCALE)
    image = draw_layers(step, scale, layers, captions=False)
    source = pygame.image.frombuffer(image.tobytes(), image.shape[1::-1], "RGB").convert(surface)
    surface.blit(pygame.transform.scale(source, place.size), place)
    zoom = pygame.Vector2(place.width / width, place.height / height).elementwise()
    # Outline the ghosts for a person, since the Atari's ghosts flicker.
    for ghost in step.state.ghosts if step.by_person else ():
        outline = pygame.Rect((0, 0), zoom * pygame.Vector2(edition.sizes.sprite))
        outline.center = zoom * pygame.Vector2(ghost.x, ghost.y) + place.topleft
        colour = "unknown" if ghost.is_edible else ghost.name or "unknown"
        pygame.draw.rect(surface, COLOURS[colour], outline.clip(place), 2, border_radius=4)


def _draw_danger(panel: _Panel, advice: Advice) -> None:
    panel.bar(26, 8, 1, _SAFE if advice.caught_in is None else _EMPTY_BAR)
    if advice.caught_in is not None:
        colour = _URGENT if advice.caught_in < URGENT_SECONDS else _WARNING
        panel.bar(26, 8, max(0.05, 1 - advice.caught_in / HORIZON_SECONDS), colour)
    panel.text(f"On this course: {advice.danger}", 5, 27.6, 7.5)


@lru_cache(maxsize=16)
def _font(pixels: int) -> pygame.Font:
    return pygame.Font(None, pixels)
