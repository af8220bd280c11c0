"""Writes a Minari dataset a few steps at a time, so that a long game takes no more memory."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import ale_py
import gymnasium
import h5py
import minari
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.wrappers import MaxAndSkipObservation
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_dataset import DATASET_ID_RE
from minari.dataset.minari_storage import MinariStorage
from minari.namespace import create_namespace, list_local_namespaces
from minari.storage import get_dataset_path

from mspacbot.bench.match import Protocol
from mspacbot.core.arrays import Picture, Plain, Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.core.joystick import Joystick
from mspacbot.core.text import printable
from mspacbot.core.versions import versions, versions_line
from mspacbot.dataset.episodes import Transition, transitions
from mspacbot.editions.registry import BUILT_IN, EDITIONS
from mspacbot.editions.worlds import GHOSTS
from mspacbot.gym.arcade import ARCADE_ID
from mspacbot.gym.pictures import AsExported, maybe_grey, resized
from mspacbot.recording.reader import open_recording, peek
from mspacbot.recording.schema import PERSON, Header
from mspacbot.replay.timeline import timeline_of

_STEPS_AT_ONCE = 32
_DATA_FILE = "main_data.hdf5"
_SPARE_BYTES = 1 << 20
"""Room for all that a write adds besides the pictures."""
_MOST_PIXELS = 320
"""The largest width or height of an observation. Each edition's usual picture is smaller."""


class _View(NamedTuple):
    """How pictures are turned into observations."""

    edition: Edition
    width: int
    height: int
    is_grey: bool
    frame_skip: int

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.height, self.width) if self.is_grey else (self.height, self.width, 3)

    @property
    def is_pooled(self) -> bool:
        """Whether two frames are merged. The cartridge draws its ghosts by turns, so taking every
        fourth frame alone would always miss the same ones."""
        return self.edition is BUILT_IN and self.frame_skip > 1

    def of(self, picture: Picture, previous: Picture | None = None) -> Rgb:
        """As in `AtariPreprocessing`: make grey, take the brighter of two frames, then resize."""
        image = maybe_grey(self.edition.to_rgb(picture), self.is_grey)
        if self.is_pooled and previous is not None:
            image = np.maximum(image, maybe_grey(self.edition.to_rgb(previous), self.is_grey))
        return resized(image, self.width, self.height)


def export_dataset(
    files: Sequence[Path], name: str, frame_skip: int, size: str | None, is_grey: bool, force: bool
) -> str:
    """Returns a report for the user."""
    headers = [peek(file)[0] for file in files]
    if len(editions := {header.edition for header in headers}) > 1:
        raise InputError("The recordings are of different editions. Export each edition by itself.")
    edition = EDITIONS[editions.pop()]
    view = _View(edition, *_parse_size(size, edition), is_grey, frame_skip)
    warnings: list[str] = []
    names: set[str] = set()
    with _new_dataset(name, force) as folder:
        storage = MinariStorage.new(
            folder,
            gymnasium.spaces.Box(0, 255, view.shape, np.uint8),
            gymnasium.spaces.Discrete(len(Joystick)),
            _env_spec(view, headers),
            jpeg_encoding=False,
        )
        _reserve_room(storage)
        h5py.File(folder / _DATA_FILE, "w", track_order=True).close()
        for file in files:
            recording, shown = open_recording(file), printable(file.name)
            players = timeline_of(recording).players
            players.require_moves(shown)
            warnings += [f"{shown}: {loss}" for loss in recording.missing]
            if unseen := players.unseen_frames:
                warnings.append(f"{shown}: {unseen:,} frames of unseen moves are left out.")
            steps = transitions(recording, frame_skip)
            names.update(_write_episodes(storage, steps, view, recording.header.seed))
        storage.update_metadata(
            {
                "dataset_id": name,
                "minari_version": minari.__version__,
                "algorithm_name": ", ".join(sorted(names)),
                "description": f"Ms. Pac-Man, {edition.name} edition, {frame_skip} frames a step. "
                f"Exported by {versions_line(versions())}.",
            }
        )
        episodes, steps = storage.total_episodes, storage.total_steps
        if not episodes:
            raise InputError("The recordings hold no play. `mspacbot replay --list` shows others.")
    counts = f"{episodes:,} episode{'s' * (episodes > 1)}, {steps:,} steps"
    return "\n".join([*warnings, f"{name}: {counts}, in {get_dataset_path(name)}"])


def _parse_size(size: str | None, edition: Edition) -> tuple[int, int]:
    if size is None:
        return edition.width, edition.height
    if match := re.fullmatch(r"\s*([0-9]{1,3})\s*(?:[xX×,]\s*([0-9]{1,3})\s*)?", size):
        width, height = int(match[1]), int(match[2] or match[1])
        if min(width, height) > 0 and max(width, height) <= _MOST_PIXELS:
            return width, height
    raise InputError(f"--size is {size!r}. Give a width and height up to {_MOST_PIXELS}, as 84x84.")


def _env_spec(view: _View, headers: Sequence[Header]) -> EnvSpec:
    """The environment that gives such observations, under the conditions that all games share."""
    first, *others = map(_protocol_of, headers)
    shared = {name: it for name, it in first.items() if all(o.get(name) == it for o in others)}
    is_generated, ghosts = bool(shared.get("generated")), shared.get("ghosts", GHOSTS)
    options: Plain = {
        "frameskip": 1 if view.is_pooled else view.frame_skip,
        "obs_type": "grayscale" if view.is_grey and not is_generated else "rgb",
    }
    if "sticky" in shared:
        options["repeat_action_probability"] = shared["sticky"]
    if view.edition is BUILT_IN:
        gymnasium.register_envs(ale_py)
        spec = gymnasium.spec("ALE/MsPacman-v5")
        options["mode"] = ghosts if ghosts < GHOSTS else None
    else:
        spec = gymnasium.spec(ARCADE_ID)
        options |= {"generated": is_generated, "level": shared.get("from_level", 1)}
    wrappers = []
    if view.is_pooled:
        wrappers.append(MaxAndSkipObservation.wrapper_spec(skip=view.frame_skip))
    if is_generated or (view.width, view.height) != (view.edition.width, view.edition.height):
        look = {"width": view.width, "height": view.height, "is_grey": view.is_grey}
        wrappers.append(AsExported.wrapper_spec(**look, is_read=is_generated))
    return replace(spec, kwargs=spec.kwargs | options, additional_wrappers=tuple(wrappers))


def _protocol_of(header: Header) -> Plain:
    """The game's protocol. It is empty for a live game, or one that this version cannot set up."""
    with suppress(ValueError, TypeError, AttributeError, InputError):
        return Protocol.model_validate(header.origin.protocol).model_dump() if header.origin else {}
    return {}


@contextmanager
def _new_dataset(name: str, force: bool) -> Iterator[Path]:
    """Yields where to write its data. Minari finds it only if all goes well."""
    parts = DATASET_ID_RE.fullmatch(name)
    if not (parts and parts["version"]):
        raise InputError(f"{name!r} is no Minari dataset id. Give one like mspacman/planner-v0.")
    try:
        path = get_dataset_path(name)
        if path.exists() and not (path / "data/metadata.json").exists():
            raise InputError(f"{path} exists, and is no dataset. Choose another id.")
        if path.exists() and not force:
            raise InputError(f"{name} exists. Choose another id, or add --force to replace it.")
        with TemporaryDirectory(prefix=".mspacbot-", dir=get_dataset_path()) as folder:
            draft, old = Path(folder, "new"), Path(folder, "old")
            draft.mkdir()
            yield draft / "data"
            if parts["namespace"] and parts["namespace"] not in list_local_namespaces():
                create_namespace(parts["namespace"])
            try:
                if path.exists():
                    path.rename(old)
                draft.rename(path)
            finally:
                if old.exists() and not path.exists():  # We were stopped between the two renames.
                    old.rename(path)
    except OSError as error:
        raise MspacbotError(
            f"Cannot write the dataset {name}: {error.strerror or error}. "
            "Free some space, or set MINARI_DATASETS_PATH to another folder."
        ) from error


def _write_episodes(
    storage: MinariStorage, steps: Iterator[Transition], view: _View, seed: int
) -> set[str]:
    """Returns the names of the episodes' players."""
    players = set()
    for first in steps:
        number, length = storage.total_episodes, 0
        _begin_episode(storage, number, view.of(first.before))
        episode = _until_the_end(chain([first], steps))
        while batch := list(islice(episode, _STEPS_AT_ONCE)):
            # Minari has an info for each observation, and so one more than there are steps.
            by_person = [first.player == PERSON] * (len(batch) + (length == 0))
            length += len(batch)
            more = EpisodeBuffer(
                id=number,
                observations=[view.of(step.after, step.just_before) for step in batch],
                actions=[step.action.value for step in batch],
                rewards=[float(step.reward) for step in batch],
                terminations=[step.terminated for step in batch],
                truncations=[step.truncated for step in batch],
                infos={"by_person": by_person},
            )
            _reserve_room(storage, len(batch) * math.prod(view.shape))
            storage.update_episodes([more])
        # Minari keeps only the length of the last batch.
        _reserve_room(storage)
        metadata = {"total_steps": length, "player": first.player, "game_seed": seed}
        storage.update_episode_metadata([metadata], [number])
        players.add(first.player)
    return players


def _until_the_end(steps: Iterable[Transition]) -> Iterator[Transition]:
    for step in steps:
        yield step
        if step.terminated or step.truncated:
            return


def _reserve_room(storage: MinariStorage, picture_bytes: int = 0) -> None:
    """Pad the file, since HDF5 crashes on a full disk. It overwrites the padding, and trims it."""
    with (storage.data_path / _DATA_FILE).open("ab") as file:
        file.write(bytes(picture_bytes + _SPARE_BYTES))


def _begin_episode(storage: MinariStorage, number: int, observation: Rgb) -> None:
    """Create a compressed array for Minari to append to. Its own would be raw or JPEG."""
    _reserve_room(storage, observation.nbytes)
    with h5py.File(storage.data_path / _DATA_FILE, "a", track_order=True) as file:
        file.create_group(f"episode_{number}").create_dataset(
            "observations",
            data=observation[None],
            maxshape=(None, *observation.shape),
            chunks=(1, *observation.shape),
            compression="gzip",
            compression_opts=1,
        )
