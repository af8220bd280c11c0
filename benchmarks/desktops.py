"""Stella on each kind of desktop: frame rate, latency, score, stale captures and stray keys.

python benchmarks/desktops.py                       # five minutes on each
python benchmarks/desktops.py --seconds 30 bare sway
python benchmarks/desktops.py --seconds 600 --background openbox
"""

import argparse
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from virtual_desktop import KINDS, VirtualDesktop, wait_until
from Xlib import X
from Xlib.display import Display

from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.installed_emulator import InstalledEmulator
from mspacbot.devices.keyboard import Keyboard
from mspacbot.devices.screen import view_as_rgb
from mspacbot.devices.windows import bring_forward
from mspacbot.live.window.program import launch_named

CAPTURES = 300
SETTLE_SECONDS = 0.005


def stale_shares():
    """Of the window's captures and of the root's, taken as soon as a drawing is reported.

    One is stale if the window holds other pixels a moment later, though it has not drawn again.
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


def play_beside_another_window(seconds, background):
    display = Display()
    other = display.screen().root.create_window(
        0, 0, 100, 100, 0, X.CopyFromParent, event_mask=X.KeyPressMask | X.FocusChangeMask
    )
    other.map()
    if background:  # The user works in the other window, and watches.
        wait_until(lambda: other.get_attributes().map_state == X.IsViewable)
        other.set_input_focus(X.RevertToParent, X.CurrentTime)
        time.sleep(0.5)  # For a window manager to have its say.
    display.sync()
    events_of(display)
    options = ["--emulator", "stella", "--games", "0", "--seconds", str(seconds), "--json"]
    options += ["--background", "--show"] * background
    bot = subprocess.run(
        [sys.executable, "-m", "mspacbot", "play", *options], stdout=subprocess.PIPE, check=True
    )
    return json.loads(bot.stdout)["games"], events_of(display)


def measure(kind, seconds, background):
    with VirtualDesktop(kind=kind) as desktop:
        env = desktop.env | {"XDG_DATA_HOME": desktop.home}
        os.environ.clear()
        os.environ.update(env)
        stale, root_stale = stale_shares()
        games, events = play_beside_another_window(seconds, background)
    return {
        "desktop": kind,
        "frames/s": min(game["frames_per_second"] for game in games),
        "stale": f"{stale:.1%}",
        "root's stale": f"{root_stale:.1%}",
        "key ms, p99": max(game["capture_to_key_ms"]["p99"] for game in games),
        "games": len(games),
        "score": sum(game["score"] for game in games),
        "stray keys": events.count(X.KeyPress),
        "losses of focus": events.count(X.FocusOut),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--background", action="store_true", help="play with it, and --show")
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parsed = parser.parse_args()
    # A process for each: pynput and python-xlib keep to the first display that they meet.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for kind in parsed.kinds or ("bare", "sway", "picom", "mutter"):
            print(
                json.dumps(pool.submit(measure, kind, parsed.seconds, parsed.background).result()),
                flush=True,
            )
