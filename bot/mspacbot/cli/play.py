"""`mspacbot play`."""

import json
import math
import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from mspacbot.cli import options
from mspacbot.cli.options import flag, option, time_option
from mspacbot.core.errors import InputError
from mspacbot.core.versions import versions

if TYPE_CHECKING:
    from mspacbot.live.request import Request

_WAIT_SECONDS = 30.0
"""The default outlasts the cartridge's title screen, on which the game cannot be found."""


def play(
    context: typer.Context,
    command: list[str] | None = typer.Argument(
        None, metavar="[-- COMMAND...]", help="Start this program, play it, and close it."
    ),
    window: str | None = option(
        "--window TITLE", "Play the window whose title or program's name has this text."
    ),
    region: str | None = option("--region LEFT,TOP,WIDTH,HEIGHT", "Play this part of the screen."),
    emulator: str | None = option(
        "--emulator NAME", "Start stella, mame or retroarch, play it, and close it."
    ),
    headless: bool = flag("--headless", "Play with no window, at full speed."),
    background: bool = flag("--background", "Play on a display of its own, so that you can work."),
    human: bool = flag("--human", "Open the built-in emulator for you to play."),
    watch: bool = flag("--watch", "You play. The bot advises and records, and presses no key."),
    reaction: float | None = time_option(
        "--reaction", "The player's reaction time, which advice allows for. With --watch it is 0.3."
    ),
    sound: bool = flag("--sound", "Beep when you are in danger."),
    agent: str | None = options.AGENT,
    params: Path | None = options.PARAMS,
    profile: str | None = options.PROFILE,
    keys: str | None = option("--keys KEYS", "The game's keys: wasd, or UP,DOWN,LEFT,RIGHT,START."),
    seed: int = options.SEED,
    games: int = option("--games N", "How many games to play. 0 plays until stopped.", 1, min=0),
    ghosts: int = options.GHOSTS,
    seconds: float | None = time_option("--seconds", "Stop after this long."),
    wait: float = time_option("--wait", "How long to wait for a game to appear.", _WAIT_SECONDS),
    record: Path | None = option("--record FILE", "Record to this file, not to the stored games."),
    no_record: bool = flag("--no-record", "Record nothing."),
    save_failed: Path | None = options.SAVE_FAILED,
    show: bool | None = flag(
        "--show/--no-show", "Show the bot's advice in a window, as --watch does.", None
    ),
    layers: str | None = option(
        "--layers NAMES", "What --show draws: any of maze, read, ghosts, weights, path."
    ),
    pause_key: str = option("--pause-key KEY", "This key hands the game to you, and back.", "home"),
    stop_key: str = option("--stop-key KEY", "This key stops the bot.", "end"),
    as_json: bool = options.JSON,
) -> None:
    """Play the built-in emulator, or a game in any window, by screen and keys."""
    from mspacbot.core.arrays import parse_region
    from mspacbot.live.request import ENDLESS, Request

    if command and context.meta["arguments"][-len(command) - 1 :] != ["--", *command]:
        raise InputError(
            f"{command[0]!r} is no option. To start a program, put it last, after --. "
            "To play an open window, use --window."
        )
    if human and (headless or command or (window, region, emulator) != (None, None, None)):
        raise InputError("--human opens the built-in emulator's window. For another, use --watch.")
    if human and background:
        raise InputError("--human and --background do not go together. Give one of them.")
    request = Request(
        agent=agent,
        params=params,
        profile=profile,
        seed=seed,
        games=ENDLESS if human or games == 0 else games,
        ghosts=ghosts,
        seconds=math.inf if seconds is None else seconds,
        title=window,
        region=None if region is None else parse_region(region),
        emulator=emulator and emulator.lower(),
        command=tuple(command or ()),
        keys=keys,
        headless=headless,
        background=background,
        watch=watch or human,
        reaction_seconds=reaction,
        sound=sound,
        layers=layers,
        show=watch if show is None else show,
        record=record,
        no_record=no_record or (human and not watch and record is None),
        save_failed=save_failed,
        wait_seconds=wait,
        pause_key=pause_key.lower(),
        stop_key=stop_key.lower(),
    )
    if not human or watch or show or record or sound:
        raise typer.Exit(_run_session(request, as_json))
    if agent or as_json or reaction is not None:
        raise InputError("--human by itself runs no bot. Add --show or --record, or use --watch.")
    _let_a_person_play(seed, ghosts)


def _run_session(request: "Request", as_json: bool) -> int:
    from mspacbot.live.request import open_target
    from mspacbot.live.status import Status

    status, users_environment = Status(), dict(os.environ)
    with open_target(request, status.say) as target:
        # This import is late, so that the emulator's process loads at the same time.
        from mspacbot.live.play import LivePlay

        live = LivePlay(request, status, users_environment)
        session = live.session
        try:
            with status.line:
                live.play(target)
        except BaseException:
            if session.games:  # A failure in the third game must not lose the first two.
                _report(session.to_dict(), as_json)
            raise
    if session.switches.stop_reason:
        status.say(f"Stopped: {session.switches.stop_reason}.")
    try:
        live.wait_for_debriefs()
    finally:  # A second Ctrl-C gives up the debrief, but not the scores.
        _report(session.to_dict(), as_json)
    return session.switches.exit_status


def _let_a_person_play(seed: int, ghosts: int) -> None:
    from mspacbot.devices.desktop.system import open_desktop
    from mspacbot.devices.emulator import BuiltInEmulator
    from mspacbot.devices.windows import bring_forward

    with open_desktop() as desktop, closing(BuiltInEmulator(seed, ghosts)) as emulator:
        bring_forward(desktop, emulator.open(desktop))
        typer.echo("Arrow keys move, F2 starts a new game. Close the window to end.", err=True)
        emulator.wait_until_closed()


def _report(result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(result | {"versions": versions()}))
        return
    for number, game in enumerate(result["games"], 1):
        score = "unknown" if game["score"] is None else f"{game['score']:,}"
        level = f", level {game['level']}" if game["level"] else ""
        print(f"Game {number}: score {score}{level}{'' if game['finished'] else ' (unfinished)'}")
        for doubt in game["doubts"]:
            print(f"  Unsure: {doubt}.")
        if game["recording"]:
            print(f"  Recording: {game['recording']}")
        for line in game["debrief"]:
            print(f"  {line}")
    if len(result["games"]) > 1 and result["mean_score"] is not None:
        print(f"Mean score: {result['mean_score']:,.0f}")
