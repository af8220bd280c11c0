"""A change that is not meant to alter play changes no move."""

import pytest

from tools.remake_golden import GAMES, file_of, moves_of


@pytest.mark.parametrize(("agent", "edition"), GAMES)
def test_the_moves_are_as_written_down(agent, edition):
    expected = file_of(agent, edition).read_text().splitlines()
    assert moves_of(agent, edition) == expected, "If meant, run: python -m tools.remake_golden"
