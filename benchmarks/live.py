"""`mspacbot play` as a user runs it on the cartridge, in a desktop that is made for the run."""

import os
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
from typer import Argument, Option
from Xlib import X
from Xlib.display import Display

from benchmarks.harness import main, mspacbot, print_table
from benchmarks.virtual_desktop import KINDS, VirtualDesktop, emulator_in_background, wait_until
from mspacbot import open_recording
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.installed_emulator import InstalledEmulator
from mspacbot.devices.keyboard import Keyboard
from mspacbot.devices.private_display import PrivateDisplay
from mspacbot.devices.screen import view_as_rgb
from mspacbot.devices.windows import bring_forward
from mspacbot.live.window.program import launch_named

VARIANTS = (
    "mame",
    "stella -tia.zoom 3",
    "stella -tia.zoom 2.5 -tia.inter 1 -palette z26",
    "stella -format PAL60 -tia.correct_aspect 0",
    "stella -tv.phosphor always",
    "stella -tv.filter 3 -tv.scanlines 40",
)
CAPTURES, SETTLE_SECONDS = 300, 0.005
WINDOW_CHANGES = 10


def figures_of(game):
    return {
        "Score": game["score"],
        "Level": game["level"],
        "Finished": game["finished"],
        "Frames a second": game["frames_per_second"],
        "Capture to key, median ms": game["capture_to_key_ms"]["median"],
        "99th percentile": game["capture_to_key_ms"]["p99"],
        "Lag, frames": game["lag_frames"],
        "First move, s": game["first_move_seconds"],
        "Peak MB": game["peak_memory_mb"],
    }


def play(
    emulator: Annotated[
        list[str], Option(help='builtin, stella or mame, with any options: "stella -tia.zoom 3".')
    ] = ("stella",),
    variants: Annotated[bool, Option(help="Play six set-ups with unusual pictures.")] = False,
    agent: str | None = None,
    params: str | None = None,
    games: int = 1,
    seconds: str | None = None,
    record: Path | None = None,
    show: bool = False,
):
    """Scores, frame rate, latency, memory and CPU. Most options are those of `mspacbot play`."""
    given = {"agent": agent, "params": params, "games": games, "seconds": seconds, "record": record}
    options = [f"--{name}={value}" for name, value in given.items() if value is not None]

    def rows():
        for set_up in VARIANTS if variants else emulator:
            name, *emulator_options = set_up.split()
            is_builtin = name == "builtin"
            # The emulator is started here, so that its work is not counted as the bot's.
            with PrivateDisplay() if is_builtin else emulator_in_background(name, emulator_options):
                window = [] if is_builtin else ["--window", name]
                run = mspacbot("play", *options, *window, *["--show"] * show)
            for game in run.result["games"]:
                share = f"{run.cpu_seconds / run.seconds:.0%}"
                yield {"Emulator": set_up, **figures_of(game), "Share of a core": share}

    print_table(rows())


def desktops(
    kinds: Annotated[list[str] | None, Argument(help=", ".join(KINDS))] = None,
    seconds: str = "300",
    background: Annotated[bool, Option(help="Play with --background and --show.")] = False,
):
    """Stella on each kind of desktop, with its stale captures and its keys to another window."""
    measure = partial(on_desktop, seconds=seconds, background=background)
    # Each gets a new process, because python-xlib keeps to the first display that it meets.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        tables = pool.map(measure, kinds or ("bare", "sway", "picom", "mutter"))
        print_table(row for rows in tables for row in rows)


def on_desktop(kind, seconds, background):
    with VirtualDesktop(kind=kind) as desktop:
        env = desktop.env
        os.environ.clear()
        os.environ.update(env)
        stale, screen_stale = stale_shares()
        display = open_other_window(has_focus=background)
        options = ["--emulator", "stella", "--games", 0, "--seconds", seconds]
        games = mspacbot("play", *options, *["--background", "--show"] * background).result["games"]
        events = events_of(display)
    of_desktop = {
        "Stale captures of the window": f"{stale:.1%}",
        "Of the screen": f"{screen_stale:.1%}",
        "Stray keys": events.count(X.KeyPress),
        "Losses of focus": events.count(X.FocusOut),
    }
    return [{"Desktop": kind, **figures_of(game), **of_desktop} for game in games]


def stale_shares():
    """The stale share of the window's and the screen's captures, taken as a drawing is reported.

    A capture is stale if the window holds other pixels a moment later, without drawing again.
    """
    with open_desktop() as desktop, InstalledEmulator(launch_named("stella")) as stella:
        window = stella.open(desktop)
        bring_forward(desktop, window)
        box = desktop.box(window)
        with Keyboard(desktop, window) as keyboard:
            keyboard.hold({"f2"})
            time.sleep(0.3)
        stale, previous = [], None
        while len(stale) < CAPTURES:
            if desktop.wait_for_drawing(window, 0.1):
                captures = desktop.grab(window, box), desktop.screen.grab(box)
                time.sleep(SETTLE_SECONDS)
                settled = view_as_rgb(desktop.grab(window, box), box)
                if not desktop.wait_for_drawing(window, 0) and np.any(settled != previous):
                    stale.append([np.any(view_as_rgb(raw, box) != settled) for raw in captures])
                previous = settled
        return np.mean(stale, axis=0)


def events_of(display):
    return [display.next_event().type for _ in range(display.pending_events())]


def open_other_window(has_focus):
    """A window of the user's. The connection that is returned receives its keys and its focus."""
    display = Display()
    other = display.screen().root.create_window(
        0, 0, 100, 100, 0, X.CopyFromParent, event_mask=X.KeyPressMask | X.FocusChangeMask
    )
    other.map()
    if has_focus:
        wait_until(lambda: other.get_attributes().map_state == X.IsViewable)
        other.set_input_focus(X.RevertToParent, X.CurrentTime)
        time.sleep(0.5)  # A window manager may move the focus meanwhile.
    display.sync()
    events_of(display)
    return display


def follow():
    """For how long the bot is blind when the game's window is moved or resized in mid-game."""
    pick = random.Random(0).randrange
    changes = {
        "moves": lambda: {"x": pick(600), "y": pick(600)},
        "resizes": lambda: {"width": pick(400, 1280), "height": pick(420, 1024)},
    }
    for name, change in changes.items():
        with PrivateDisplay(), TemporaryDirectory() as folder:
            recording = Path(folder, "game.mcap")
            disturb = partial(change_window, change, recording)
            mspacbot("play", "--agent", "classic", "--record", recording, meanwhile=disturb)
            times = [step.state.time for step in open_recording(recording)]
        if times[-1] - times[0] < WINDOW_CHANGES - 0.5:
            sys.exit("The game was not found again.")
        print(f"Longest gap in {WINDOW_CHANGES} {name}: {np.diff(times).max():.2f} s")


def change_window(change, recording, bot):
    wait_until(recording.exists, 120)
    display = Display()
    window = display.get_input_focus().focus
    window.configure(x=0, y=0)
    for _ in range(WINDOW_CHANGES):
        window.configure(**change())
        display.sync()
        time.sleep(1)
    bot.terminate()


def memory(agent: str = "planner", frames: int = 216_000):
    """Whether the bot's memory grows during an hour of recorded, headless play."""
    run = mspacbot("play", "--headless", "--agent", agent, "--games", 0, "--seconds", frames / 60)
    played = [game["frames"] for game in run.result["games"]]
    print(f"{agent}: {sum(played):,} frames in {len(played)} games")
    peaks = [f"{part.max():.0f}" for part in np.array_split(run.resident_mb, 10)]
    print(f"Peak MB in each tenth of the run: {' '.join(peaks)}")


if __name__ == "__main__":
    main(play, desktops, follow, memory)
