"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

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


def option(metavar: str | None, text: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **limits)


def time_option(text: str) -> Any:
    return option("TIME", f"{text} In seconds, or as in 250ms, 20m or 3h.", parser=parse_seconds)


_AGENT = "Who plays: an agent that `mspacbot agents` lists, or your own as FILE.py:CLASS."
AgentOption = Annotated[str | None, option("NAME", _AGENT, "--agent")]
ParamsOption = Annotated[
    Path | None,
    option(
        "FILE", "The agent's parameters: a TOML file, or `paper` for untuned classic.", "--params"
    ),
]
_PROFILE = "A profile of how the program draws the game. Without one, the bot works that out."
ProfileOption = Annotated[str | None, option("NAME_OR_DIR", _PROFILE, "--profile")]
RegionOption = Annotated[
    str | None,
    typer.Option("--region", metavar="LEFT,TOP,WIDTH,HEIGHT", help="Read only this part of FILE."),
]
SeedOption = Annotated[
    int, typer.Option("--seed", min=0, max=2**30, metavar="N", help="The first game's seed.")
]
GhostsOption = Annotated[
    int, option("N", "Play the cartridge's variation with this many ghosts.", min=1, max=4)
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an output file that exists.")]
_SAVE_FAILED = "If no game is found, save the picture as this PNG. It may show private things."
SaveFailedOption = Annotated[Path | None, option("FILE", _SAVE_FAILED, "--save-failed")]
