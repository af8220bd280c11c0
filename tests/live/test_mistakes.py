"""Bad input to `play`. It is refused before any game, so the command runs in this process."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mspacbot.core.times import parse_seconds
from tests.recording.games import run_fixture  # noqa: F401


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--window Stella", 1, "There is no display"),
        ("--window Stella --headless", 2, "--window and --headless do not go together"),
        ("--region 1,2", 2, "not four whole numbers"),
        ("--seconds nan", 2, "Give a number above 0"),
        ("--seconds 3days", 2, "'3days' is not a time"),
        ("--record .", 2, "exists"),
        ("--agent nobody", 2, "no agent named 'nobody'"),
        ("--profile nothing", 2, "no profile 'nothing'"),
        ("--watch", 1, "There is no display"),
        ("--watch --headless", 2, "--watch and --headless do not go together"),
        ("--human --window Stella", 2, "use --watch"),
        ("--human --json", 2, "Add --show or --record"),
        ("--reaction 300", 2, "--reaction is 300 s"),
        ("--reaction 300ms --agent classic", 2, "Only the planner"),
        ("--layers path", 2, "Add --show"),
        ("--background --window Stella", 2, "cannot take over a window"),
        ("--background --watch", 2, "--watch and --background do not go together"),
        ("--background --headless", 2, "--headless and --background do not go together"),
        ("--background --show", 1, "There is no display"),
        ("Stella", 2, "'Stella' is no option"),
        ("--window Stella -- stella", 2, "Leave out --window"),
        ("--keys wasd", 2, "Leave out --keys"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, status, message):
    ended, printed, messages = run("play", *arguments.split())
    assert (ended, printed) == (status, "")
    assert message in messages.splitlines()[-1]


@given(st.integers(0, 99), st.integers(0, 99), st.integers(0, 9999))
def test_times_are_read_in_any_unit(hours, minutes, milliseconds):
    seconds = milliseconds / 1000
    assert parse_seconds(f"{hours}h{minutes}m{seconds}s") == 3600 * hours + 60 * minutes + seconds
    assert parse_seconds(f"{minutes} min") == 60 * parse_seconds(str(minutes))
    assert parse_seconds(f"{milliseconds}ms") == pytest.approx(seconds)
