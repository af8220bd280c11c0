"""`mspacbot calibrate`"""

import json
from pathlib import Path

import typer

from mspacbot.cli import options
from mspacbot.cli.options import flag, option
from mspacbot.core.errors import InputError

_DEFAULT_NAME = "mine"


def calibrate(
    window: str | None = option("--window TITLE", "The window whose title contains this."),
    file: Path | None = option("--from FILE", "A screenshot, a video or a folder of images."),
    region: str | None = option(
        "--region LEFT,TOP,WIDTH,HEIGHT", "Look only here, on the screen or in FILE."
    ),
    drag: bool = flag("--drag", "Show where the game is with the mouse: click or drag."),
    name: str | None = option("--name NAME", f"The profile's name. Default: {_DEFAULT_NAME}."),
    out: Path | None = option("--out DIR", "Write the profile here, and not under a --name."),
    keys: str | None = option(
        "--keys UP,DOWN,LEFT,RIGHT,START", "The game's keys, as in w,s,a,d,f2. `ask` asks for each."
    ),
    no_keys: bool = flag("--no-keys", "Do not test the keys by pressing them in the game."),
    profile: str | None = option(
        "--profile NAME_OR_DIR", "The profile to check, or to take keys from."
    ),
    check: bool = flag("--check", "Show where a profile no longer fits, and change nothing."),
    save_failed: Path | None = options.SAVE_FAILED,
    as_json: bool = options.JSON,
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
        report = job.calibrate(subject, place, keys, profile, not no_keys)
    print(json.dumps(report.fields) if as_json else report.text)
    if report.next_step:
        typer.echo(report.next_step, err=True)
    raise typer.Exit(report.exit_status)


def _refuse_both(first_name: str, first: object, second_name: str, second: object) -> None:
    if first is not None and second is not None:
        raise InputError(f"Give {first_name} or {second_name}, not both.")
