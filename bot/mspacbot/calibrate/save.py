"""Writing a calibration into a profile's folder, round whatever the user keeps there."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel, ValidationError

from mspacbot.core.arrays import Plain, Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.profile import Profile
from mspacbot.devices.files import write_png
from mspacbot.vision.profiles import FILE_NAME, load_profile, template_file

PREVIEW = "preview.png"
ELSEWHERE = "Choose another --name or --out."
_RECORD = "calibrated.json"
_BACKUP = "profile.old.toml"
_HEADING = "# Made by `mspacbot calibrate`. Edit freely: only `version` is required.\n"
_CORRECTABLE = ("blends_frames", "blur", "art", "rules", "colours")
"""These are measured, but a value that the user has changed stays."""


class _Record(BaseModel, extra="forbid"):
    """What calibration last wrote. Whatever differs from it is the user's work."""

    version: Literal[1] = 1
    digests: dict[str, str]
    values: Plain


def former_profile(folder: Path) -> Profile | None:
    """The profile in `folder`, if any. Raises if a file that is not ours is in the way."""
    try:
        former = load_profile(folder) if (folder / FILE_NAME).exists() else None
        if _is_users(folder, PREVIEW, _last_record(folder, former)):
            raise InputError(f"{folder / PREVIEW} is not calibration's own preview. {ELSEWHERE}")
    except OSError as error:
        raise InputError(f"Cannot read in {folder}: {error.strerror}. {ELSEWHERE}") from None
    return former


def save_profile(profile: Profile, folder: Path, pictures: Mapping[str, Rgb]) -> list[str]:
    """Changes all the files or none. Returns the user's values and files that overrode ours."""
    former = former_profile(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".mspacbot-", dir=folder) as name:
            drafts, record = Path(name), _last_record(folder, former)
            kept = _draft_pictures(pictures, drafts, folder, record)
            # A template of the user's is used if the user's profile named it, and not otherwise.
            seen = {each for each in profile.seen_templates if template_file(each) not in kept}
            for each in former.seen_templates if former else ():
                if _is_users(folder, template_file(each), record):
                    seen.add(each)
            text = (folder / FILE_NAME).read_text(encoding="utf-8-sig") if former else _HEADING
            document = tomlkit.parse(text)
            profile = profile.model_copy(update={"seen_templates": tuple(sorted(seen))})
            kept += _update_document(document, profile, record)
            (drafts / FILE_NAME).write_text(document.as_string(), encoding="utf-8")
            (drafts / _RECORD).write_text(record.model_dump_json(indent=1), encoding="utf-8")
            if former and not (folder / _RECORD).exists() and not (folder / _BACKUP).exists():
                shutil.copyfile(folder / FILE_NAME, drafts / _BACKUP)  # Its edits are unknown.
            _move_all(drafts, folder)
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}. {ELSEWHERE}") from None
    return kept


def _last_record(folder: Path, former: Profile | None) -> _Record:
    try:
        return _Record.model_validate_json((folder / _RECORD).read_bytes())
    except ValidationError:
        raise InputError(f"{folder / _RECORD} is not calibration's record. {ELSEWHERE}") from None
    except FileNotFoundError:
        if former is None or former.confidence is None:
            return _Record(digests={}, values={})
    # Calibrated by a version that kept no record. Any template may have been redrawn since.
    values = tomlkit.parse((folder / FILE_NAME).read_text(encoding="utf-8-sig")).unwrap()
    return _Record(digests={PREVIEW: _digest(folder / PREVIEW)}, values=values)


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.exists() else ""


def _is_users(folder: Path, name: str, record: _Record) -> bool:
    return _digest(folder / name) not in ("", record.digests.get(name))


def _draft_pictures(
    pictures: Mapping[str, Rgb], drafts: Path, folder: Path, record: _Record
) -> list[str]:
    """Returns the names of those that are left out, since the user has another of that name."""
    kept = []
    for name, picture in pictures.items():
        write_png(picture, drafts / name)
        digest = _digest(drafts / name)
        if _is_users(folder, name, record) and digest != _digest(folder / name):
            (drafts / name).unlink()
            kept.append(name)
        else:
            record.digests[name] = digest
    return kept


def _update_document(
    document: tomlkit.TOMLDocument, profile: Profile, record: _Record
) -> list[str]:
    """Edit it in place, so that comments stay. Returns the keys that the user has changed."""
    new = profile.model_dump(mode="json", exclude_none=True)
    if "start" not in profile.keys.model_fields_set:  # Written down, it would count as given.
        del new["keys"]["start"]
    last = document.unwrap() | {key: record.values.get(key) for key in _CORRECTABLE}
    record.values |= {key: new[key] for key in _CORRECTABLE if key in new}
    stale = ["view"] * ("view" in document and "view" not in new)
    return list(_update(document, new, last, keys=[*new, *stale]))


def _update(table: Any, new: Plain, last: Plain, keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        if isinstance(table.get(key), Mapping) and key in new:
            inner = _update(table[key], new[key], last.get(key) or {}, {**table[key], **new[key]})
            yield from (f"{key}.{each}" for each in inner)
        elif table.get(key) not in (None, last.get(key), new.get(key)):
            yield key
        elif key not in new:
            del table[key]
        elif table.get(key) != new[key]:
            table[key] = new[key]


def _move_all(drafts: Path, folder: Path) -> None:
    """A failure or a signal midway puts back what was there."""
    with ExitStack() as undo:
        for index, draft in enumerate(sorted(drafts.rglob("*.*"))):
            target = folder / draft.relative_to(drafts)
            target.parent.mkdir(exist_ok=True)
            if target.exists():
                undo.callback(Path(shutil.copy2(target, drafts / str(index))).replace, target)
            else:
                undo.callback(target.unlink, missing_ok=True)
            draft.replace(target)
        undo.pop_all()
