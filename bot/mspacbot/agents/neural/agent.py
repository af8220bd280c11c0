"""The `neural` agent: describe each move, ask the network, take the best."""

from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from mspacbot.agents.neural.features import describe
from mspacbot.agents.neural.network import Odds
from mspacbot.agents.neural.weights import Weights, checked_weights
from mspacbot.agents.params import read_params_file
from mspacbot.agents.situation import Situation, WayAgent, WayParams
from mspacbot.core.agent import AgentParams
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Joystick

SHIPPED_FILE = Path(__file__).with_name("shipped.toml")
SHOWN_DECIMALS = 2


class NeuralParams(WayParams):
    caution: float = Field(
        12, ge=0, le=60, description="The cost of a fatal move, where a right move gains 1."
    )
    network: Weights | None = Field(
        None, description="Weights from `mspacbot train`. Without them the shipped ones play."
    )

    @field_validator("network", mode="before")
    @classmethod
    def _is_sound(cls, fields: Any) -> Weights | None:
        return None if fields is None else checked_weights(fields)


class Neural(WayAgent):
    """A small network, trained on self-play, scores each move."""

    name = "neural"
    Params = NeuralParams
    params: NeuralParams

    def __init__(self, params: AgentParams | None = None) -> None:
        super().__init__(params)
        self._network = (self.params.network or shipped_weights()).network()

    def choose(self, situation: Situation) -> Decision:
        odds = self._network.odds(describe(situation))
        values = odds.values(self.params.caution)
        best = int(values.argmax())
        path = situation.points(situation.first_nodes(situation.ways[best]))
        directions = [way.direction for way in situation.ways]
        state, why = _reasons([direction.label for direction in directions], odds, best)
        return Decision(
            Joystick.toward(directions[best]),
            state=state,
            why=why,
            target=path[-1],
            path=path,
            values=dict(zip(directions, values.round(SHOWN_DECIMALS).tolist(), strict=True)),
        )


def _reasons(names: list[str], odds: Odds, best: int) -> tuple[str, str]:
    """The state's name and the reason to show, for a move that is already chosen."""

    def verdict(move: int) -> str:
        return f"{names[move]} is {odds.right_way[move]:.0%} right, {odds.fatal[move]:.0%} fatal"

    if odds.fatal[best] > 0.5:
        return "Cornered", f"every move is likely fatal; {verdict(best)}"
    tempting = int(odds.right_way.argmax())
    if tempting != best:
        return "Avoid Risk", f"{verdict(best)}; {verdict(tempting)}"
    return "Seek Points", verdict(best)


@cache
def shipped_weights() -> Weights:
    return checked_weights(read_params_file(SHIPPED_FILE).values["network"])
