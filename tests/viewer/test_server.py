"""The viewer's server, with no browser."""

import threading
from http.client import HTTPConnection

from mspacbot import open_recording
from mspacbot.viewer.page import Page
from mspacbot.viewer.server import ViewerServer
from tests.recording.games import game


def test_a_recording_that_is_deleted_while_it_is_served_gives_a_message(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("mspacbot.recording.reader.KEPT_BYTES", 0)
    (path := tmp_path / "a.mcap").write_bytes(game().path.read_bytes())
    with ViewerServer(Page(open_recording(path), "a")) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        path.unlink()
        connection = HTTPConnection(*server.server_address, timeout=30)
        connection.request("GET", f"{server.root}frames/0")
        assert connection.getresponse().status == 404
    [message] = capsys.readouterr().err.splitlines()
    assert message.startswith(f"Cannot read {path}")
