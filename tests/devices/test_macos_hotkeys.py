"""pynput's own macOS listener, run over stand-ins for Apple's libraries."""

import os
import subprocess
import sys

SCRIPT = """
import ctypes, sys, threading, time
from unittest.mock import MagicMock

import mspacbot.devices.keyboard as keyboard
from mspacbot.devices.desktop.pynput_keys import PynputKeys

for name in ("objc", "HIServices", "CoreFoundation", "Quartz"):
    sys.modules[name] = MagicMock()
quartz = sys.modules["Quartz"]
quartz.CFRunLoopRunInMode = lambda *_: time.sleep(0.01) or quartz.kCFRunLoopRunTimedOut
quartz.CGEventGetIntegerValueField = lambda event, _: event
quartz.CGEventKeyboardGetUnicodeString = lambda *_: (1, "a")
ctypes.cdll, ctypes.c_void_p = MagicMock(), MagicMock()

import pynput._util.darwin as darwin

layout_calls = darwin.CarbonExtra.TISCopyCurrentKeyboardInputSource = MagicMock()
PynputKeys.__abstractmethods__, PynputKeys.is_active = frozenset(), lambda *_: True
desktop, heard, home, letter = PynputKeys(), threading.Event(), 0x73, 0
with keyboard.Hotkeys(desktop, {"home": heard.set}) as hotkeys:
    hotkeys.withhold_from(MagicMock())
    deadline = time.monotonic() + 20
    while not (quartz.CGEventTapCreate.called or layout_calls.called):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert not layout_calls.called, "macOS aborts for this off the main thread"
    tap = quartz.CGEventTapCreate.call_args.args[4]
    assert tap(None, quartz.kCGEventKeyDown, letter, None) == letter
    assert not heard.is_set()
    assert tap(None, quartz.kCGEventKeyDown, home, None) is None
    assert heard.is_set()
"""


def test_a_hotkey_is_heard_and_withheld_without_asking_for_the_layout():
    backends = {"PYNPUT_BACKEND_KEYBOARD": "darwin", "PYNPUT_BACKEND_MOUSE": "dummy"}
    subprocess.run([sys.executable, "-c", SCRIPT], env=os.environ | backends, check=True)
