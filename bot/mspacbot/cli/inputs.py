"""The files that a command reads because of its options, which no output may replace."""

from pathlib import Path

from mspacbot.agents.own import agent_file
from mspacbot.calibrate.store import find_profile


def agent_source(agent: str | None) -> Path | None:
    file = agent_file(agent or "")
    return file and file.path


def profile_files(profile: str | None) -> list[Path]:
    if profile is None:
        return []
    file = find_profile(profile)
    return [file, *file.parent.glob("templates/*")]
