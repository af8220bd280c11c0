"""The versions that are printed with each result, so that others can repeat it."""

from importlib.metadata import version


def versions() -> dict[str, str]:
    return {name: version(name) for name in ("mspacbot", "ale-py")}


def versions_line(found: dict[str, str]) -> str:
    return ", ".join(f"{name} {number}" for name, number in found.items())
