"""A run of pictures as bytes: the first one whole, then the pixels that change in each."""

from collections.abc import Iterator

import numpy as np

from mspacbot.core.arrays import Picture

_WORD = np.dtype("<u2")


def encode_picture(picture: Picture, previous: Picture | None) -> bytes:
    """A change is a count, that many gaps between changed pixels, and that many inks."""
    if previous is None:
        return picture.tobytes()
    changed = np.flatnonzero(picture != previous)
    words = np.empty(len(changed) + 1, _WORD)
    words[0] = len(changed)
    words[1:] = changed
    # A sprite has the same gaps wherever it stands, so gaps compress and places do not.
    words[2:] -= words[1:-1]
    return words.tobytes() + picture.take(changed).tobytes()


def decode_pictures(data: bytes, height: int, width: int) -> Iterator[Picture]:
    offset = height * width
    picture = np.frombuffer(data, np.uint8, offset).reshape(height, width).copy()
    yield picture.copy()
    while offset < len(data):
        count = int.from_bytes(data[offset : offset + 2], "little")
        gaps = np.frombuffer(data, _WORD, count, offset + 2)
        inks = np.frombuffer(data, np.uint8, count, offset + 2 + gaps.nbytes)
        picture.put(gaps.cumsum(dtype=np.intp), inks)
        offset += 2 + gaps.nbytes + inks.nbytes
        yield picture.copy()
