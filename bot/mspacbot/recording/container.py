"""MCAP chunks, each of which can be checked and read without the rest of the file."""

import mmap
import struct
import zlib
from collections.abc import Iterator, Mapping
from typing import BinaryIO, TypeAlias

import zstandard
from mcap.opcode import Opcode
from mcap.writer import MCAP0_MAGIC, Writer

from mspacbot.recording.schema import Topic

MAGIC = MCAP0_MAGIC
MAX_CHUNK_BYTES = 32 << 20
DAMAGE = ValueError, struct.error, zstandard.ZstdError
"""The errors that unpacking a damaged chunk can raise."""

Messages: TypeAlias = Mapping[int, bytes]
"""A chunk's messages by `Topic`. It holds at most one of each."""

_RECORD = struct.Struct("<BQ")
"""Every record begins with its opcode and the length of the rest."""
_CHUNK = struct.Struct("<16xQI16x")
"""Before a chunk's data: two times, size, CRC, the name of its compression, compressed size."""
_MESSAGE = struct.Struct("<H20x")
"""Before a message's data: its channel, a sequence number and two times."""
_COMPRESSION_NAME = b"\x04\x00\x00\x00zstd"
_BYTES_BEFORE_NAME = _RECORD.size + 3 * 8 + 4


class ChunkWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._mcap = Writer(file, chunk_size=MAX_CHUNK_BYTES)
        self._mcap.start(profile="mspacbot")
        for topic in Topic:
            encoding = "mspacbot-pictures" if topic is Topic.PICTURES else "json"
            self._mcap.register_channel(f"/{topic.name.lower()}", encoding, schema_id=0)

    def write(self, messages: Messages, seconds: float) -> None:
        """Hand one chunk to the operating system, where it outlives this process."""
        nanoseconds = max(0, round(seconds * 1e9))
        for topic, data in messages.items():
            self._mcap.add_message(topic, nanoseconds, data, nanoseconds)
        self._mcap.flush()  # type: ignore[no-untyped-call]

    def finish(self) -> None:
        self._mcap.finish()  # type: ignore[no-untyped-call]


def find_chunks(data: mmap.mmap, backwards: bool = False) -> Iterator[tuple[slice, Messages]]:
    """Every intact chunk and its place, found by a search: mcap's own readers stop at damage."""
    start, stop = _BYTES_BEFORE_NAME, len(data)
    find = data.rfind if backwards else data.find
    while (name_at := find(_COMPRESSION_NAME, start, stop)) >= 0:
        start, stop = (start, name_at) if backwards else (name_at + 1, stop)
        opcode, length = _RECORD.unpack_from(data, name_at - _BYTES_BEFORE_NAME)
        if opcode != Opcode.CHUNK or length > MAX_CHUNK_BYTES:
            continue
        body = name_at - _BYTES_BEFORE_NAME + _RECORD.size
        try:
            messages = unpack(data[body : body + length])
        except DAMAGE:
            continue
        if hasattr(mmap, "MADV_DONTNEED"):  # Otherwise the whole file would count as our memory.
            data.madvise(mmap.MADV_DONTNEED)
        yield slice(body, body + length), messages


def unpack(chunk: bytes) -> Messages:
    """A long game has thousands of chunks, and mcap's own parser takes twice as long."""
    (size, crc), compressed = _CHUNK.unpack_from(chunk), chunk[_CHUNK.size :]
    if not zstandard.frame_content_size(compressed) == size <= MAX_CHUNK_BYTES:
        raise ValueError("the chunk's size is wrong")
    records, messages, end = zstandard.decompress(compressed), {}, 0
    if crc not in (0, zlib.crc32(records)):  # In MCAP, 0 means that there is none.
        raise ValueError("the chunk's checksum is wrong")
    while end < size:
        opcode, length = _RECORD.unpack_from(records, end)
        start, end = end + _RECORD.size, end + _RECORD.size + length
        if opcode == Opcode.MESSAGE:
            messages[_MESSAGE.unpack_from(records, start)[0]] = records[start + _MESSAGE.size : end]
    return messages
