"""A run of pictures as bytes: the first of each size whole, then the pixels that change in each."""

from collections.abc import Iterable, Iterator

import numpy as np

from mspacbot.core.arrays import Picture


def encode_picture(picture: Picture, previous: Picture | None) -> bytes:
    """A change is a count, that many gaps between changed pixels, and their palette indices."""
    if previous is None or previous.shape != picture.shape:
        return picture.tobytes()
    changed = np.flatnonzero(picture != previous)
    words = np.empty(len(changed) + 1, _word_for(picture))
    words[0] = len(changed)
    words[1:] = changed
    # A sprite has the same gaps wherever it stands, so gaps compress and places do not.
    words[2:] -= words[1:-1]
    return words.tobytes() + picture.take(changed).tobytes()


def decode_pictures(data: bytes, sizes: Iterable[tuple[int, int]]) -> Iterator[Picture]:
    """`sizes` has the width and height of each picture."""
    picture, offset = np.zeros((0, 0), np.uint8), 0
    for width, height in sizes:
        if picture.shape != (height, width):
            whole = np.frombuffer(data, np.uint8, height * width, offset)
            picture, offset = whole.reshape(height, width).copy(), offset + whole.size
        else:
            word = _word_for(picture)
            count = int(np.frombuffer(data, word, 1, offset)[0])
            gaps = np.frombuffer(data, word, count, offset + word.itemsize)
            indices = np.frombuffer(data, np.uint8, count, offset + word.itemsize + gaps.nbytes)
            picture.put(gaps.cumsum(dtype=np.intp), indices)
            offset += word.itemsize + gaps.nbytes + indices.nbytes
        yield picture.copy()
    if offset != len(data):
        raise ValueError("more pictures than rows")


def _word_for(picture: Picture) -> np.dtype[np.unsignedinteger]:
    return np.dtype("<u2" if picture.size < 2**16 else "<u4")
