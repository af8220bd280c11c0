"""`mspacbot calibrate`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mspacbot.cli.options import JsonOption, SaveFailedOption
from mspacbot.core.errors import InputError

if TYPE_CHECKING:
    from mspacbot.calibrate.job import Source
    from mspacbot.calibrate.survey import Finding
    from mspacbot.core.profile import Keys, Profile

_DEFAULT_NAME = "mine"
_KEY_ORDER = ("up", "down", "left", "right", "start")


def _option(name: str, metavar: str | None, description: str) -> Any:
    return typer.Option(name, metavar=metavar, help=description)


def calibrate(
    window: Annotated[
        str | None, _option("--window", "TITLE", "The window whose title contains this.")
    ] = None,
    file: Annotated[
        Path | None, _option("--from", "FILE", "A screenshot, a video or a folder of images.")
    ] = None,
    region: Annotated[
        str | None,
        _option("--region", "LEFT,TOP,WIDTH,HEIGHT", "Look only here, on the screen or in FILE."),
    ] = None,
    drag: Annotated[bool, _option("--drag", None, "Drag a box around the game.")] = False,
    name: Annotated[
        str | None, _option("--name", "NAME", f"The profile's name. Default: {_DEFAULT_NAME}.")
    ] = None,
    out: Annotated[Path | None, _option("--out", "DIR", "Write to this folder instead.")] = None,
    keys: Annotated[
        str | None,
        _option("--keys", "UP,DOWN,LEFT,RIGHT,START", "As in w,s,a,d,f2. START may be several."),
    ] = None,
    no_keys: Annotated[
        bool, _option("--no-keys", None, "Press no key. Otherwise they are tried in a game.")
    ] = False,
    profile: Annotated[
        str | None,
        _option("--profile", "NAME_OR_DIR", "The profile to check, or to take keys from."),
    ] = None,
    check: Annotated[
        bool, _option("--check", None, "Show where a profile no longer fits, and change nothing.")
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

    from mspacbot.calibrate.job import Source
    from mspacbot.calibrate.store import FILE_NAME, folder_for_name, load_profile
    from mspacbot.devices.output import check_free
    from mspacbot.devices.windows import parse_region

    if save_failed:
        check_free(save_failed, force=False)
    box = None if region is None else parse_region(region)
    source = Source(file, window, box, drag, save_failed)
    if check:
        _check(source, profile or out or name or _DEFAULT_NAME, as_json)
        return
    folder = out or folder_for_name(_DEFAULT_NAME if name is None else name)
    chosen = None if keys is None else _parse_keys(keys)
    if chosen is None and profile is not None:
        chosen = load_profile(profile).keys
    made = _make(source, chosen, _replaced(folder / FILE_NAME), tries_keys=not no_keys)
    _save(*made, folder, as_json)
    _say(f"Use it with --profile {str(out or folder.name)!r}.")


def _refuse_both(first_name: str, first: object, second_name: str, second: object) -> None:
    if first is not None and second is not None:
        raise InputError(f"Give {first_name} or {second_name}, not both.")


def _parse_keys(text: str) -> "Keys":
    from pydantic import ValidationError

    from mspacbot.calibrate.store import explain
    from mspacbot.core.profile import Keys

    names = [name.strip() for name in text.split(",")]
    if len(names) < len(_KEY_ORDER):
        raise InputError(f"--keys {text!r} is not five keys. Give UP,DOWN,LEFT,RIGHT,START.")
    start = names[len(_KEY_ORDER) - 1 :]
    table = dict(zip(_KEY_ORDER, names, strict=False)) | ({"start": start} if start[1:] else {})
    try:
        return Keys.model_validate(table)
    except ValidationError as error:
        raise InputError(f"--keys: {explain(error)}.") from None


def _replaced(file: Path) -> "Profile | None":
    from mspacbot.calibrate.store import load_profile

    try:
        return load_profile(file)
    except InputError:
        return None


def _make(
    source: "Source", keys: "Keys | None", old: "Profile | None", tries_keys: bool
) -> tuple["Profile", "Finding", str]:
    """Also what came of trying the keys."""
    from mspacbot.calibrate.job import open_window, survey_file
    from mspacbot.calibrate.program import recognise
    from mspacbot.core.profile import Profile
    from mspacbot.live.keytest import try_keys

    def chosen_for(finding: "Finding") -> "Keys | None":
        """Keys that were set by hand outlive a new calibration of that edition under that name."""
        return keys or (old.keys if old and old.edition == finding.study.edition.name else None)

    if source.file is not None:
        finding = survey_file(source)
        return finding.to_profile(chosen_for(finding)), finding, "not tried"
    with open_window(source) as (live, finding):
        chosen = chosen_for(finding)
        program = recognise(live.window, Profile(version=1, keys=chosen) if chosen else None)
        profile = finding.to_profile(program.keys(finding.study.edition))
        if not tries_keys:
            return profile, finding, "not tried"
        seconds, has_started = try_keys(live, profile, program, _say)
        tried = f"{'all' if has_started else 'the first four'} arrive, lag {1000 * seconds:.0f} ms"
        return profile.model_copy(update={"lag_ms": round(1000 * seconds, 1)}), finding, tried


def _save(profile: "Profile", finding: "Finding", tried: str, folder: Path, as_json: bool) -> None:
    from mspacbot.calibrate.pictures import preview
    from mspacbot.calibrate.store import save_profile
    from mspacbot.core.step import Step
    from mspacbot.loop import WAIT
    from mspacbot.replay.draw import draw_layers

    picture, state, _, confidence = finding.verdict
    reading = draw_layers(Step(picture, state, WAIT), layers=("read",))
    templates = finding.study.files()
    pictures = {"preview.png": preview(finding, reading), **templates}
    paths = {"profile": save_profile(profile, folder, pictures), "preview": folder / "preview.png"}
    if as_json:
        result = profile.model_dump() | {"read": state.to_dict()}
        print(json.dumps(result | {name: str(path) for name, path in paths.items()}))
        return
    left, top, scale_x, scale_y = finding.place
    keys, maze = profile.keys, state.maze and state.maze.number
    names = f"{keys.up} {keys.down} {keys.left} {keys.right} {','.join(keys.start_keys)}"
    sprites = f"Templates:  {len(profile.seen_templates)} seen, the rest inferred\n"
    print(
        f"Edition:    {profile.edition}\n"
        f"Found:      {f'maze {maze}' if maze else 'an unknown maze'} at {left:z.1f},{top:z.1f}, "
        f"scale {scale_x:.3f}×{scale_y:.3f}\n"
        f"Colours:    {len(profile.colours)} seen, the rest inferred\n"
        f"{sprites if templates else ''}"
        f"Keys:       {names} ({tried})\n"
        f"Confidence: {confidence:.1%}\n"
        f"Profile:    {paths['profile']}\n"
        f"Preview:    {paths['preview']}"
    )


def _check(source: "Source", name_or_path: str | Path, as_json: bool) -> None:
    from mspacbot.calibrate.check import find_misfits
    from mspacbot.calibrate.pictures import misfit_picture
    from mspacbot.calibrate.store import (
        find_profile,
        load_profile,
        load_templates,
        misfit_file,
        save_picture,
    )

    profile = load_profile(name_or_path)
    templates = load_templates(find_profile(name_or_path).parent, profile.seen_templates)
    _, finding, _ = _make(source, profile.keys, None, tries_keys=False)
    misfits = find_misfits(profile, templates, finding)
    if as_json:
        result = {"fits": not misfits.sentences, "misfits": misfits.sentences}
        print(json.dumps(result | {"confidence": round(finding.verdict.confidence, 3)}))
    else:
        print("\n".join(misfits.sentences) or "The profile fits.")
    if misfits.sentences:
        _say("The profile no longer fits. Calibrate again. What differs is marked in red.")
        _say(save_picture(misfit_picture(finding, misfits), misfit_file()))
        raise typer.Exit(1)


def _say(message: str) -> None:
    typer.echo(message, err=True)
