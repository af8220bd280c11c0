import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mspacbot.doctor.probe import explain_wrong_capture, is_the_pattern

UP_KEY_CODE = 111


def examine():
    command = [sys.executable, "-m", "mspacbot", "doctor", "--json"]
    doctor = subprocess.run(command, capture_output=True, text=True, timeout=90, check=False)
    assert "Traceback" not in doctor.stderr
    report = json.loads(doctor.stdout)
    assert doctor.returncode == (0 if report["ok"] else 1)
    return {check["check"]: f"{check['status']}: {check['detail']}" for check in report["checks"]}


def test_a_sound_desktop_passes_and_only_the_doctors_window_is_typed_into(
    any_x_server, person, tmp_path, monkeypatch
):
    (tmp_path / "empty").touch()  # python-xlib warns of that, which must not spoil the JSON.
    monkeypatch.setenv("XAUTHORITY", str(tmp_path / "empty"))
    editor = person.open("Editor")
    person.focus(editor)
    found = examine()
    for check in ("display", "capture", "keys", "hotkeys", "emulator", "profiles", "recordings"):
        assert found[check].startswith("ok"), found
    assert person.typed_into(editor) == []
    assert person.keys_down() == set()


def test_a_key_that_a_shortcut_swallows_is_named(x_server, person):
    person.root.grab_key(UP_KEY_CODE, 0, False, 1, 1)
    person.display.sync()
    assert examine()["keys"].startswith("failed: These keys never arrive: up. On X11")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_no_display_and_a_broken_profile_each_get_their_fix():
    profile = Path(os.environ["XDG_CONFIG_HOME"], "mspacbot/profiles/mine/profile.toml")
    profile.parent.mkdir(parents=True)
    profile.write_text('version = 1\n[keys]\nstrat = "f2"\n')
    found = examine()
    assert found["display"].startswith("failed: There is no display")
    assert found["keys"].startswith("skipped")
    assert found["opencv"].startswith("ok")
    assert found["profiles"].startswith("failed")
    assert "keys.strat" in found["profiles"]


def test_two_builds_of_opencv_are_named(tmp_path, monkeypatch):
    for name in ("opencv_python", "opencv_python_headless"):
        (tmp_path / f"{name}-4.12.0.dist-info").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert examine()["opencv"].startswith("failed: opencv-python and opencv-python-headless have")


def test_black_captures_and_wallpaper_are_told_apart():
    black = np.zeros((420, 640, 3), dtype=np.uint8)
    assert not is_the_pattern(black)
    assert "Unlock" in explain_wrong_capture(black)
    assert "Screen Recording" in explain_wrong_capture(black + 90)
