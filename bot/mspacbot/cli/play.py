"""`mspacbot play`."""

import json
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mspacbot.cli.options import (
    AgentOption,
    GhostsOption,
    JsonOption,
    ParamsOption,
    ProfileOption,
    SaveFailedOption,
    SeedOption,
    option,
    time_option,
)
from mspacbot.core.errors import InputError
from mspacbot.core.versions import versions

if TYPE_CHECKING:
    from mspacbot.live.request import Request

_WAIT_SECONDS = 30.0
"""The default outlasts the cartridge's title screen, on which the game cannot be found."""


def play(
    context: typer.Context,
    command: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[-- COMMAND...]", help="Start this program, play it, and close it."
        ),
    ] = None,
    window: Annotated[
        str | None, option("TITLE", "Play the window whose title or program's name has this text.")
    ] = None,
    region: Annotated[
        str | None, option("LEFT,TOP,WIDTH,HEIGHT", "Play this part of the screen.")
    ] = None,
    emulator: Annotated[
        str | None, option("NAME", "Start stella, mame or retroarch, play it, and close it.")
    ] = None,
    headless: Annotated[
        bool, option(None, "Play with no window, at full speed.", "--headless")
    ] = False,
    background: Annotated[
        bool, option(None, "Play on a display of its own, so that you can work.", "--background")
    ] = False,
    human: Annotated[
        bool, option(None, "Open the built-in emulator for you to play.", "--human")
    ] = False,
    watch: Annotated[
        bool, option(None, "You play. The bot advises and records, and presses no key.", "--watch")
    ] = False,
    reaction: Annotated[
        float | None, time_option("Allow for a hand this late; 0.3 with --watch.")
    ] = None,
    sound: Annotated[bool, option(None, "Beep when you are in danger.", "--sound")] = False,
    agent: AgentOption = None,
    params: ParamsOption = None,
    profile: ProfileOption = None,
    keys: Annotated[
        str | None, option("KEYS", "The game's keys: wasd, or UP,DOWN,LEFT,RIGHT,START.")
    ] = None,
    seed: SeedOption = 0,
    games: Annotated[int, option("N", "How many games to play. 0 plays until stopped.", min=0)] = 1,
    ghosts: GhostsOption = 4,
    seconds: Annotated[float | None, time_option("Stop after this long.")] = None,
    wait: Annotated[
        float, time_option("How long to wait for a game to appear in the window.")
    ] = _WAIT_SECONDS,
    record: Annotated[
        Path | None, option("FILE", "Record to this file, not to the folder of stored games.")
    ] = None,
    no_record: Annotated[bool, option(None, "Record nothing.", "--no-record")] = False,
    save_failed: SaveFailedOption = None,
    show: Annotated[
        bool | None,
        option(None, "Show the bot's advice in a window, as --watch does.", "--show/--no-show"),
    ] = None,
    layers: Annotated[
        str | None, option("NAMES", "What --show draws: any of maze, read, ghosts, weights, path.")
    ] = None,
    pause_key: Annotated[str, option("KEY", "This key hands the game to you, and back.")] = "home",
    stop_key: Annotated[str, option("KEY", "This key stops the bot.")] = "end",
    as_json: JsonOption = False,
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
            with status:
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

    with open_desktop() as desktop, BuiltInEmulator(seed, ghosts) as emulator:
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
