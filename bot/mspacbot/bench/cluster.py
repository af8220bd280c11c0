"""Playing games on the workers of a dask.distributed scheduler."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError

from distributed import Client, KilledWorker

from mspacbot.bench.match import Match, Result
from mspacbot.bench.remote import Order, OtherCodeError, fill
from mspacbot.bench.saved import package_digest
from mspacbot.bench.workers import Report, Workers, as_they_end
from mspacbot.core.errors import InputError, MspacbotError

CONNECT_SECONDS = 5
_RESUME = "Finished games are saved: run the command again with --reuse."


class Cluster(Workers):
    """Workers may come and go: the scheduler gives a lost game to another."""

    def __init__(self, address: str, say: Callable[[str], None]) -> None:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # It would repeat our messages.
        self._address, self._frames = address, 0
        self._client = _connect(address)
        try:
            workers = self._check_code()
        except BaseException:
            self.close()
            raise
        say(f"Workers at {address}: {workers or 'none yet. Waiting for one to join'}.")

    def play(self, matches: Sequence[Match], report: Report) -> Iterator[tuple[int, Result]]:
        executor = self._client.get_executor(pure=False)
        try:
            futures = [executor.submit(fill, Order.of(match)) for match in matches]
            for index, delivery in as_they_end(futures, lambda: report(self._frames)):
                result = delivery.unpack(matches[index])
                self._frames += result.frames
                yield index, result
        except KilledWorker as error:
            raise MspacbotError(
                f"One game has ended several workers. Their logs should say why. {_RESUME}"
            ) from error
        except (CancelledError, OSError) as error:
            raise MspacbotError(f"The scheduler at {self._address} is gone. {_RESUME}") from error
        except (ImportError, AttributeError) as error:  # A latecomer cannot unpickle the order.
            raise OtherCodeError from error

    def close(self) -> None:
        self._client.close()

    def _check_code(self) -> int:
        """Returns the number of workers. The scheduler needs the code too, to unpickle orders."""
        try:
            self._client.run_on_scheduler(package_digest)
        except (ImportError, AttributeError) as error:
            raise OtherCodeError(f"The scheduler at {self._address}") from error
        answers = self._client.run(package_digest, on_error="return")
        alive = {worker: each for worker, each in answers.items() if not isinstance(each, OSError)}
        for worker, answer in alive.items():
            if answer != package_digest():
                raise OtherCodeError(f"The worker at {worker}")
        return len(alive)


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, AssertionError) as error:
        raise InputError(
            f"No scheduler answers at {address!r}. Give the address that `dask scheduler` prints, "
            "such as tcp://127.0.0.1:8786, or leave out --scheduler to use this machine's cores."
        ) from error
