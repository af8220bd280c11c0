"""`mspacbot replay`."""

from pathlib import Path
from typing import Annotated

import typer

from mspacbot.cli import options
from mspacbot.cli.options import option
from mspacbot.core.errors import InputError

_FILE = "A recording, a video or a folder of images. Without one, the latest game."
File = Annotated[Path | None, typer.Argument(metavar="FILE", help=_FILE)]
Html = Annotated[Path | None, option("OUT", "Write the viewer as one file that works offline.")]
Video = Annotated[Path | None, option("OUT", "Write an MP4 or a GIF with the layers.")]
Layers = Annotated[str, option("NAMES", "The layers that --video draws.")]
Verify = Annotated[bool, option(None, "Rerun reader and agent; fail if they differ.", "--verify")]
Check = Annotated[bool, option(None, "Test a clip's expectations against today's code.", "--check")]
Rival = Annotated[str | None, option("NAME", "Show where this agent, or FILE.py:CLASS, differs.")]
Cut = Annotated[str | None, option("A:B", "Keep the frames from A up to, but not with, B.")]
Out = Annotated[Path | None, option("FILE", "Write the cut, or a video, as a recording.")]
Expect = Annotated[list[str] | None, option("FIELD=VALUE@A:B", "A reading for the cut to expect.")]
Forbid = Annotated[list[str] | None, option("MOVE@A:B", "A move for the cut to forbid.")]
List = Annotated[bool, option(None, "List the stored games.", "--list")]
NoBrowser = Annotated[bool, option(None, "Only print the viewer's address.", "--no-browser")]


def replay(
    file: File = None,
    html: Html = None,
    video: Video = None,
    layers: Layers = "maze,read,ghosts,weights,path",
    verify: Verify = False,
    check: Check = False,
    agent: Rival = None,
    params: options.ParamsOption = None,
    cut: Cut = None,
    out: Out = None,
    expect: Expect = None,
    forbid: Forbid = None,
    list_games: List = False,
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
    from mspacbot.replay.draw import parse_layers
    from mspacbot.replay.export import VIDEO_SUFFIXES
    from mspacbot.replay.footage import Source
    from mspacbot.replay.jobs import Replay
    from mspacbot.replay.listing import find_game, list_recordings
    from mspacbot.viewer.page import Page
    from mspacbot.viewer.server import serve

    has_job = any((out, html, video, verify, check, agent, params))
    if list_games:
        if file or cut or has_job:
            raise InputError("--list takes no file and no other job. Run it alone.")
        return list_recordings(as_json)
    if (expect or forbid) and out is None:
        raise InputError("An expectation is kept in a clip. Add --cut A:B --out FILE.")
    if cut is not None and not (has_job or as_json):
        raise InputError("--cut needs somewhere to go. Add --out FILE, --html OUT or --video OUT.")
    file, layer_names = find_game(file), parse_layers(layers)
    check_outputs([out, html, video], [file, params, *files_named(agent, profile=profile)], force)
    check_suffix(video, VIDEO_SUFFIXES)
    with Replay(as_json, force) as game:
        game.open(Source(file, profile, region), agent, params, seed)
        if cut is not None or out:
            game.cut(":" if cut is None else cut, out, expect or [], forbid or [])
        if verify:
            game.verify()
        if check:
            game.check()
        elif game.rival:
            game.compare()
        if html:
            Page.of(game).write(html, force)
            game.wrote("html", html)
        if video:
            game.write_video(video, layer_names)
        if not any((out, html, video, verify, check, game.rival, as_json)):
            serve(Page.of(game), open_browser=not no_browser)
        raise typer.Exit(game.finish())
