"""Putting a session together from a request, and playing it."""

import gc
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from mspacbot.agents.registry import create_agent
from mspacbot.calibrate.lens import Lens
from mspacbot.calibrate.store import keep_evidence, profile_for_title
from mspacbot.core.arrays import Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.errors import InputError, MspacbotError, NoGameError
from mspacbot.core.profile import Keys
from mspacbot.core.step import Step
from mspacbot.devices.keyboard import Hotkeys, Keyboard
from mspacbot.devices.screen import Screen
from mspacbot.devices.windows import bring_forward
from mspacbot.editions import EDITIONS
from mspacbot.editions.atari.rules import ATARI
from mspacbot.live.camera import Camera, warm_up_lens
from mspacbot.live.feed import NO_GAME, Feed
from mspacbot.live.headless import HeadlessStage
from mspacbot.live.request import Request
from mspacbot.live.session import Session
from mspacbot.live.starter import Starter
from mspacbot.live.status import Status
from mspacbot.live.switches import Switches
from mspacbot.live.venue import Venue
from mspacbot.live.windowed import WindowStage
from mspacbot.loop import Pipeline
from mspacbot.recording.store import new_recording_path

DrawLayers = Callable[[Step, int], Rgb]

_SLOW_START_SECONDS = 2.0


class Player:
    """`session` holds the games played so far, however `play` ends."""

    def __init__(self, request: Request, status: Status, draw_layers: DrawLayers | None) -> None:
        self._request = request
        self._draw_layers = draw_layers
        self._profile = None if request.profile is None else Lens(request.profile).profile
        pipeline = Pipeline(create_agent(request.agent, request.params), request.seed)
        self.session = Session(pipeline, status, Switches(), self._recording_path)

    def play(self, venue: Venue | None) -> None:
        session, request = self.session, self._request
        if not request.is_for_another_emulator:
            self._prepare(ATARI, has_window=venue is not None)
        elif venue and (profile := self._profile or profile_for_title(venue.open_window().title)):
            self._prepare(EDITIONS[profile.edition])
        with session.switches.obeying_signals():
            if venue is None:
                stage = HeadlessStage(Lens(self._profile), session.switches, request.seconds)
                session.play(stage, request.games)
            else:
                self._play_in_window(venue)

    def _prepare(self, edition: Edition, has_window: bool = True) -> bool:
        """Warm up, unless that is done. Where nothing foretells the edition, its picture does."""
        if edition is self.session.pipeline.edition:
            return False
        message = "Compiling for this machine. Later starts are quick."
        notice = threading.Timer(_SLOW_START_SECONDS, self.session.status.say, [message])
        notice.daemon = True
        notice.start()
        self.session.pipeline.warm_up(edition)
        if has_window:
            warm_up_lens(edition)
        notice.cancel()
        # Neither a sweep of all that was imported nor the recorder's thread may delay a key.
        gc.freeze()
        sys.setswitchinterval(0.001)
        return True

    def _play_in_window(self, venue: Venue) -> None:
        session, request, desktop = self.session, self._request, venue.desktop
        switches = session.switches
        hotkeys = {
            request.pause_key: switches.toggle_pause,
            request.stop_key: lambda: switches.stop("the stop key was pressed"),
        }
        with ExitStack() as stack:
            screen = stack.enter_context(Screen())
            stack.enter_context(Hotkeys(desktop, hotkeys))
            window = venue.open_window()
            lens = Lens(self._profile, window.title)
            self._refuse_clashing_hotkeys(lens.profile.keys)
            camera = Camera(desktop, screen, lens, window, request.region)
            self._show_layers(stack, venue, camera, screen)
            keyboard = stack.enter_context(Keyboard(desktop, window))
            session.status.say(
                f"Playing {window.title!r}. {request.pause_key.title()} pauses and resumes;"
                f" {request.stop_key.title()} stops."
            )
            bring_forward(desktop, window)
            switches.stop_after(request.seconds)
            feed = Feed(desktop, camera, keyboard, switches, session.announce)
            self._play_feed(feed, lens.profile.keys)

    def _play_feed(self, feed: Feed, keys: Keys) -> None:
        session, request = self.session, self._request
        try:
            starter = Starter(feed, keys.start_keys, request.wait_seconds, self._prepare)
            session.play(WindowStage(feed, keys, starter), request.games)
            if not session.games and feed.pause_reason and session.switches.is_out_of_time:
                if feed.pause_reason == NO_GAME and feed.no_game_error:
                    raise feed.no_game_error
                raise MspacbotError(f"No game was played: {feed.pause_reason}. Bring it into view.")
        except NoGameError as error:
            image = feed.camera.failed_image
            # A region may hold anything at all. Only a window that the user named is kept.
            if image is None or request.title is None or request.no_record:
                raise
            raise NoGameError(f"{error} {keep_evidence(image, 'failed')}") from error

    def _show_layers(self, stack: ExitStack, venue: Venue, camera: Camera, screen: Screen) -> None:
        if self._draw_layers is None:
            return
        from mspacbot.live.layers_window import LayersWindow  # pygame is slow to import.

        layers = stack.enter_context(
            LayersWindow(
                self._draw_layers,
                lambda: venue.desktop.box(camera.window),
                screen.monitors,
                self.session.status.say,
            )
        )
        self.session.watch = layers.show

    def _refuse_clashing_hotkeys(self, keys: Keys) -> None:
        for hotkey in (self._request.pause_key, self._request.stop_key):
            if hotkey in keys.names:
                raise InputError(
                    f"The game needs the key {hotkey!r}. Give another --pause-key or --stop-key."
                )

    def _recording_path(self, game: int) -> Path | None:
        if self._request.no_record:
            return None
        return self._request.named_recording(game) or new_recording_path()
