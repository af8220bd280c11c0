"""A trained network as plain data, which travels inside the agent's parameters."""

import hashlib
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mspacbot.agents.neural.features import FEATURES
from mspacbot.agents.neural.network import LABELS, Network

FORMAT_VERSION = 1
DECIMALS = 5
_TRAIN_AGAIN = "Make the file again with `mspacbot train`."

Numbers = list[Annotated[float, Field(ge=-1e6, le=1e6)]]


class Weights(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    version: int
    command: str
    """The command that trained them."""
    checksum: str
    features: list[str]
    hidden_weights: list[Numbers]
    hidden_biases: Numbers
    output_weights: list[Numbers]
    output_biases: Numbers

    @staticmethod
    def of(network: Network, command: str) -> "Weights":
        arrays = Network(*(np.round(array.astype(np.float64), DECIMALS) for array in network))
        return Weights(
            version=FORMAT_VERSION,
            command=command,
            checksum=_checksum(arrays),
            features=list(FEATURES),
            **{name: array.tolist() for name, array in arrays._asdict().items()},
        )

    def network(self) -> Network:
        return Network(*(np.array(getattr(self, name)) for name in Network._fields))


def checked_weights(fields: Any) -> Weights:
    """Check weights for a validator. However much is wrong, one `ValueError` says what to do."""
    if isinstance(fields, Weights):
        fields = fields.model_dump()
    if not isinstance(fields, dict):
        raise ValueError(
            "this holds the weights themselves, not a file's name. "
            "Give the file that `mspacbot train` wrote to --params."
        )
    if fields.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError(
            f"the weights are not of version {FORMAT_VERSION}, which this mspacbot reads. "
            f"{_TRAIN_AGAIN}"
        )
    try:
        weights = Weights.model_validate(fields)
    except ValidationError as error:
        raise _damaged(f"`{error.errors()[0]['loc'][0]}` is missing or wrong") from error
    if tuple(weights.features) != FEATURES:
        raise ValueError(f"the weights are for other features than this agent's. {_TRAIN_AGAIN}")
    if not _arrays_fit(weights):
        raise _damaged("the arrays' sizes do not fit")
    if _checksum(weights.network()) != weights.checksum:
        raise _damaged("the numbers do not match the checksum")
    return weights


def _arrays_fit(weights: Weights) -> bool:
    neurons = len(weights.hidden_biases)
    return (
        neurons > 0
        and list(map(len, weights.hidden_weights)) == [neurons] * len(FEATURES)
        and list(map(len, weights.output_weights)) == [len(LABELS)] * neurons
        and len(weights.output_biases) == len(LABELS)
    )


def _damaged(how: str) -> ValueError:
    return ValueError(f"the weights are damaged: {how}. {_TRAIN_AGAIN}")


def _checksum(network: Network) -> str:
    numbers = np.concatenate([array.ravel() for array in network]) + 0.0  # JSON may drop -0's sign.
    return hashlib.sha256(numbers.astype("<f8").tobytes()).hexdigest()[:16]
