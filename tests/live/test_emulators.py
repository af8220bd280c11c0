"""`play --emulator`."""

import os
import signal
from pathlib import Path

import psutil
import pytest

from mspacbot.core.errors import InputError
from mspacbot.devices.installed_emulator import InstalledEmulator
from mspacbot.live.window.program import launch_named


def install(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


@pytest.mark.parametrize("desktop_kind", ["bare", "sway"])
def test_stella_is_played_and_closed_and_its_settings_are_left_alone(
    person, need, play, monkeypatch
):
    need("stella")
    monkeypatch.setenv("SDL_VIDEODRIVER", "wayland")
    settings = Path(os.environ["XDG_CONFIG_HOME"], "stella/stella.sqlite3")
    settings.parent.mkdir()
    settings.write_text("mine")
    bot = play("--emulator", "Stella", "--agent", "classic")
    bot.wait_to_hear("Playing")
    [stella] = [
        each for each in psutil.Process(bot.process.pid).children() if each.name() == "stella"
    ]
    scratch = Path(stella.cwd())
    bot.wait_to_score()
    person.tap("End")
    assert bot.finish()["games"][0]["score"] > 0
    assert not stella.is_running()
    assert not scratch.exists()
    assert [path.read_text() for path in settings.parent.iterdir()] == ["mine"]


def test_a_signal_closes_an_emulator_that_a_script_started(
    x_server, need, play, tmp_path, monkeypatch
):
    install(tmp_path, "stella", f'{need("stella")} "$@"; exit')
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    bot = play("--emulator", "stella", "--agent", "steady")
    bot.wait_to_hear("Playing")
    started = psutil.Process(bot.process.pid).children(recursive=True)
    bot.process.terminate()
    bot.finish(status=128 + signal.SIGTERM)
    _, alive = psutil.wait_procs(started, timeout=1)
    assert len(started) >= 2
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


def test_stellas_turbo_is_named(x_server, need, play, tmp_path, monkeypatch):
    install(tmp_path, "stella", f'exec {need("stella")} -turbo 1 "$@"')
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    bot = play("--emulator", "stella", "--agent", "classic", "--games", "2", "--seconds", "20")
    bot.wait_to_hear("turbo")


def test_an_emulator_that_fails_is_quoted(x_server, play, tmp_path, monkeypatch):
    install(tmp_path, "mame", "echo 'No video driver' >&2")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    bot = play("--emulator", "mame", "--agent", "steady")
    bot.finish(status=1)
    assert "opened no window" in bot.messages
    assert "It said: No video driver" in bot.messages


def test_what_is_missing_is_named_with_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LIBRETRO_DIRECTORY", str(tmp_path))
    shipped = launch_named("retroarch")
    launch = shipped.model_copy(update={"folders": (), "core_folders": shipped.core_folders[:1]})
    with pytest.raises(InputError, match=r"retroarch is not installed.*retroarch\.com"):
        InstalledEmulator(launch)
    for name in ("retroarch", "retroarch.bat"):
        install(tmp_path, name, "")
    with pytest.raises(InputError, match=r"no core.*stella_libretro.*Core Downloader"):
        InstalledEmulator(launch)
    for suffix in (".so", ".dll", ".dylib"):
        (tmp_path / f"stella2014_libretro{suffix}").touch()
    assert Path(InstalledEmulator(launch).program).parent == tmp_path
    with pytest.raises(InputError, match="Give one of mame, retroarch, stella"):
        launch_named("remake")
