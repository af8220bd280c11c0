"""A game on another machine, which shares no files with this one."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mspacbot.agents.own import agent_file
from mspacbot.bench.match import Match, Result
from mspacbot.bench.saved import source_digest
from mspacbot.bench.workers import play_in_worker
from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.devices.output import new_file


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
        return Order(match, source_digest(), file.read() if file else None)


class Delivery(NamedTuple):
    result: Result
    files: list[bytes]
    """In the order of `result.files`."""

    def unpack(self, match: Match) -> Result:
        """Writes the recordings where `match` asks for them."""
        recording, clips = self.result.recording, []
        if recording and match.record_dir:
            recording = match.record_dir / recording.name
        if match.deaths_dir:
            clips = [match.deaths_dir / clip.name for clip in self.result.clips]
        result = self.result.model_copy(update={"recording": recording, "clips": clips})
        for path, content in zip(result.files, self.files, strict=True):
            with new_file(path) as draft:
                draft.write_bytes(content)
        return result


def fill(order: Order) -> Delivery:
    """Runs on a worker."""
    if order.source != source_digest():
        raise OtherCodeError
    with TemporaryDirectory(prefix="mspacbot-") as folder:
        try:
            result = play_in_worker(_moved_to(Path(folder), order), lambda frames: None)
        except MspacbotError as error:
            raise type(error)(f"On a worker: {error}") from None
        return Delivery(result, [path.read_bytes() for path in result.files])


def _moved_to(folder: Path, order: Order) -> Match:
    match, entrant = order.match, order.match.entrant
    if (file := agent_file(entrant.agent)) and order.agent_text is not None:
        copy = file._replace(path=folder / file.path.name)
        copy.path.write_bytes(order.agent_text)
        entrant = entrant.model_copy(update={"agent": str(copy)})
    folders = {"record_dir": match.record_dir and folder, "deaths_dir": match.deaths_dir and folder}
    return match.model_copy(update={"entrant": entrant, **folders})
