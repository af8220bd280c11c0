"""A command that is stopped, or runs out of room, leaves things as they were."""

import os
import signal
import subprocess
import sys
import time

import pytest

from mspacbot.devices.signals import exiting_on_signals
from tests.recording.games import game

resource = pytest.importorskip("resource")
EXPORT = ["export", "--minari", "a-v0", "--force", "--frame-skip", "1"]


def start(folder, arguments, **options):
    """Runs in a folder that has the user's dataset and video, and serves as TMPDIR too."""
    (folder / "a-v0/data").mkdir(parents=True)
    for name in ("a-v0/data/metadata.json", "a.mp4"):
        (folder / name).write_text("mine")
    command = [sys.executable, "-m", "mspacbot", *arguments, game().path]
    env = os.environ | {"MINARI_DATASETS_PATH": str(folder), "TMPDIR": str(folder)}
    return subprocess.Popen(command, cwd=folder, env=env, stderr=-1, text=True, **options)


def is_untouched(folder):
    found = [path.read_text() if path.is_file() else path.name for path in folder.rglob("*")]
    return sorted(found) == ["a-v0", "data", "mine", "mine"]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("SIGTERM", EXPORT), ("SIGHUP", ["replay", "--cut", "9:", "--video", "a.mp4", "--force"])],
)
def test_a_signal_removes_the_draft(tmp_path, name, arguments):
    with start(tmp_path, arguments) as process:
        while process.poll() is None and not any(tmp_path.glob(".mspacbot-*/*")):
            time.sleep(0.02)
        time.sleep(0.2)
        process.send_signal(number := signal.Signals[name])
        process.communicate()
    assert (process.returncode, is_untouched(tmp_path)) == (128 + number, True)


def test_a_signal_outlasts_a_finaliser_and_a_second_one_spares_the_clean_up():
    cleaned = []

    def work():
        try:
            try:
                signal.raise_signal(signal.SIGTERM)
            except KeyboardInterrupt:  # Python drops an exception in a finaliser like this.
                cleaned.append("dropped")
            for _ in range(500):
                time.sleep(0.02)
            cleaned.append("went on")
        finally:
            signal.raise_signal(signal.SIGTERM)
            cleaned.append("cleaned")

    with pytest.raises(SystemExit, match="143"), exiting_on_signals():
        work()
    assert cleaned == ["dropped", "cleaned"]


def test_export_to_a_full_disk_gives_one_message(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, 5_000_000))

    with start(tmp_path, EXPORT, preexec_fn=limit) as process:
        (line,) = process.communicate()[1].splitlines()
    assert (process.returncode, "Free some space" in line, is_untouched(tmp_path)) == (
        1,
        True,
        True,
    )
