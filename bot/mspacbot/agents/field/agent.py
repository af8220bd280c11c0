"""The `field` agent: weigh the cells, choose a target, take the chain that ends best."""

import numpy as np

from mspacbot.agents.field.chains import Chains
from mspacbot.agents.field.gravity import food_of, gravity, links_between
from mspacbot.agents.field.params import FieldParams
from mspacbot.agents.field.sectors import choose_target, sector_threats, turns_to_cells
from mspacbot.agents.reachability import Reachability, SteadyAgent
from mspacbot.agents.situation import Situation
from mspacbot.core.arrays import Floats
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Joystick

FAR_TARGET_LINKS = 30
RULED_OUT_COST = 10.0


class GravityField(SteadyAgent):
    """Gravity weights over the maze, and chains of actions rated by where they end."""

    name = "field"
    Params = FieldParams
    params: FieldParams

    def choose(self, situation: Situation) -> Decision:
        params, ways = self.params, situation.ways
        reachability = Reachability(situation, params)
        food = food_of(situation, reachability, params)
        turns = turns_to_cells(situation)
        pull = gravity(situation.maze, food, reachability.hunters, params)
        weights = self._weigh(pull, turns, reachability, situation)
        target = choose_target(turns, weights, params.breadth)
        chains = Chains(situation, reachability, food, params)
        ratings = self._rate(chains, pull, target, situation)
        best = int(chains.ends[ratings.argmax()])
        values = np.full(len(ways), -np.inf)
        np.maximum.at(values, chains.states["way"][chains.ends], ratings)
        cells = chains.cells_to(best)
        return Decision(
            Joystick.toward(ways[chains.states["way"][best]].direction),
            state=_purpose(
                chains.states["is_cut_off"][best], cells, target, reachability, situation
            ),
            why=f"the best of {len(ratings)} chains eats {chains.states['eaten'][best]:.1f} pills' "
            f"worth and ends at a pull of {pull[cells[-1]]:.1f}",
            behaviours=_forces(food, reachability, situation),
            target=None if target is None else situation.maze.points[target],
            path=situation.points(cells),
            values={way.direction: value for way, value in zip(ways, values.tolist(), strict=True)},
            weights=_as_costs(weights),
        )

    def _weigh(
        self, pull: Floats, turns: Floats, reachability: Reachability, situation: Situation
    ) -> Floats:
        """Each cell's weight: -inf if a ghost can reach it first, or can cut her off from it."""
        params, distance = self.params, reachability.reach(*situation.ways).distance
        rings = reachability.anywhere.distance / params.ring_links
        threats = sector_threats(turns, rings, reachability.hunters, params.sector_spill)
        is_safe = distance < np.inf
        travel = params.travel_cost * np.where(is_safe, distance, 0)
        return np.where(is_safe, pull - travel - params.sector_weight * threats, -np.inf)

    def _rate(
        self, chains: Chains, pull: Floats, target: int | None, situation: Situation
    ) -> Floats:
        """Rate each chain by the state that it ends in."""
        params, states, ends = self.params, chains.states, chains.ends
        back = situation.place.heading.opposite
        turns_back = np.array([way.direction == back for way in situation.ways])
        cut_short = np.maximum(params.chain_links + 1 - states["time"], 1) * states["is_cut_off"]
        ratings: Floats = (
            states["eaten"]
            + params.end_weight * pull[states["node"]]
            - params.trap_cost * cut_short
            - params.turn_back_cost * turns_back[states["way"]]
        )[ends]
        if target is None:
            return ratings
        links = links_between(situation.maze)[target]
        coefficients = params.near_target_pull, params.far_target_pull
        coefficient = np.interp(links[situation.place.node], (0, FAR_TARGET_LINKS), coefficients)
        return ratings - float(coefficient) * chains.closest_approach(links)


def _as_costs(weights: Floats) -> Floats:
    """Costs for the viewer: 0 for her best cell, 1 for her worst, and far more if ruled out."""
    costs, is_safe = np.full(len(weights), RULED_OUT_COST), weights > -np.inf
    if len(safe := weights[is_safe]):
        costs[is_safe] = (safe.max() - safe) / (safe.max() - safe.min() or 1)
    return costs[np.newaxis]


def _purpose(
    is_cut_off: bool,
    cells: list[int],
    target: int | None,
    reachability: Reachability,
    situation: Situation,
) -> str:
    if is_cut_off:
        return "Cut Off"
    sought = cells if target is None else [*cells, target]
    if not set(sought).isdisjoint(reachability.prey):
        return "Chase Prey"
    if situation.power_pills[cells].any():
        return "Take Power"
    if not set(sought).isdisjoint(reachability.fruit):
        return "Take Fruit"
    return "Eat Pills" if situation.pills[cells].any() else "Follow Field"


def _forces(food: Floats, reachability: Reachability, situation: Situation) -> tuple[str, ...]:
    forces = {
        "Pills Attract": situation.pills.any(),
        "Power Pills Attract": (food[situation.power_pills] > 0).any(),
        "Prey Attracts": reachability.prey,
        "Fruit Attracts": reachability.fruit,
        "Ghosts Repel": reachability.hunters,
    }
    return tuple(name for name, is_felt in forces.items() if is_felt)
