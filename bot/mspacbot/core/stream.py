"""Standard output and error, whose failure must not cost a command its files."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from mspacbot.core.errors import MspacbotError


class Stream:
    """Wraps a stream. After a write has failed, it notes the error and discards all output."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._noting_failure():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._noting_failure():
            self._stream.flush()

    def raise_failure(self) -> None:
        self.flush()
        if self.failure is None:
            return
        # This happens after `| head`, and needs no message.
        if isinstance(self.failure, BrokenPipeError):
            sys.exit(1)
        raise MspacbotError(
            f"Cannot print the results: {self.failure.strerror}. Send them somewhere else."
        )

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = error
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
