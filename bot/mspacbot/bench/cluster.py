"""Playing games on the workers of a dask.distributed scheduler, which share no files with us."""

import logging
import shlex
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from distributed import Client, KilledWorker

from mspacbot.agents.own import agent_file
from mspacbot.bench.match import Match, Result
from mspacbot.bench.saved import package_digest
from mspacbot.bench.workers import Report, Workers, as_they_end, play_in_worker
from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.devices.output import new_file
from mspacbot.devices.terminal import tell
from mspacbot.recording.store import recordings_folder

CONNECT_SECONDS = 5
_RECORDINGS, _CLIPS, _FAILURES = "recordings", "clips", "failures"
_RESUME = "Finished games are saved: run the command again with --reuse."


class Cluster(Workers):
    """Workers may come and go: the scheduler gives a lost game to another."""

    def __init__(self, address: str) -> None:
        # Its log would repeat our messages.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._address, self._frames = address, 0
        self._client = _connect(address)
        try:
            workers = self._check_code()
        except BaseException:
            self.close()
            raise
        tell(f"Workers at {address}: {workers or 'none yet. Waiting for one to join'}.")

    def play(self, matches: Sequence[Match], report: Report) -> Iterator[tuple[int, Result]]:
        executor = self._client.get_executor(pure=False)
        try:
            futures = [executor.submit(run_job, Job.of(match)) for match in matches]
            for index, job_result in as_they_end(futures, lambda: report(self._frames)):
                result = job_result.unpack(matches[index])
                self._frames += result.frames
                yield index, result
        except KilledWorker as error:
            raise MspacbotError(
                f"One game has ended several workers. Their logs should say why. {_RESUME}"
            ) from error
        except (CancelledError, OSError) as error:
            raise MspacbotError(f"The scheduler at {self._address} is gone. {_RESUME}") from error
        except (ImportError, AttributeError) as error:  # A worker that joined late has other code.
            raise _other_code() from error

    def close(self) -> None:
        self._client.close()

    def _check_code(self) -> int:
        """Returns the number of workers. The scheduler needs the code too, to unpickle jobs."""
        try:
            self._client.run_on_scheduler(package_digest)
        except (ImportError, AttributeError) as error:
            raise _other_code(f"The scheduler at {self._address}") from error
        answers = self._client.run(package_digest, on_error="return")
        alive = {worker: each for worker, each in answers.items() if not isinstance(each, OSError)}
        for worker, answer in alive.items():
            if answer != package_digest():
                raise _other_code(f"The worker at {worker}")
        return len(alive)


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, AssertionError) as error:
        raise InputError(
            f"No scheduler answers at {address!r}. Give the address that `dask scheduler` prints, "
            "such as tcp://127.0.0.1:8786, or leave out --scheduler to use this machine's cores."
        ) from error


def _other_code(who: str = "A worker") -> InputError:
    return InputError(
        f"{who} lacks mspacbot, or has other code than this machine. "
        "Install the same mspacbot and ale-py there, and restart it."
    )


class Job(NamedTuple):
    match: Match
    source: str
    agent_text: bytes | None
    """The file of a user's agent."""

    @staticmethod
    def of(match: Match) -> "Job":
        file = agent_file(match.entrant.agent)
        return Job(match, package_digest(), file.read() if file else None)


class JobResult(NamedTuple):
    outcome: Result | MspacbotError
    files: dict[str, bytes]
    """Recordings and clips by name, including those of a game that failed."""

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


def run_job(job: Job) -> JobResult:
    """Play one game. This runs on a worker."""
    if job.source != package_digest():
        raise _other_code()
    outcome: Result | MspacbotError
    with TemporaryDirectory(prefix="mspacbot-") as name:
        match = _moved_to(folder := Path(name), job)
        try:
            outcome = play_in_worker(match, lambda frames: None, folder / _FAILURES)
        except MspacbotError as error:
            # The worker's own paths would mean nothing to the user.
            names = {str(path): path.name for path in folder.glob("*/*")}
            message = str(error)
            for here, there in (names | {match.entrant.agent: job.match.entrant.agent}).items():
                message = message.replace(shlex.quote(here), shlex.quote(there))
            outcome = type(error)(f"On a worker: {message}")
        files = {
            f"{path.parent.name}/{path.name}": path.read_bytes() for path in folder.glob("*/*")
        }
    return JobResult(outcome, files)


def _moved_to(folder: Path, job: Job) -> Match:
    match, entrant = job.match, job.match.entrant
    if (file := agent_file(entrant.agent)) and job.agent_text is not None:
        copy = Path(_folder_with(file.path.name, job.agent_text).name, file.path.name)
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
    """A folder for each agent file, kept until the worker ends, so that the file runs only once."""
    folder = TemporaryDirectory(prefix="mspacbot-")
    Path(folder.name, file_name).write_bytes(text)
    return folder
