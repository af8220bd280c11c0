"""`mspacbot doctor`."""

import json

import typer

from mspacbot.cli import options

_COLOURS = {"ok": "green", "failed": "red", "skipped": "yellow"}


def doctor(as_json: bool = options.JSON) -> None:
    """Check the display, capture, keys, emulator and profiles, and say how to fix what fails."""
    from mspacbot.doctor.checks import examine

    findings = list(examine())
    is_healthy = all(finding.status != "failed" for finding in findings)
    if as_json:
        print(json.dumps({"ok": is_healthy, "checks": [finding._asdict() for finding in findings]}))
    else:
        for check, status, detail in findings:
            typer.echo(f"{typer.style(f'{status:8}', _COLOURS[status])}{check:15}{detail}")
    raise typer.Exit(0 if is_healthy else 1)
