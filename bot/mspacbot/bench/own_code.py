"""Telling one version of a user's agent from another, so that no stale game is taken as new."""

import hashlib
import sys
from pathlib import Path

from mspacbot.agents.helpers import helpers_of
from mspacbot.agents.own import agent_file
from mspacbot.agents.registry import AGENTS, agent_class


def helpers_digest(name: str) -> str:
    """Of the modules that are imported from beside a user's agent, or from its package."""
    if name in AGENTS:
        return ""
    file, package = agent_file(name), agent_class(name).__module__.partition(".")[0]
    digest = hashlib.sha256()
    for helper in helpers_of(file.path) if file else ():
        digest.update(helper.read_bytes())
    for module_name, module in sorted(sys.modules.items()):
        top, path = module_name.partition(".")[0], Path(getattr(module, "__file__", None) or "")
        is_beside = file is not None and any(
            path.is_relative_to(file.path.parent / each) for each in (top, f"{top}.py")
        )
        if (is_beside or top == package) and path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
