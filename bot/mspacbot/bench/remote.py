"""A game on another machine, which shares no files with this one."""

import shlex
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mspacbot.agents.own import agent_file
from mspacbot.bench.match import Match, Result
from mspacbot.bench.saved import package_digest
from mspacbot.bench.workers import play_in_worker
from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.devices.output import new_file
from mspacbot.recording.store import recordings_folder

_RECORDINGS, _CLIPS, _FAILURES = "recordings", "clips", "failures"


class OtherCodeError(InputError):
    def __init__(self, who: str = "A worker") -> None:
        self.who = who

    def __str__(self) -> str:
        return (
            f"{self.who} lacks mspacbot, or has other code than this machine. "
            "Install the same mspacbot and ale-py there, and restart it."
        )


class Order(NamedTuple):
    match: Match
    source: str
    agent_text: bytes | None
    """The file of a user's agent."""

    @staticmethod
    def of(match: Match) -> "Order":
        file = agent_file(match.entrant.agent)
        return Order(match, package_digest(), file.read() if file else None)


class Delivery(NamedTuple):
    outcome: Result | MspacbotError
    files: dict[str, bytes]
    """Recordings and clips, by name. Those of a game that failed come too."""

    def unpack(self, match: Match) -> Result:
        """Writes the files where `match` asks for them, and then raises any failure."""
        folders = {
            _RECORDINGS: match.record_dir,
            _CLIPS: match.deaths_dir,
            _FAILURES: recordings_folder(),
        }
        paths = {}
        for name, content in self.files.items():
            kind, file_name = PurePosixPath(name).parts
            if folder := folders[kind]:
                folder.mkdir(parents=True, exist_ok=True)
                paths[file_name] = folder / file_name
                with new_file(paths[file_name]) as draft:
                    draft.write_bytes(content)
        if isinstance(result := self.outcome, MspacbotError):
            message = str(result)
            for file_name, path in paths.items():
                message = message.replace(shlex.quote(file_name), shlex.quote(str(path)))
            raise type(result)(message)
        recording = result.recording and paths[result.recording.name]
        clips = [paths[clip.name] for clip in result.clips]
        return result.model_copy(update={"recording": recording, "clips": clips})


def fill(order: Order) -> Delivery:
    """Runs on a worker."""
    if order.source != package_digest():
        raise OtherCodeError
    outcome: Result | MspacbotError
    with TemporaryDirectory(prefix="mspacbot-") as name:
        match = _moved_to(folder := Path(name), order)
        try:
            outcome = play_in_worker(match, lambda frames: None, folder / _FAILURES)
        except MspacbotError as error:
            # This machine's paths mean nothing to the user.
            names = {str(path): path.name for path in folder.glob("*/*")}
            message = str(error)
            for here, there in (names | {match.entrant.agent: order.match.entrant.agent}).items():
                message = message.replace(shlex.quote(here), shlex.quote(there))
            outcome = type(error)(f"On a worker: {message}")
        files = {
            f"{path.parent.name}/{path.name}": path.read_bytes() for path in folder.glob("*/*")
        }
    return Delivery(outcome, files)


def _moved_to(folder: Path, order: Order) -> Match:
    match, entrant = order.match, order.match.entrant
    if (file := agent_file(entrant.agent)) and order.agent_text is not None:
        copy = Path(_folder_with(file.path.name, order.agent_text).name, file.path.name)
        entrant = entrant.model_copy(update={"agent": str(file._replace(path=copy))})
    for kind in (_RECORDINGS, _CLIPS):
        (folder / kind).mkdir()
    folders = {
        "record_dir": match.record_dir and folder / _RECORDINGS,
        "deaths_dir": match.deaths_dir and folder / _CLIPS,
    }
    return match.model_copy(update={"entrant": entrant, **folders})


@cache
def _folder_with(file_name: str, text: bytes) -> TemporaryDirectory[str]:
    """One for each text, kept until the worker ends, so that a user's module is run only once."""
    folder = TemporaryDirectory(prefix="mspacbot-")
    Path(folder.name, file_name).write_bytes(text)
    return folder
