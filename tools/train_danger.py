"""Train the planner's estimate of danger by self-play, and write it into the package.

    python -m tools.train_danger

It plays in the arcade's forward model, on generated boards and the machine's, with speeds, habits
and lag drawn by chance. She wanders for a moment, and then flees by the network's own estimates.
What becomes of her is the next round's lesson: this is TD(lambda) on the chance of being caught.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from mspacbot.agents.planner.danger import BIAS, FEATURES, WEIGHTS_FILE, danger, new_network
from mspacbot.agents.planner.maze_tables import tables_of
from mspacbot.bench.generated.board import draw_board
from mspacbot.core.compiled import inner_kernel, kernel
from mspacbot.editions.arcade import habits
from mspacbot.editions.arcade.forward_model import MODEL, advance_past_pause, ways_ahead
from mspacbot.editions.arcade.ghosts import BAD_LUCK
from mspacbot.editions.arcade.lattice import on_nodes
from mspacbot.editions.arcade.layouts import MAZES, Board, known_board, maze_from_tiles
from mspacbot.editions.arcade.rules import HABITS, MOST_SLACK
from mspacbot.editions.arcade.strides import SPEED_FRAMES
from mspacbot.editions.arcade.tiles import TILES
from mspacbot.editions.arcade.world import (
    OUTSIDE,
    from_screen,
    lay_pills,
    new_worlds,
    pixels_to_ghost,
    place_at_start,
    set_ghosts,
)
from mspacbot.editions.worlds import CAUGHT, PLAYING, STICK_TOWARD, TICK_FRAMES

NEURONS = 16
FIRST_SEED, BOARDS = 1000, 16
GAMES_A_ROUND, FLIGHTS_A_GAME = 250, 40
WANDERING_STEPS, FLEEING_STEPS = 8, 16
DISCOUNT, LAMBDA = 0.96, 0.9
"""For each step of 8 frames. A death counts half if it is 2.3 seconds away."""
REVERSAL_COST = 0.1
"""As a share of the danger, so that she does not shake on the spot."""
MOST_LATE_FRAMES = 6
FIRST_ODDS = -5.0
"""The logarithm of the odds of being caught that is assumed before the first round."""
HABIT_ODDS = np.array([0, 4, 2, 2, 1, 4, 2, 0.25, 0.25, 0.25, 0.25]) / 16


def draw_boards():
    boards = [known_board(number + 1) for number in range(MAZES)] * 2
    for seed in range(FIRST_SEED, FIRST_SEED + BOARDS):
        drawn = draw_board(seed)
        maze = maze_from_tiles(drawn.floor, drawn.pen, drawn.door)
        boards.append(Board(maze, on_nodes(maze, drawn.pills), on_nodes(maze, drawn.power_pills)))
    return [(board, tables_of(board.maze, MODEL)) for board in boards]


def draw_worlds(board, dice):
    """The start of a game, and two more worlds as room to work in."""
    worlds = new_worlds(3)
    world, ghosts = worlds[0], int(dice.choice([3, 4, 4, 4, 4, 5, 6]))
    set_ghosts(world, ghosts)
    power_pills = board.power_pills & (dice.random(len(board.maze)) < dice.choice([0, 0, 0.5, 1]))
    lay_pills(world, board.maze, board.pills, power_pills, 0)
    place_at_start(world, False)
    rules = world["rules"]
    rules["her_speed"] = her_speed = dice.integers(50, 80)
    rules["ghost_speed"] = her_speed * dice.uniform(0.85, 1.03)
    rules["edible_speed"], rules["tunnel_speed"] = 0.6 * her_speed, dice.choice([0, her_speed // 2])
    rules["fright_frames"], rules["slack"] = dice.choice([0, 120, 300, 400]), MOST_SLACK
    rules["cuts_corners"], rules["chews"] = dice.random() < 0.2, dice.random() < 0.5
    rules["turns_back"] = dice.choice([0, 0, 15, 15, 60])
    for ghost in range(ghosts):
        rules["habit"][ghost] = habit = dice.choice(HABITS, p=HABIT_ODDS)
        rules["habits"][ghost, habits.RANDOM] = dice.choice([10, 20, 50])
        rules["habits"][ghost, habits.SHORTEST] = 10 * (habit != habits.SHORTEST)
    return worlds


@inner_kernel
def hold(world, exits, way, late_frames, reach):
    """One step. Within `reach` pixels a ghost catches her."""
    heading = world.heading
    for frame in range(TICK_FRAMES):
        advance_past_pause(world, exits, STICK_TOWARD[heading if frame < late_frames else way])
        for ghost in range(world.ghosts):
            is_deadly = world.mode[ghost] == OUTSIDE and not world.edible[ghost]
            if is_deadly and pixels_to_ghost(world, ghost, world.x, world.y) <= reach:
                world.outcome = CAUGHT


@kernel
def safest_way(worlds, tables, network, reach, daring):
    """For `worlds[1]`. With `daring` she prefers some ways by chance."""
    ways, best, least = ways_ahead(worlds[1], tables.exits), 0, np.inf
    for way in range(4):
        if ways >> way & 1:
            worlds[2], is_back = worlds[1], way == worlds[1].heading ^ 2
            worlds[2].chance = BAD_LUCK
            hold(worlds[2], tables.exits, way, is_back * MOST_LATE_FRAMES // 2, reach)
            cost = 2.0 if worlds[2].outcome == CAUGHT else danger(worlds[2], tables, network)
            cost += is_back * REVERSAL_COST * (cost + daring) + daring * np.random.random()
            if cost < least:
                best, least = way, cost
    return best


@kernel
def step(worlds, tables, network, reach, daring):
    world, way = worlds[1], safest_way(worlds, tables, network, reach, daring)
    world.chance, world.pills_left, world.pills_eaten = np.random.randint(1 << 30), 999, 0
    for ghost in range(world.ghosts):
        chance = world.rules.turns_back[ghost] / 100 * TICK_FRAMES / (4 * SPEED_FRAMES)
        world.must_reverse[ghost] |= np.random.random() < chance
    late_frames = np.random.randint(MOST_LATE_FRAMES + 1) if way == world.heading ^ 2 else 0
    hold(world, tables.exits, way, late_frames, reach)


@kernel
def scatter(worlds, places, tables):
    """Begin `worlds[1]` afresh, with everyone somewhere on the floor."""
    worlds[1] = worlds[0]
    world = worlds[1]
    for mover in range(world.ghosts + 1):
        world.x, world.y = places[np.random.randint(len(places))]
        world.heading = np.random.randint(4)
        while not tables.exits[TILES, world.y // 8, world.x // 8] >> world.heading & 1:
            world.heading = (world.heading + 1) & 3
        if mover < world.ghosts:
            world.ghost_x[mover], world.ghost_y[mover] = world.x, world.y
            world.ghost_heading[mover] = world.gaze[mover] = world.heading
            world.mode[mover] = OUTSIDE


@kernel
def play(worlds, places, tables, network, reach, seed):
    """Returns the features of each position that she fled from, and the danger that it proved."""
    np.random.seed(seed)
    features = np.empty((FLIGHTS_A_GAME * FLEEING_STEPS, FEATURES), dtype=np.float32)
    returns, count = np.empty(len(features)), 0
    worlds[1].outcome = CAUGHT
    for _ in range(FLIGHTS_A_GAME):
        if worlds[1].outcome != PLAYING or np.random.random() < 0.1:
            scatter(worlds, places, tables)
        daring, first = np.random.random() ** 2, count
        for _ in range(WANDERING_STEPS):
            step(worlds, tables, network, reach, daring)
        while worlds[1].outcome == PLAYING and count < first + FLEEING_STEPS:
            returns[count] = danger(worlds[1], tables, network)
            for index in range(FEATURES):
                features[count, index] = network.features[index]
            step(worlds, tables, network, reach, 0.0)
            count += 1
        later = 1.0 if worlds[1].outcome == CAUGHT else danger(worlds[1], tables, network)
        for index in range(count - 1, first - 1, -1):
            estimate, returns[index] = returns[index], DISCOUNT * later
            later = LAMBDA * returns[index] + (1 - LAMBDA) * estimate
    return features[:count], returns[:count]


def weights_of(network):
    """As a `DangerNetwork` has them. An extra neuron, always on, carries the output's bias."""
    weights = np.zeros((NEURONS + 1, FEATURES + 1), dtype=np.float32)
    weights[:NEURONS, :BIAS], weights[:NEURONS, BIAS] = network.coefs_[0].T, network.intercepts_[0]
    weights[:NEURONS, FEATURES] = network.coefs_[1][:, 0]
    weights[NEURONS, BIAS:] = 1, network.intercepts_[1][0]
    return weights


def train(rounds, boards, dice):
    network = MLPClassifier((NEURONS,), batch_size=1000, learning_rate_init=0.004, random_state=0)
    weights = np.zeros((NEURONS + 1, FEATURES + 1), dtype=np.float32)
    weights[NEURONS, BIAS:] = 1, FIRST_ODDS
    places = [np.array([from_screen(*at) for at in board.maze.points]) for board, _ in boards]
    for number in range(1, rounds + 1):
        games = []
        for index in dice.integers(len(boards), size=GAMES_A_ROUND):
            board, tables = boards[index]
            worlds, reach = draw_worlds(board, dice), int(dice.choice([5, 7, 9, 11]))
            current = new_network(weights, bool(worlds[0]["rules"]["fright_frames"]))
            games.append(
                play(worlds, places[index], tables, current, reach, int(dice.integers(2**31)))
            )
        features, returns = map(np.concatenate, zip(*games, strict=True))
        for _ in range(3):  # The classifier takes outcomes, so they are drawn with those chances.
            is_caught = dice.random(len(returns)) < returns
            network.partial_fit(features[:, :BIAS], is_caught, classes=[False, True])
        weights = weights_of(network)
        print(f"round {number}: mean danger {returns.mean():.3f}, loss {network.loss_:.4f}")
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=24)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    weights = train(options.rounds, draw_boards(), np.random.default_rng(0))
    np.savetxt(options.out, weights, fmt="%7.3f", header="Made by `python -m tools.train_danger`.")


if __name__ == "__main__":
    main()
