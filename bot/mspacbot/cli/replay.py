"""`mspacbot replay`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from mspacbot.cli import options
from mspacbot.cli.options import option
from mspacbot.core.errors import InputError

_FILE = (
    "A recording, a video or a folder of images. Without one, the latest game. --check takes many."
)
Files = Annotated[list[Path] | None, typer.Argument(metavar="FILE", help=_FILE)]
Html = Annotated[Path | None, option("OUT", "Write the viewer as one file that works offline.")]
Video = Annotated[Path | None, option("OUT", "Write an MP4 or a GIF with the layers.")]
Layers = Annotated[str, option("NAMES", "The layers that --video draws.")]
Verify = Annotated[bool, option(None, "Rerun reader and agent; fail if they differ.", "--verify")]
Check = Annotated[bool, option(None, "Test a clip's expectations against today's code.", "--check")]
Rival = Annotated[str | None, option("NAME", "Show where this agent, or FILE.py:CLASS, differs.")]
PlayFrom = Annotated[int | None, option("FRAME", "Let --agent play on: does she survive?", min=0)]
Seconds = Annotated[float | None, option("N", "Play on for this long, through any death.")]
Cut = Annotated[str | None, option("A:B", "Keep the frames from A up to, but not with, B.")]
Out = Annotated[Path | None, option("FILE", "Record the cut, a video, or what was played on.")]
Expect = Annotated[
    list[str] | None,
    option("CLAIM@A:B", "For the cut: survives, move=left, or a reading such as lives=2."),
]
Forbid = Annotated[list[str] | None, option("MOVE@A:B", "A move for the cut to forbid.")]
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
    layers: Layers = "maze,read,ghosts,weights,path",
    verify: Verify = False,
    check: Check = False,
    agent: Rival = None,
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
    from mspacbot.viewer.page import Page
    from mspacbot.viewer.server import serve

    if serves and as_json:
        raise InputError("--serve prints only the viewer's address. Leave out --json.")
    plays_on = play_from is not None
    has_job = any((out, html, video, verify, check, agent, params, plays_on))
    if list_games:
        if files or cut or has_job:
            raise InputError("--list takes no file and no other job. Run it alone.")
        return list_recordings(as_json)
    if files and len(files) > 1:
        if not check or any((out, html, video, verify, cut, expect, forbid, plays_on, serves)):
            raise InputError("Only --check, with no other job, takes many files. Give one.")
        raise typer.Exit(_check_each(files, agent, params, as_json))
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
    if cut is not None and not (has_job or as_json or serves):
        raise InputError("--cut needs somewhere to go. Add --out FILE, --html OUT or --video OUT.")
    file, layer_names = find_game(files[0] if files else None), parse_layers(layers)
    check_outputs([out, html, video], [file, params, *files_named(agent, profile=profile)], force)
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
        if play_from is not None:
            game.play_from(play_from, seconds, out)
        elif game.rival and not check:
            game.compare(for_viewer=bool(html or serves))
        if html:
            Page.of(game).write(html, force)
            game.wrote("html", html)
        if video:
            game.write_video(video, layer_names)
        game.tell_doubts()
        if as_json:
            print(json.dumps(game.summary()))
        elif serves or not any((out, html, video, verify, check, game.rival, plays_on)):
            serve(Page.of(game), open_browser=not no_browser)
        raise typer.Exit(int(game.has_failed))


def _say_nothing(line: str) -> None:
    """With --json, the one object is all that is printed."""


def _check_each(files: list[Path], agent: str | None, params: Path | None, as_json: bool) -> int:
    from mspacbot.replay.check_many import check_many

    say: Callable[[str], None] = _say_nothing if as_json else print
    results, status = check_many(files, agent, params, say)
    if as_json:
        print(json.dumps({"files": results}))
    return status
