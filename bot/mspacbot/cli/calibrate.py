"""`mspacbot calibrate`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from mspacbot.cli.options import JsonOption, SaveFailedOption, option
from mspacbot.core.errors import InputError

_DEFAULT_NAME = "mine"


def calibrate(
    window: Annotated[str | None, option("TITLE", "The window whose title contains this.")] = None,
    file: Annotated[
        Path | None, option("FILE", "A screenshot, a video or a folder of images.", "--from")
    ] = None,
    region: Annotated[
        str | None,
        option("LEFT,TOP,WIDTH,HEIGHT", "Look only here, on the screen or in FILE.", "--region"),
    ] = None,
    drag: Annotated[
        bool, option(None, "Show where the game is with the mouse: click or drag.", "--drag")
    ] = False,
    name: Annotated[
        str | None, option("NAME", f"The profile's name. Default: {_DEFAULT_NAME}.")
    ] = None,
    out: Annotated[Path | None, option("DIR", "Write to this folder instead.")] = None,
    keys: Annotated[
        str | None,
        option("UP,DOWN,LEFT,RIGHT,START", "Such as w,s,a,d,f2. `ask` asks for each.", "--keys"),
    ] = None,
    no_keys: Annotated[
        bool, option(None, "Do not test the keys by pressing them in the game.", "--no-keys")
    ] = False,
    profile: Annotated[
        str | None,
        option("NAME_OR_DIR", "The profile to check, or to take keys from.", "--profile"),
    ] = None,
    check: Annotated[
        bool, option(None, "Show where a profile no longer fits, and change nothing.", "--check")
    ] = False,
    save_failed: SaveFailedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the game in a window or a file, and save how it is drawn as a profile."""
    if file is None and window is None and region is None and not drag:
        raise InputError("Say where the game is: --window TITLE, --from FILE, --region or --drag.")
    _refuse_both("--from", file, "--window", window)
    _refuse_both("--region", region, "--drag", drag or None)
    _refuse_both("--name", name, "--out", out)

    from mspacbot.calibrate import job
    from mspacbot.core.arrays import parse_region

    box = None if region is None else parse_region(region)
    subject = job.Subject(file, window, box, drag, save_failed)
    if check:
        report = job.check(subject, profile or out or name or _DEFAULT_NAME)
    else:
        place = out or (_DEFAULT_NAME if name is None else name)
        report = job.calibrate(subject, place, keys, profile, not no_keys, _say)
    print(json.dumps(report.fields) if as_json else report.text)
    _say(report.next_step)
    raise typer.Exit(report.exit_status)


def _refuse_both(first_name: str, first: object, second_name: str, second: object) -> None:
    if first is not None and second is not None:
        raise InputError(f"Give {first_name} or {second_name}, not both.")


def _say(message: str) -> None:
    if message:
        typer.echo(message, err=True)
