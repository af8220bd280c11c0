import json

import pytest

from mspacbot.agents.neural.agent import SHIPPED_FILE, shipped_weights
from mspacbot.agents.registry import create_agent
from mspacbot.core.errors import InputError

TEXT = SHIPPED_FILE.read_text(encoding="utf-8")
NUMBER = str(shipped_weights().hidden_weights[0][0])


def test_the_parameters_carry_the_weights_themselves(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(TEXT, encoding="utf-8-sig", newline="\r\n")
    sent = json.dumps(create_agent(None, path).params.model_dump(mode="json"))
    path.unlink()
    assert create_agent("neural", json.loads(sent)).params.network == shipped_weights()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (NUMBER, "0.5", "damaged: the numbers do not match the checksum"),
        (NUMBER + ",", "", "damaged: the arrays' sizes do not fit"),
        (NUMBER, "nan", "damaged: `hidden_weights` is missing or wrong"),
        (NUMBER, '"one"', "damaged: `hidden_weights` is missing or wrong"),
        (TEXT[TEXT.index('network."output_weights"') :], "", "`output_weights` is missing"),
        ('"crowd"', '"mood"', "for other features"),
        ('network."version" = 1', 'network."version" = 2', "not of version 1"),
        (TEXT[TEXT.index('network."version"') :], 'network = "a.toml"', "not a file's name"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_weights_get_one_short_message(old, new, message, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(TEXT.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.toml.*{message}.*`mspacbot train`") as refusal:
        create_agent(None, path)
    assert len(str(refusal.value)) < len(str(path)) + 160
