import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.virtual_desktop import wait_until
from mspacbot.core.arrays import Box, parse_region
from mspacbot.core.errors import InputError
from mspacbot.devices.windows import bring_forward, find_window, window_under


def test_a_window_is_found_by_part_of_its_title_in_any_case(any_x_server, person, desktop):
    person.open("Notes")
    game = person.open("Stella 6.7: “Señora Pac-Man”", (300, 200, 320, 240))
    found = find_window(desktop, "SEÑORA")
    assert (found.id, found.box) == (game.id, person.box(game))


def test_a_title_that_matches_nothing_lists_the_windows(any_x_server, person, desktop):
    person.open("Notes")
    with pytest.raises(InputError, match=r"(?s)No window has 'Stella'.*'Notes'"):
        find_window(desktop, "Stella")


def test_a_title_that_matches_several_lists_them_with_their_regions(person, desktop):
    person.open("Stella one", (10, 20, 30, 40))
    person.open("Stella two")
    with pytest.raises(InputError, match=r"(?s)2 windows.*two.*'Stella one'  --region 10,20,30,40"):
        find_window(desktop, "stella")


def test_a_whole_title_wins_over_a_longer_one(person, desktop):
    game = person.open("Stella")
    person.open("Stella manual")
    assert find_window(desktop, "Stella").id == game.id


@pytest.mark.parametrize("sign", ["parent process", "WINDOWID", "command in title", "program"])
def test_a_terminal_is_never_chosen(person, desktop, monkeypatch, sign):
    terminal = person.open(
        "mspacbot play --window Stella" if sign == "command in title" else "~/Stella",
        pid=os.getppid() if sign == "parent process" else 0,
        program="Gnome-terminal" if sign == "program" else "Shell",
    )
    if sign == "WINDOWID":
        monkeypatch.setenv("WINDOWID", str(terminal.id))
    with pytest.raises(InputError, match="No window has"):
        find_window(desktop, "Stella")
    with pytest.raises(InputError, match="is a terminal"):
        window_under(desktop, person.box(terminal))
    game = person.open("Stella 6.7")
    assert find_window(desktop, "Stella").id == game.id


def test_a_region_binds_to_the_top_window_under_its_centre(any_x_server, person, desktop):
    person.open("Below", (100, 100, 400, 400))
    above = person.open("Above", (200, 200, 200, 200))
    assert window_under(desktop, Box(100, 100, 400, 400)).id == above.id
    with pytest.raises(InputError, match="No window lies under"):
        window_under(desktop, Box(900, 900, 50, 50))


def test_a_window_is_raised_and_focused(any_x_server, person, desktop):
    game = person.open("Game")
    person.focus(person.open("On top"))
    window = find_window(desktop, "Game")
    assert desktop.obstacle(window, window.box)
    bring_forward(desktop, window, wait_seconds=20)
    assert desktop.obstacle(window, window.box) is None
    wait_until(lambda: person.focused() == game)


@given(st.builds(Box, st.integers(), st.integers(), st.integers(1), st.integers(1)))
def test_a_region_may_begin_at_negative_coordinates(box):
    assert parse_region(", ".join(map(str, box))) == box


@pytest.mark.parametrize("text", ["", "1,2,3", "1,2,3,4,5", "a,b,c,d", "0,0,0,5", "0,0,5,-5"])
def test_a_bad_region_is_refused(text):
    with pytest.raises(InputError, match="--region"):
        parse_region(text)


def test_a_window_with_no_title_is_listed_and_named_by_its_program(person, desktop):
    game = person.open("", (10, 20, 30, 40), program="Maze")
    with pytest.raises(InputError, match=r"'Maze' \(no title\)  --region 10,20,30,40"):
        find_window(desktop, "Stella")
    assert find_window(desktop, "maze").id == game.id
