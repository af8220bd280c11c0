"""Libraries that playing does not need, and that a plain install leaves out."""

from importlib.util import find_spec

from mspacbot.core.errors import InputError


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Call before importing `modules`. `purpose` begins the message, as in "Training"."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(
            f"{purpose} needs {' and '.join(missing)}, from the `{extra}` extra. "
            f'In mspacbot\'s folder, run: pip install ".[{extra}]"'
        )
