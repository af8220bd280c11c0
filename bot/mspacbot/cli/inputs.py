"""The input files behind --agent and --profile, which no output may overwrite."""

from pathlib import Path

from mspacbot.agents.own import agent_file
from mspacbot.vision.profiles import find_profile


def files_named(*agents: str | None, profile: str | None = None) -> list[Path]:
    files = [file.path for name in agents if (file := agent_file(name or ""))]
    if profile is not None:
        files += [found := find_profile(profile), found.with_name("templates")]
    return files
