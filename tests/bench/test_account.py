from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mspacbot.agents.registry import create_agent
from mspacbot.bench.account import Ledger, LevelAccount, LevelRules, Truth, summarise_accounts
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.bench.table import print_accounts
from mspacbot.core.state import Phase
from mspacbot.loop import Pipeline

POINTS = [f"{kind}_points" for kind in ("pill", "ghost", "fruit", "other")]
MOVING = ("eating", "walking", "waiting", "chasing")
FRAMES = [f"{kind}_frames" for kind in (*MOVING, "ready", "pause", "dying", "level_change")]
RULES = LevelRules(100, 4, 500, False, pill_frames=4, fixed_frames=50, is_late=False)
START = Truth(Phase.PLAY, 0, ".", 0, 4, False, bytes(4), 0)


def total(levels, *names):
    return sum(getattr(level, name) for level in levels for name in names)


def played(agent, **protocol):
    """The account of a real game, checked to add up."""
    rig = new_rig(Protocol(from_pixels=False, **protocol), 1000)
    deque(rig.steps(Pipeline(create_agent(agent), edition=rig.edition)), maxlen=0)
    levels = rig.ledger.levels
    assert total(levels, *POINTS) == total(levels, "points") == rig.console.score
    assert total(levels, *FRAMES) == total(levels, "frames") == rig.console.frames
    assert total(levels, "other_points") == (rig.console.score % 10 == 1)
    return levels


@pytest.mark.parametrize(("edition", "pill_points"), [("atari", 1700), ("arcade", 2400)])
def test_a_level_adds_up_and_keeps_within_its_limits(edition, pill_points):
    [level] = played("classic", edition=edition, max_level=1)
    assert level.is_finished
    assert level.pill_points == level.most_pill_points == pill_points
    assert 0 < level.ghost_points <= level.most_ghost_points == 12_000
    assert level.fruit_points == 100 * level.fruit_eaten
    assert level.fruit_eaten <= level.fruit_came == 2
    fixed = level.ready_frames + level.level_change_frames
    assert level.eating_frames + fixed == pytest.approx(level.least_frames, rel=0.1)
    assert min(level.walking_frames, level.chasing_frames, level.pause_frames) > 0


@pytest.mark.parametrize(
    ("protocol", "most_ghost_points"),
    [({"ghosts": 3, "drop": 0.9}, 5600), ({"edition": "arcade", "from_level": 19}, 0)],
)
def test_a_lost_game_adds_up_and_its_level_is_unfinished(protocol, most_ghost_points):
    [level] = played("random", **protocol)
    assert (level.is_finished, level.deaths) == (False, 3)
    assert level.most_ghost_points == most_ghost_points


def test_a_simulated_fruit_counts_by_its_own_kind():
    rig = new_rig(Protocol(edition="arcade", from_level=9, max_frames=160), 0)
    for _ in rig.frames():
        if rig.console.frames == 125:  # This puts it in her way.
            world = rig.console.world
            world.fruit_x, world.fruit_y, world.fruit_points = world.x - 12, world.y, 700
    [level] = rig.ledger.levels
    assert (level.fruit_points, level.fruit_eaten, level.fruit_came) == (700, 1, 1)
    assert level.most_fruit_points == 700 + (5 * 1500 + 4 * 8000) // 32


def walk(cells, is_fright=False):
    """A letter for her cell on each frame. At a capital she eats its pill."""
    now = START._replace(is_fright=is_fright)
    ledger = Ledger(now, 1, lambda level: RULES)
    for cell in cells:
        eaten = now.pills_eaten + cell.isupper()
        now = now._replace(cell=cell.lower(), pills_eaten=eaten, score=10 * eaten)
        ledger.observe(now)
    frames = {kind: total(ledger.levels, f"{kind}_frames") for kind in MOVING}
    return {kind: count for kind, count in frames.items() if count}


@pytest.mark.parametrize(
    ("cells", "frames"),
    [
        ("aaaAbbbbB", {"eating": 9}),
        ("aaaabbbbcccC", {"walking": 8, "eating": 4}),
        ("aaaAbbbBaaaazzzZ", {"walking": 4, "eating": 12}),
        ("aaaaaaaaaa", {"walking": 6, "waiting": 4}),
        ("aabbaabbaa", {"walking": 6, "waiting": 4}),
        ("aabbccddaaeE", {"eating": 6, "waiting": 6}),
    ],
    ids=["pills", "corridor", "back from a pill", "standing", "to and fro", "round a block"],
)
def test_frames_are_told_apart_by_where_she_goes(cells, frames):
    assert walk(cells) == frames


def test_in_a_fright_all_but_eating_is_chasing():
    assert walk("aaaAbbccbbddeeeE", is_fright=True) == {"eating": 8, "chasing": 8}


@given(st.text("abcdAB"), st.booleans())
def test_every_frame_of_any_walk_is_counted_once(cells, is_fright):
    assert sum(walk(cells, is_fright).values()) == len(cells)


def test_a_ghost_is_not_taken_for_a_fruit_that_leaves_as_it_is_eaten():
    ledger = Ledger(START, 1, lambda level: RULES)
    ledger.observe(START._replace(fruit_points=200))
    ledger.observe(START._replace(score=200, eyes=b"\0\1\0\0"))
    [level] = ledger.levels
    assert (level.ghost_points, level.fruit_points, level.fruit_came) == (200, 0, 1)


def test_a_fruit_that_comes_as_the_last_is_eaten_counts_too():
    ledger = Ledger(START, 1, lambda level: RULES)
    ledger.observe(START._replace(fruit_points=500))
    ledger.observe(START._replace(fruit_points=500, score=500))
    [level] = ledger.levels
    assert (level.fruit_points, level.fruit_eaten, level.fruit_came) == (500, 1, 2)


@pytest.mark.parametrize(("is_random", "most"), [(True, 100 + 500), (False, 500 + 500)])
def test_luck_with_the_fruit_is_no_loss(is_random, most):
    ledger = Ledger(START, 9, lambda level: RULES._replace(is_fruit_random=is_random))
    ledger.observe(START._replace(fruit_points=100))
    assert ledger.levels[0].most_fruit_points == most


def level(number, ghost_points, is_finished=True):
    limits = {"most_pill_points": 1700, "most_ghost_points": 12_000, "most_fruit_points": 200}
    return LevelAccount(
        **{"level": number, "is_finished": is_finished, "is_late": number > 1, **limits},
        **{"ghost_points": ghost_points, "points": ghost_points, "most_ghosts": 16},
        **{"frames": 3000 if is_finished else 10, "least_frames": 2000},
    )


def test_late_levels_share_a_row_and_an_unfinished_one_dilutes_nothing(capsys):
    games = [
        [level(1, 12_000), level(2, 3000), level(3, 0), level(4, 200, is_finished=False)],
        [level(1, 9000)],
    ]
    account = summarise_accounts(games)
    assert (account["ghost_share"], account["frames_a_level"]) == (0.5, 3000)
    print_accounts([{"label": "mine", "account": account}], "")
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:7]]
    assert [[row[0], *row[3:5]] for row in rows] == [
        ["1", "10,500", "12,000"],
        ["2-3", "1,500", "12,000"],
        ["Finished", "12,000", "24,000"],
        ["Ended", "100", "-"],
        ["Total", "12,100", "-"],
    ]
