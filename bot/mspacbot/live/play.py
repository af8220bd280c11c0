"""Putting a session together from a request, and playing it."""

import gc
import sys
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext, suppress
from functools import cache, partial
from pathlib import Path

from mspacbot.agents.registry import coach_from, create_agent
from mspacbot.core.agent import Agent
from mspacbot.core.edition import Edition
from mspacbot.core.errors import InputError, NoGameError
from mspacbot.devices.desktop.interface import Desktop, Window
from mspacbot.devices.keyboard import Hotkeys, Keyboard, code_of
from mspacbot.devices.windows import bring_forward
from mspacbot.editions.registry import BUILT_IN, EDITIONS
from mspacbot.live.advice import warm_up_advice
from mspacbot.live.figures import GameFigures
from mspacbot.live.headless import HeadlessBackend
from mspacbot.live.request import Request, Target
from mspacbot.live.session import Session
from mspacbot.live.show.window import ShowWindow
from mspacbot.live.status import Status
from mspacbot.live.switches import Switches
from mspacbot.live.window.backend import SHE_IS_NOT_FOUND, WindowBackend
from mspacbot.live.window.camera import Camera, warm_up_lens
from mspacbot.live.window.game_window import GameWindow
from mspacbot.live.window.guard import Guard
from mspacbot.live.window.program import Program, recognise
from mspacbot.live.window.starter import Starter
from mspacbot.loop import Pipeline
from mspacbot.recording.reader import Recording
from mspacbot.recording.store import new_recording_path, size_warning
from mspacbot.replay.debrief import debrief
from mspacbot.replay.draw import CLEAN_LAYERS, parse_layers
from mspacbot.vision.lens import Lens
from mspacbot.vision.profiles import load_profile, parse_keys
from mspacbot.vision.refusal import save_failure


class LivePlay:
    """`session` holds the games played so far, however `play` ends."""

    def __init__(self, request: Request, status: Status, users_environment: dict[str, str]) -> None:
        """`users_environment` names the user's display. Our own may name a private one."""
        self._request, self._say, self._users_environment = request, status.say, users_environment
        self._layers = CLEAN_LAYERS if request.layers is None else parse_layers(request.layers)
        self._debriefs: list[threading.Thread] = []
        self._has_warned_of_size = self._has_ended = False
        self._lens = Lens(request.profile)
        keys = {} if request.keys is None else {"keys": parse_keys(request.keys)}
        self._recognise = cache(
            partial(recognise, given=self._lens.profile.model_copy(update=keys))
        )
        pipeline = Pipeline(_agent_for(request), request.seed)
        self.session = Session(pipeline, status, Switches(), self._recording_path, self._after_game)

    def play(self, target: Target | None) -> None:
        session, request = self.session, self._request
        self._warn_of_size()
        with self._show_window() as show:
            if not request.is_for_another_emulator:
                self._prepare(BUILT_IN, has_window=target is not None)
            elif target and (name := self._profile_name(target)):
                self._prepare(EDITIONS[load_profile(name).edition])
            with session.switches.enforcing_stop():
                if target is None:
                    backend = HeadlessBackend(
                        self._lens, session.switches, request.seconds, request.ghosts
                    )
                    session.play(backend, request.games)
                else:
                    self._play_in_window(target, show)

    def wait_for_debriefs(self) -> None:
        """Wait for the debriefs. Call it once the game's window is gone."""
        self._has_ended = True  # From now on debriefs go into the final report.
        for thread in self._debriefs:
            thread.join()

    def _show_window(self) -> AbstractContextManager[ShowWindow | None]:
        if not self._request.show:
            return nullcontext()
        games = self.session.games
        return closing(ShowWindow(self._say, self._layers, games, self._users_environment))

    def _after_game(self, game: GameFigures) -> None:
        """A debrief takes seconds, so it runs on a thread while the person begins the next game."""
        self._warn_of_size()
        if self._request.watch:
            work = partial(self._debrief, game, len(self.session.games))
            self._debriefs.append(threading.Thread(target=work, daemon=True))
            self._debriefs[-1].start()

    def _debrief(self, game: GameFigures, number: int) -> None:
        with suppress(InputError):  # A failure to write the recording is already reported.
            game.debrief = debrief(Recording(game.recording)) if game.recording else []
        if game.debrief and not self._has_ended:
            self._say("\n  ".join([f"Game {number}:", *game.debrief]))

    def _warn_of_size(self) -> None:
        if not self._has_warned_of_size and (warning := size_warning()):
            self._has_warned_of_size = True
            self._say(warning)

    def _profile_name(self, target: Target) -> str | None:
        """Unless the user has named a profile, this opens the window to recognise its program."""
        named = self._request.profile or self._request.emulator
        return named or next(iter(self._recognise(target.open_window()).profiles), None)

    def _prepare(self, edition: Edition, has_window: bool = True) -> bool:
        """Load an edition's kernels. Returns False if they were loaded already."""
        if edition is self.session.pipeline.edition:
            return False
        self.session.pipeline.warm_up(edition)
        if has_window:
            warm_up_lens(edition)
            warm_up_advice(edition)
        # Neither the garbage collector nor the recorder's thread may delay a key for long.
        gc.freeze()
        sys.setswitchinterval(0.001)
        return True

    def _play_in_window(self, target: Target, show: ShowWindow | None) -> None:
        session, request, desktop = self.session, self._request, target.desktop
        switches = session.switches

        def stop() -> None:
            """The bot can be stopped from any window, but a person's game only from its own."""
            if hotkeys.is_for_window or not (request.watch or switches.is_handed_over):
                switches.stop("the stop key was pressed")

        def pause() -> None:
            switches.is_handed_over ^= hotkeys.is_for_window

        actions = {request.stop_key: stop} | ({} if request.watch else {request.pause_key: pause})
        with ExitStack() as stack:
            hotkeys = Hotkeys(desktop, actions)
            if not request.background:  # A private display has no keyboard.
                stack.enter_context(hotkeys)
            window = target.open_window()
            program = self._recognise(window)
            if request.emulator:
                program = program._replace(is_known=True, has_the_game_loaded=True)
            _check_keys(program, actions, desktop)
            lens = Lens(self._profile_name(target))
            session.pipeline.art, session.pipeline.rules = lens.art, lens.profile.rules
            camera = Camera(desktop, lens, window, request.region)
            if show is not None:
                show.open(desktop, None if request.background else window)
                session.listeners.append(show.show)
            if request.sound:
                from mspacbot.live.alarm import Alarm  # Only --sound needs pygame in this process.

                session.listeners.append(Alarm(self._say).watch)
            keyboard = None if request.watch else stack.enter_context(Keyboard(desktop, window))
            if keyboard:
                keyboard.on_timeout = partial(self._say, "Paused: the agent does not answer.")
            hotkeys.withhold_from(window)
            self._say(self._greeting(window, program))
            bring_forward(desktop, window)
            switches.stop_after(request.seconds)
            guard = Guard(program.is_known)
            guard.motion.expects_ready = not request.is_for_another_emulator
            game_window = GameWindow(
                desktop, camera, keyboard, guard, switches, session.announce, hotkeys.withhold_from
            )
            game_window.may_reopen = request.is_for_another_emulator
            game_window.is_in_background = request.background
            self._play_games(game_window, program)

    def _greeting(self, window: Window, program: Program) -> str:
        request = self._request
        pause, stop = request.pause_key.title(), request.stop_key.title()
        if request.background:
            return f"Playing {window.title!r} on a display of its own. Ctrl-C stops."
        if not request.watch:
            return (
                f"Playing {window.title!r}. {pause} hands the game to you, and back; {stop} stops."
            )
        edition = self.session.pipeline.edition or BUILT_IN
        keys = () if edition.has_menus else program.start_keys(edition, was_played=False)
        start = f"{', '.join(keys).title()} starts a game; " if keys else ""
        return f"Watching {window.title!r}, which you play. {start}{stop} stops."

    def _play_games(self, window: GameWindow, program: Program) -> None:
        session, request = self.session, self._request
        try:
            starter = Starter(window, program, request.wait_seconds, self._prepare)
            session.play(backend := WindowBackend(window, starter), request.games)
            if backend.has_never_found_her:
                raise NoGameError(f"Nothing was played: {SHE_IS_NOT_FOUND}.")
            if not session.games and session.switches.is_out_of_time:
                raise window.no_game()
            for game in session.games:
                if not window.guard.key_check.is_proven and game.person_frames < game.frames:
                    game.doubts.append("she was not seen to answer the keys, so it may be a video")
        except NoGameError as error:
            image = window.camera.failed_image
            if image is None or request.save_failed is None:
                raise
            raise NoGameError(
                f"{error} {save_failure(image, window.no_game_error or error, request.save_failed)}"
            ) from error

    def _recording_path(self, game: int) -> Path | None:
        if self._request.no_record:
            return None
        return self._request.named_recording(game) or new_recording_path()


def _agent_for(request: Request) -> Agent:
    """In a person's game the planner advises as the coach. Other agents advise as they play."""
    agent = create_agent(request.agent, request.params)
    if request.reaction_seconds is None and not (request.watch and agent.name == "planner"):
        return agent
    return coach_from(agent, request.reaction_seconds)


def _check_keys(program: Program, hotkeys: Iterable[str], desktop: Desktop) -> None:
    codes = {code_of(name, desktop) for name in hotkeys}
    for edition in EDITIONS.values():
        for name in program.keys(edition).names:
            if code_of(name, desktop) in codes:
                raise InputError(
                    f"The game needs the key {name!r}. Give another --pause-key or --stop-key."
                )
