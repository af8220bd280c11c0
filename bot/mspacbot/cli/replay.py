"""`mspacbot replay`: its options. The work is in `replay_jobs`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mspacbot.cli.options import (
    ForceOption,
    JsonOption,
    ParamsOption,
    ProfileOption,
    RegionOption,
    SeedOption,
)
from mspacbot.core.errors import InputError


def _option(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text)


def replay(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            help="A recording, a video or a folder of images. Without one, the latest game.",
        ),
    ] = None,
    html: Annotated[
        Path | None, _option("--html", "OUT", "Write the viewer as one file that works offline.")
    ] = None,
    video: Annotated[
        Path | None, _option("--video", "OUT", "Write an MP4 or a GIF with the layers.")
    ] = None,
    layers: Annotated[
        str, _option("--layers", "NAMES", "The layers that --video draws.")
    ] = "maze,read,ghosts,weights,path",
    verify: Annotated[
        bool, _option("--verify", None, "Rerun reader and agent; fail at the first difference.")
    ] = False,
    check: Annotated[
        bool, _option("--check", None, "Test a clip's expectations against today's code.")
    ] = False,
    agent: Annotated[
        str | None,
        _option(
            "--agent", "NAME", "Show where this agent, or FILE.py:CLASS, would decide otherwise."
        ),
    ] = None,
    params: ParamsOption = None,
    cut: Annotated[
        str | None, _option("--cut", "A:B", "Keep the frames from A up to, but not with, B.")
    ] = None,
    out: Annotated[
        Path | None, _option("--out", "FILE", "Write the cut, or a video, as a recording.")
    ] = None,
    expect: Annotated[
        list[str] | None,
        _option("--expect", "FIELD=VALUE@A:B", "A corrected reading for the cut to carry."),
    ] = None,
    forbid: Annotated[
        list[str] | None, _option("--forbid", "MOVE@A:B", "A forbidden move for the cut to carry.")
    ] = None,
    list_games: Annotated[bool, _option("--list", None, "List the stored games.")] = False,
    no_browser: Annotated[
        bool, _option("--no-browser", None, "Print the viewer's address without opening it.")
    ] = False,
    force: ForceOption = False,
    profile: ProfileOption = None,
    region: RegionOption = None,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """See a game again, with what the bot read and why it moved as it did."""
    if list_games:
        if any((file, html, video, verify, check, agent, params, cut, out)):
            raise InputError("--list takes no file and no other job. Run it alone.")
        from mspacbot.cli.replay_list import list_recordings

        list_recordings(as_json)
        return
    if (expect or forbid) and out is None:
        raise InputError("An expectation is kept in a clip. Add --cut A:B --out FILE.")
    if cut is not None and not any((out, html, video, verify, check, agent, params, as_json)):
        raise InputError("--cut needs somewhere to go. Add --out FILE, --html OUT or --video OUT.")

    from mspacbot.cli.replay_jobs import Replay

    with Replay(as_json, force, agent, params) as job:
        job.check_outputs(file, out, html, video, layers, profile)
        job.open(file, profile, region, seed)
        if cut is not None or out:
            job.cut(":" if cut is None else cut, out, expect or [], forbid or [])
        if verify:
            job.verify()
        if check:
            job.check()
        elif job.rival:
            job.compare()
        if html:
            job.write_html(html)
        if video:
            job.write_video(video, layers)
        if not any((out, html, video, verify, check, job.rival, as_json)):
            job.serve(open_browser=not no_browser)
        job.finish()
