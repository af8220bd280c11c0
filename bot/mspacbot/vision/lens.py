"""From an emulator's image to a picture, of whichever edition it shows and however it shows it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats, Picture, Plain, Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.errors import NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.profile import MOST_SIDE, Profile
from mspacbot.editions.registry import BUILT_IN, EDITIONS
from mspacbot.vision.normaliser import Normaliser
from mspacbot.vision.place import clockwise, corners_of, crop
from mspacbot.vision.profiles import load_profile, load_templates
from mspacbot.vision.readers import vision_of
from mspacbot.vision.refusal import NO_MAZE_YET, RefusalError, TitleError, may_be_title, no_game
from mspacbot.vision.steering import Steering
from mspacbot.vision.straighten import likely_mazes, room_round, straight_views, view_by_corners
from mspacbot.vision.view import TURNS, UPRIGHT, View

_STILL_STRAIGHT = 0.9
"""A profile's view is kept while the game is this straight in it: no better one was found."""
_SURE_LIKENESS = 0.85
"""A turned maze that is refused counts as the cartridge's if its likeness is at least this. A board
of tiles may reach a lower likeness by chance."""
_SEARCH_EVERY = 15
"""A search for the game takes 0.1 s. After this many fail, only one frame in this many gets one."""

_BY_SIZE: dict[tuple[int, ...], Edition] = {(it.height, it.width): it for it in EDITIONS.values()}

_Find = tuple[Normaliser, Picture]


def is_worth_a_search(misses: int) -> bool:
    """Whether to look for the game in a video's next frame, after so many in a row without it."""
    return misses <= _SEARCH_EVERY or misses % _SEARCH_EVERY == 0


class Lens:
    """Finds the game in each image, and remembers where it was.

    Once the arcade game has been found, its menus and intermissions give black pictures.
    `corners` are the maze's corners, clockwise, if the user has marked them.
    """

    def __init__(
        self, profile: str | os.PathLike[str] | Profile | None = None, corners: Floats | None = None
    ) -> None:
        if profile is None or isinstance(profile, Profile):
            self.profile, self._templates = profile or Profile(version=1), {}
        else:
            self.profile, self._templates = load_profile(profile), load_templates(profile)
        self.normaliser: Normaliser | None = None
        """The normaliser of the edition last found. It holds the view."""
        self.steering = Steering()
        self._corners = corners
        self._saved = self.profile.view and View.from_settings(self.profile.view)
        self._made: dict[Edition, Normaliser] = {}
        self._image_size: tuple[int, ...] = ()
        self._window: tuple[View, Box, Box, View] | None = None
        """The cache of `_window_of`: the view and the box that it was asked for, and its answer."""
        # The fields below hold what the latest search came across.
        self._refusals: list[RefusalError] = []
        self._guesses: list[tuple[float, Floats]] = []
        """The merit and the corners of each maze that was found in a fitted view."""
        self._mazes: list[Floats] = []
        """The corners of whatever has edges like a maze's."""
        self._has_seen_the_cartridge = False
        """Once set, a refused maze of the cartridge's cannot pass for an arcade board of tiles."""

    @property
    def edition(self) -> Edition:
        """The edition last found. Use it only once a game has been found."""
        assert self.normaliser is not None
        return self.normaliser.edition

    @property
    def box(self) -> Box | None:
        """Where the game lay in the last image given to `look`."""
        return None if self.normaliser is None else self._window_of(self.normaliser)[0]

    @property
    def art(self) -> Plain | None:
        """The profile's sprites, for the pipeline that reads these pictures."""
        if not self.profile.art:
            return None
        return self._normaliser_of(EDITIONS[self.profile.edition], View((0, 0), (0, 0))).art()

    def look(self, image: Rgb) -> Picture:
        """The picture of the game in `image`. The game is sought again if it has moved."""
        edition, normaliser = _BY_SIZE.get(image.shape[:2]), self.normaliser
        is_plain = normaliser is None or normaliser.view.is_plain
        if edition and (is_plain or image.shape != self._image_size):
            if not (normaliser and is_plain and normaliser.edition is edition):
                normaliser = self._normaliser_of(edition, View.plain(image))
            if (picture := normaliser.take_native(image)) is not None:
                self.normaliser, self._image_size = normaliser, ()
                self._made[edition] = normaliser
                return picture
        return self.follow(image)

    def frame(self, image: Rgb, time: float) -> Frame:
        return Frame(self.look(image), time, self.edition)

    def follow(self, image: Rgb) -> Picture:
        """Like `look`, but an image is not taken for the game just because of its size."""
        normaliser = self.normaliser
        if normaliser is None or image.shape != self._image_size:
            return self._find(image)
        picture = self._read(normaliser, crop(image, self._window_of(normaliser)[0]))
        if picture is None:
            return self._find(image)
        # What looks like a menu may be the dark patch that a game left as it moved.
        moved = None if cv2.hasNonZero(picture) else normaliser.find(normaliser.view.flatten(image))
        return picture if moved is None else moved

    def look_inside(self, image: Rgb) -> Picture:
        """The game in an image of `box` alone. Raises NoGameError when it has left the box."""
        if not self.normaliser or (picture := self._read(self.normaliser, image)) is None:
            raise NoGameError("The game is no longer where it was.")
        return picture

    def as_shown(self, image: Rgb) -> Rgb:
        """The normaliser's box of the flat image, in the screen's own colours."""
        assert self.normaliser is not None
        box, window = self._window_of(self.normaliser)
        return window.uncorrected.flatten(crop(image, box))

    def _read(self, normaliser: Normaliser, shown: Rgb) -> Picture | None:
        """Read an image of `box` alone. `None` if the game has to be sought again."""
        box, window = self._window_of(normaliser)
        if shown.shape[:2] != (box.height, box.width):
            return None
        if (picture := normaliser.read(inside := window.flatten(shown))) is None:
            return _black(normaliser.edition) if normaliser.is_interval(inside) else None
        return picture if self._true_view(normaliser, shown, picture) is normaliser.view else None

    def _window_of(self, normaliser: Normaliser) -> tuple[Box, View]:
        """The game's box on the screen, and a view that flattens an image of that box alone."""
        view, part = normaliser.view, normaliser.box
        if self._window is None or self._window[:2] != (view, part):
            box = part if view.is_plain else view.box_in_image(part)
            self._window = view, part, box, view.cut_to(part).seen_in(box)
        return self._window[2:]

    def _true_view(self, normaliser: Normaliser, shown: Rgb, picture: Picture) -> View:
        """The normaliser's view, with new colours if they have changed, as under a night light.

        `shown` is the image cropped to `box`.
        """
        view = normaliser.view
        if normaliser.has_true_colours or not normaliser.can_tell_colours:
            return view
        inside = self._window_of(normaliser)[1].uncorrected.flatten(shown)
        colours = normaliser.true_colours(inside, picture)
        normaliser.has_true_colours = colours is view.colours
        return view if normaliser.has_true_colours else replace(view, colours=colours)

    def _find(self, image: Rgb) -> Picture:
        """Seek the game afresh. If there is none, the last find is kept for its return."""
        if not image.size:
            raise no_game(image)
        self._refusals, self._guesses, self._has_seen_the_cartridge, best = [], [], False, None
        for view, is_turn in self._tries(image):
            found = self._find_in(image, view, is_turn)
            if found and (best is None or _merit(found[0]) > _merit(best[0])):
                best = found
                is_as_saved = view is self._saved and best[0].straightness >= _STILL_STRAIGHT
                if best[0].is_beyond_doubt or is_as_saved:
                    break
        if best is None or (self._has_seen_the_cartridge and best[0].edition is not BUILT_IN):
            raise self._refusal(image)
        normaliser, picture = self._corrected(image, *best)
        turn = normaliser.view.turn
        if not (self.steering.has_begun and np.array_equal(turn, self.steering.turn)):
            self.steering = Steering(turn, normaliser.is_surely_upright)
        self.normaliser, self._image_size = normaliser, image.shape
        self._made[normaliser.edition] = normaliser
        return picture

    def _tries(self, image: Rgb) -> Iterator[tuple[View, bool]]:
        """Views to seek the game in, cheap and likely ones first. Each comes with whether it is
        only a rotation of one already tried."""
        plain = View.plain(image)
        for view in (self.normaliser and self.normaliser.view, self._saved):
            if view and not view.is_plain and view.source == plain.source:
                yield view, False
        if (marked := self._corners) is None:
            yield plain, False
        if max(plain.source) > MOST_SIDE:
            return
        self._mazes = likely_mazes(image) if marked is None else [marked]
        for corners in chain(self._mazes, self._closer_corners()):
            by_hand = [] if marked is None else [view_by_corners(image, marked)]
            for view in chain(straight_views(image, corners), by_hand):
                if marked is not None or not view.is_plain:
                    yield view, False
                close = view.cut_to(room_round(view.to_flat(corners), view.size))
                if marked is not None:  # There may be another game beside it.
                    yield close, False
                yield from ((close.turned(turn), True) for turn in TURNS[1:4])
        if not self._mazes and may_be_title(image):
            yield from ((plain.turned(turn), True) for turn in TURNS[1:4])

    def _closer_corners(self) -> Iterator[Floats]:
        """The best guess's corners, since a desktop's edges may have misled the first fit."""
        if self._guesses:
            corners = max(self._guesses, key=lambda guess: guess[0])[1]
            yield clockwise(corners)

    def _find_in(self, image: Rgb, view: View, is_turn: bool) -> _Find | None:
        """Try each edition in a view, but skip rotations for one that is found any way up."""
        flat = view.flatten(image)
        for edition in EDITIONS.values():
            is_tried = is_turn and vision_of(edition).normaliser.finds_any_turn
            is_ruled_out = self._has_seen_the_cartridge and edition is not BUILT_IN
            if not (is_tried or is_ruled_out) and (found := self._try(edition, view, flat)):
                return found
        return None

    def _try(self, edition: Edition, view: View, flat: Rgb) -> _Find | None:
        normaliser = self._normaliser_of(edition, view)
        try:
            picture = normaliser.find(flat)
        except RefusalError as refusal:
            self._refusals.append(refusal)
            if not view.is_square_on:
                self._guesses.append((refusal.likeness / 2, refusal.corners))
            is_upright = np.array_equal(view.turn, UPRIGHT)
            is_sure = is_upright or refusal.likeness >= _SURE_LIKENESS
            self._has_seen_the_cartridge |= edition is BUILT_IN and is_sure
            return None
        if picture is not None and not view.is_square_on:
            corners = normaliser.to_image(corners_of(normaliser.outline.maze))
            self._guesses.append((_merit(normaliser), corners))
        return None if picture is None else (normaliser, picture)

    def _corrected(self, image: Rgb, normaliser: Normaliser, picture: Picture) -> _Find:
        """Find the game again with its colours corrected, and then upright, if it needs either."""
        edition, shown = normaliser.edition, crop(image, self._window_of(normaliser)[0])
        if (view := self._true_view(normaliser, shown, picture)) is not normaliser.view:
            found = self._try(edition, view, view.flatten(image))
            normaliser, picture = found or (normaliser, picture)
            normaliser.has_true_colours = True
        view = normaliser.view
        if normaliser.is_surely_upright:
            return normaliser, picture
        if (turn := normaliser.upright_turn(view.flatten(image))) is not UPRIGHT:
            view = view.turned(turn)
            return self._try(edition, view, view.flatten(image)) or (normaliser, picture)
        return normaliser, picture

    def _refusal(self, image: Rgb) -> NoGameError:
        """The error to raise. If views were refused, it is from the one that saw most of a maze."""
        if self._refusals:
            return max(self._refusals, key=lambda refusal: refusal.likeness)
        plain = View.plain(image)
        normalisers = {each: self._normaliser_of(each, plain) for each in EDITIONS.values()}
        for edition, normaliser in normalisers.items():
            if normaliser.shows_title(image):
                return TitleError(edition)
        expected = self._expected_edition()
        if expected and normalisers[expected].is_interval(image):
            return NoGameError(NO_MAZE_YET)
        return no_game(image, self._mazes)

    def _expected_edition(self) -> Edition | None:
        if self.normaliser:
            return self.edition
        is_named = "edition" in self.profile.model_fields_set
        return EDITIONS[self.profile.edition] if is_named else None

    def _normaliser_of(self, edition: Edition, view: View) -> Normaliser:
        """The edition's normaliser for this view. What one learns holds only in its own view."""
        known = self._made.get(edition)
        if known and (known.view is view or (known.view.is_plain and view.is_plain)):
            known.view = view
            return known
        return vision_of(edition).normaliser(self.profile, self._templates, view)


def _merit(normaliser: Normaliser) -> float:
    """Straightness, doubled for the cartridge: its mazes are exact, but almost any fits tiles."""
    return normaliser.straightness * (1 + (normaliser.edition is BUILT_IN))


def _black(edition: Edition) -> Picture:
    """A black picture. A dark image may show anything at all, so none of it is passed on."""
    return np.zeros((edition.height, edition.width), dtype=np.uint8)
