"""`mspacbot replay`."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mspacbot.cli import options
from mspacbot.cli.options import option
from mspacbot.core.errors import InputError
from mspacbot.core.times import parse_seconds

if TYPE_CHECKING:
    from mspacbot.replay.jobs import BeforeDeath

_FILE = (
    "A recording, a video or a folder of images. Without one, the latest game. "
    "--check and --play-from take many."
)
Files = Annotated[list[Path] | None, typer.Argument(metavar="FILE", help=_FILE)]
Html = Annotated[Path | None, option("OUT", "Write the viewer as one file that works offline.")]
Video = Annotated[Path | None, option("OUT", "Write the game, with its layers, as MP4 or GIF.")]
Png = Annotated[Path | None, option("OUT", "Write one frame, with its layers, as a PNG.")]
PngFrame = Annotated[int | None, option("N", "The frame for --png. By default the last death's.")]
Layers = Annotated[str, option("NAMES", "The layers that --video and --png draw.")]
NoCaption = Annotated[bool, option(None, "Leave the words off --video and --png.", "--no-caption")]
Verify = Annotated[bool, option(None, "Rerun the game; fail on any difference.", "--verify")]
Check = Annotated[bool, option(None, "Test a clip's --expect and --forbid claims.", "--check")]
OtherAgent = Annotated[str | None, option("NAME", "The agent to compare with, or to rerun.")]
_PLAY_FROM = "Let --agent take over at this frame, or at a time before the last death, such as 2s."
PlayFrom = Annotated[str | None, option("WHEN", _PLAY_FROM)]
Seconds = Annotated[float | None, options.time_option("With --play-from, play this long.")]
Cut = Annotated[str | None, option("A:B", "Keep frames A up to B, or times as in 5s:15s.")]
Out = Annotated[
    Path | None, option("FILE", "Write a recording: of the cut, a video, or --play-from.")
]
Expect = Annotated[
    list[str] | None,
    option("CLAIM@A:B", "What the cut must show: survives, move=left, or a reading like lives=2."),
]
Forbid = Annotated[list[str] | None, option("MOVE@A:B", "A move that must not be made in the cut.")]
List = Annotated[bool, option(None, "List the stored games.", "--list")]
Serve = Annotated[bool, option(None, "Open the viewer after the other jobs.", "--serve")]
NoBrowser = Annotated[
    bool, option(None, "Serve the viewer, but only print its address.", "--no-browser")
]

MOST_SECONDS = 86_400


def replay(
    files: Files = None,
    html: Html = None,
    video: Video = None,
    png: Png = None,
    frame: PngFrame = None,
    layers: Layers = "maze,read,ghosts,weights,path",
    no_caption: NoCaption = False,
    verify: Verify = False,
    check: Check = False,
    agent: OtherAgent = None,
    params: options.ParamsOption = None,
    play_from: PlayFrom = None,
    seconds: Seconds = None,
    cut: Cut = None,
    out: Out = None,
    expect: Expect = None,
    forbid: Forbid = None,
    list_games: List = False,
    serves: Serve = False,
    no_browser: NoBrowser = False,
    force: options.ForceOption = False,
    profile: options.ProfileOption = None,
    region: options.RegionOption = None,
    seed: options.SeedOption = 0,
    as_json: options.JsonOption = False,
) -> None:
    """See a game again, with what the bot read and why it moved as it did."""
    from mspacbot.cli.inputs import files_named
    from mspacbot.devices.output import check_outputs, check_suffix
    from mspacbot.devices.terminal import tell
    from mspacbot.replay.draw import parse_layers
    from mspacbot.replay.export import VIDEO_SUFFIXES
    from mspacbot.replay.footage import Source
    from mspacbot.replay.jobs import Replay
    from mspacbot.replay.listing import find_game, list_recordings
    from mspacbot.replay.many import Clips
    from mspacbot.viewer.page import Page
    from mspacbot.viewer.server import serve

    if serves and as_json:
        raise InputError("--serve prints only the viewer's address. Leave out --json.")
    start = None if play_from is None else _parse_start(play_from)
    plays_on, has_output = start is not None, any((out, html, video, png))
    has_job = any((has_output, verify, check, agent, params, plays_on))
    if list_games:
        if files or cut or has_job:
            raise InputError("--list takes no file and no other job. Run it alone.")
        return list_recordings(as_json)
    if (expect or forbid) and (out is None or plays_on):
        raise InputError(
            "An expectation is kept in a clip. Add --cut A:B --out FILE."
            if out is None
            else "An expectation is kept in a cut. Leave out --play-from."
        )
    if seconds is not None and not (plays_on and 0 < seconds <= MOST_SECONDS):
        raise InputError(
            f"--seconds goes with --play-from. Give a number above 0, up to {MOST_SECONDS:,}."
        )
    if frame is not None and png is None:
        raise InputError("--frame chooses the frame of a picture. Add --png OUT.")
    if files and len(files) > 1:
        if check == plays_on or any((has_output, verify, cut, serves)):
            raise InputError(
                "Only --check or --play-from, with no other job, takes many files. Give one."
            )
        clips = Clips(files, agent, params, _say_nothing if as_json else print)
        results, status = clips.check() if start is None else clips.play_from(start, seconds)
        if as_json:
            print(json.dumps(results))
        raise typer.Exit(status)
    if cut is not None and not (has_job or as_json or serves):
        raise InputError("--cut needs somewhere to go. Add --out FILE, --html OUT or --video OUT.")
    file, layer_names = find_game(files[0] if files else None), parse_layers(layers)
    inputs = [file, params, *files_named(agent, profile=profile)]
    check_outputs([out, html, video, png], inputs, force)
    check_suffix(png, [".png"])
    check_suffix(video, VIDEO_SUFFIXES)
    with Replay(_say_nothing if as_json else tell if serves else print, force) as game:
        game.open(Source(file, profile, region), agent, params, seed)
        if cut is not None or (out and not plays_on):
            game.cut(
                ":" if cut is None else cut, None if plays_on else out, expect or [], forbid or []
            )
        if verify:
            game.verify()
        if check:
            game.check()
        if start is not None:
            game.play_from(start, seconds, out)
        elif game.other_agent and not check:
            game.compare(for_viewer=bool(html or serves))
        if html:
            Page.of(game).write(html, force)
            game.wrote("html", html)
        if video:
            game.write_video(video, layer_names, captions=not no_caption)
        if png:
            game.write_png(png, layer_names, frame, captions=not no_caption)
        if serves or not any((as_json, has_output, verify, check, game.other_agent, plays_on)):
            serve(Page.of(game), not no_browser, when_scanned=game.tell_doubts)
        game.tell_doubts()
        if as_json:
            print(json.dumps(game.summary()))
        raise typer.Exit(int(game.has_failed))


def _say_nothing(line: str) -> None:
    """With --json, the one object is all that is printed."""


def _parse_start(text: str) -> "int | BeforeDeath":
    from mspacbot.replay.jobs import BeforeDeath

    if re.fullmatch(r"[0-9]{1,15}", text.strip()):
        return int(text)
    if time := re.fullmatch(r"-?([0-9.].*[a-z])", text.strip()):
        return BeforeDeath(parse_seconds(time[1]))
    raise InputError(
        f"--play-from is {text!r}. Give a frame, as 640, or a time before the death, as 2s."
    )
