"""Serves one page to this computer's own browser."""

import re
import secrets
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mspacbot.core.errors import MspacbotError
from mspacbot.devices.terminal import tell
from mspacbot.viewer.page import Page

_SCAN_DELAY_SECONDS = 2
"""The scan would slow the browser's start. The page asks for it sooner, once it shows a frame."""


class ViewerServer(ThreadingHTTPServer):
    """It listens on loopback, under a path that other users and other sites cannot guess."""

    def __init__(self, page: Page) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.page = page
        self.root = f"/{secrets.token_hex(8)}/"
        self.url = f"http://127.0.0.1:{self.server_port}{self.root}"

    def find(self, path: str) -> tuple[bytes, str] | None:
        """The body and the media type at `path`."""
        if path == self.root:
            return self.page.html().encode(), "text/html; charset=utf-8"
        match = re.fullmatch(self.root + r"(frames|weights|other|timeline)/([0-9]{1,9})", path)
        parcel = match and self.page.parcel(match[1], int(match[2]))
        return (parcel, "application/gzip") if parcel else None


def serve(page: Page, open_browser: bool, when_scanned: Callable[[], None]) -> None:
    """A long game takes seconds to scan for its timeline. Its frames are served meanwhile."""
    with ViewerServer(page) as server:
        print(server.url, flush=True)
        tell("The viewer is at that address until you press Ctrl-C.")
        if open_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        serving = threading.Thread(target=server.serve_forever, daemon=True)
        serving.start()
        # By default each step of a request would wait 5 ms for the scan.
        sys.setswitchinterval(0.0002)
        try:
            serving.join(_SCAN_DELAY_SECONDS)
            page.timeline()
            when_scanned()
            while serving.is_alive():
                serving.join(1)  # On Windows, Ctrl-C does not end a wait that has no limit.
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: ViewerServer

    def do_GET(self) -> None:
        try:
            found = self.server.find(self.path.partition("?")[0])
        except MspacbotError as error:  # A long recording is read as needed, and may be gone.
            tell(str(error))
            found = None
        with suppress(ConnectionError):  # The tab was closed.
            if found is None:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            body, media_type = found
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, since a line for each request would bury the address."""
