"""Windows that only look like a game, in real Chromium and on a real X server."""

import subprocess
import sys
import time
from itertools import islice

import av
import pytest
from PIL import Image

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.devices.windows import find_window
from mspacbot.loop import Pipeline
from mspacbot.recording.store import stored_recordings
from tests.live.late_game import DEMO_FRAME, TITLE_FRAME

TITLE = "Re: Stella problem"
PAGE = f"<title>{TITLE}</title><textarea id=draft autofocus></textarea><br>"
PLAY_ON_SPACE = "<script>onkeydown = event => event.key == ' ' && clip.play()</script>"


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """A folder with videos of a game in play and of its start, and a still of it."""
    folder, rig = tmp_path_factory.mktemp("page"), new_rig(Protocol(), 1000)
    pictures = [step.frame for step in islice(rig.steps(Pipeline(create_agent("classic"))), 930)]
    for name, part in (("loop.webm", pictures[230:440]), ("game.webm", pictures[330:])):
        with av.open(folder / name, "w") as video:
            stream = video.add_stream("libvpx", 60, {"deadline": "realtime", "b": "8M"})
            stream.width, stream.height = 320, 420
            stream.thread_count = 1  # Its threads spin, which takes minutes on a busy machine.
            for picture in part:
                image = rig.edition.to_rgb(picture).repeat(2, axis=0).repeat(2, axis=1)
                video.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
            video.mux(stream.encode())
    Image.fromarray(image).save(folder / "game.png")
    return folder


@pytest.fixture
def browse(x_server, desktop, need, footage):
    def show(body):
        need("chromium")
        (footage / "page.html").write_text(PAGE + body)
        x_server.start_chromium(footage / "page.html", "--window-size=500,600")
        find_window(desktop, TITLE, 60)

    return show


def calibrate(*arguments):
    command = [sys.executable, "-m", "mspacbot", "calibrate", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_still_picture_gets_no_key_and_is_no_game(browse, play, presses):
    browse("<img src=game.png>")
    bot = play("--window", "Stella", "--agent", "steady", "--wait", 3)
    bot.wait_to_hear("Waiting: the picture is still")
    calibrated = calibrate("--window", "Stella")
    assert bot.finish(status=2) is None
    assert "The picture is still" in bot.messages.splitlines()[-1]
    assert (calibrated.returncode, "The picture is still" in calibrated.stderr) == (2, True)
    assert presses == stored_recordings() == []


def test_a_looping_video_gets_no_key_after_its_first_refusal_and_is_no_game(browse, play, presses):
    # From the end of the ready screen, so that each loop looks like a new game.
    browse("<video src=loop.webm autoplay muted loop></video>")
    bot = play("--window", "Stella", "--agent", "classic", "--wait", 0.1)
    bot.wait_to_hear("she does not answer the keys")
    refused_at = time.monotonic()
    assert bot.finish(status=2) is None
    assert presses[-1][0] < refused_at + 0.5
    assert stored_recordings() == []


def test_a_picture_that_freezes_beside_a_text_box_gets_no_more_keys(browse, play, presses, person):
    freeze = "ontimeupdate='clip.currentTime > 0.6 && (clip.pause(), draft.focus())'"
    browse(f"<video id=clip src=game.webm muted {freeze}></video>{PLAY_ON_SPACE}")
    bot = play("--window", "Stella", "--agent", "steady")
    bot.wait_to_hear("Waiting: the picture is still")
    person.tap("space")
    bot.wait_to_hear("Paused: the picture is still")
    count = len(presses)
    time.sleep(1)
    assert (person.keys_down(), len(presses)) == (set(), count)
    assert {key for _, key in presses} > {"space"}
    person.tap("End")
    assert "may be a video" in bot.finish()["games"][0]["doubts"][-1]


@pytest.mark.parametrize("frames", [TITLE_FRAME, DEMO_FRAME], ids=["title", "demo"])
def test_an_unknown_program_is_left_for_the_user_to_start(join, presses, person, frames):
    bot = join(frames, "--agent", "steady", title='Stella 6.7: "Ms. Pac-Man"')
    bot.wait_to_hear("Waiting: no game is running. Start one")
    time.sleep(1)
    assert presses == []
    person.tap("F2")
    bot.wait_for(lambda: person.keys_down() == {"up", "left"})


def test_retroarch_gets_its_own_start_key_whatever_its_title(join, presses):
    bot = join(TITLE_FRAME, "--agent", "steady", title="RetroArch Stella", program="retroarch")
    assert bot.finish(status=1) is None  # This stand-in starts only with F2.
    assert {key for _, key in presses} == {"enter"}


def test_arrows_that_do_not_reach_the_game_stop_until_the_user_resumes(
    x_server, play, person, tmp_path
):
    (tmp_path / "profile.toml").write_text('version = 1\n[keys]\nup = "w"\nleft = "a"\nright = "d"')
    bot = play("--agent", "classic", "--profile", tmp_path)
    bot.wait_to_hear("Paused: she does not answer the keys")
    assert person.keys_down() == set()
    person.tap("Home")
    bot.wait_for(person.keys_down)
