"""Writing files that appear whole or not at all, and that replace nothing without --force."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from mspacbot.core.errors import InputError, MspacbotError


def check_outputs(
    outputs: Iterable[Path | None], inputs: Iterable[Path | None], force: bool
) -> None:
    """Call this before any slow work. If an input is a folder, each file in it is an input."""
    taken = list(filter(None, inputs))
    for path in filter(None, outputs):
        if any(_is_part_of(path, other) for other in taken):
            raise InputError(f"{path} is the input or another output. Choose another name.")
        check_free(path, force)
        taken.append(path)


def _is_part_of(path: Path, other: Path) -> bool:
    with suppress(OSError):  # What does not exist yet can be the same only by name.
        files = filter(Path.exists, other.iterdir()) if other.is_dir() else [other]
        return any(map(path.samefile, files))
    return os.path.realpath(path) == os.path.realpath(other)


def check_suffix(path: Path | None, allowed: Collection[str]) -> None:
    if path and path.suffix.lower() not in allowed:
        names = ", ".join(filter(None, allowed))
        raise InputError(f"Cannot tell what to write from the name {path}. End it with: {names}.")


def check_free(path: Path, force: bool) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder that exists. Choose another name.")
        if path.exists() and not (force and path.is_file()):
            raise InputError(f"{path} exists. Choose another name, or add --force to replace it.")
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent}. Make it, or choose another.")
        if not os.access(path.parent, os.W_OK):
            raise InputError(f"The folder {path.parent} cannot be written to. Choose another.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another.") from error


@contextmanager
def new_file(path: Path, force: bool = False) -> Iterator[Path]:
    """Yields where to write. The result moves to `path` only if all goes well."""
    check_free(path, force)
    try:
        with TemporaryDirectory(prefix=".mspacbot-", dir=path.parent) as folder:
            draft = Path(folder).absolute() / path.name
            yield draft
            check_free(path, force)
            draft.replace(path)
    except OSError as error:
        raise MspacbotError(
            f"Cannot write {path}: {error.strerror}. Free some space, or choose another place."
        ) from error
