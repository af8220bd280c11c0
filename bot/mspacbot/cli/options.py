"""Options that several commands share."""

from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from mspacbot.core.errors import InputError
from mspacbot.core.times import parse_seconds


class StrictCommand(TyperCommand):
    """A command that refuses a repeated option, where Typer would keep only the last value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta["arguments"] = list(args)
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for each in given:
            takes_one = isinstance(each, TyperOption) and not (each.multiple or each.is_flag)
            if takes_one and given.count(each) > 1:
                raise InputError(f"{each.opts[0]} takes one value, but is repeated. Give it once.")
        return super().parse_args(ctx, args)


def option(usage: str, text: str, default: Any = None, **settings: Any) -> Any:
    """An option that takes a value. `usage` is as the help shows it, such as "--games N"."""
    name, metavar = usage.split()
    return typer.Option(default, name, metavar=metavar, help=text, **settings)


def flag(name: str, text: str, default: bool | None = False) -> Any:
    return typer.Option(default, name, help=text)


def time_option(name: str, text: str, default: float | None = None) -> Any:
    text += " In seconds, or as in 250ms, 20m or 3h."
    return option(f"{name} TIME", text, default, parser=parse_seconds)


def files_named(*agents: str | None, profile: str | None = None) -> list[Path]:
    """The input files behind --agent and --profile, which no output may overwrite."""
    from mspacbot.agents.own import agent_file
    from mspacbot.vision.profiles import find_profile

    files = [file.path for name in agents if (file := agent_file(name or ""))]
    if profile is not None:
        files += [found := find_profile(profile), found.with_name("templates")]
    return files


AGENT = option(
    "--agent NAME",
    "Who plays: an agent that `mspacbot agents` lists, or your own as FILE.py:CLASS.",
)
PARAMS = option(
    "--params FILE", "The agent's parameters: a TOML file, or `paper` for untuned classic."
)
PROFILE = option(
    "--profile NAME_OR_DIR",
    "A profile of how the program draws the game. Without one, the bot works that out.",
)
REGION = option("--region LEFT,TOP,WIDTH,HEIGHT", "Read only this part of FILE.")
SEED = option("--seed N", "The first game's seed.", 0, min=0, max=2**30)
GHOSTS = option("--ghosts N", "Play the cartridge with this many ghosts.", 4, min=1, max=4)
JSON = flag("--json", "Print the result as one JSON object.")
FORCE = flag("--force", "Replace an output file that exists.")
SAVE_FAILED = option(
    "--save-failed FILE",
    "If no game is found, save the picture as this PNG. It may show private things.",
)
