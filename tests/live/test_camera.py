import pytest

from mspacbot.core.errors import NoGameError
from mspacbot.devices.windows import find_window
from mspacbot.live.window.camera import BlockedError, Camera
from mspacbot.vision.lens import Lens


def test_a_popup_that_closes_during_a_search_is_not_kept(desktop, person):
    person.focus(person.open("Game", (50, 50, 400, 300)))
    popups = [person.open("Message", (50, 50, 60, 40), colour=0xFFFFFF, popup=True)]

    class SlowLens(Lens):
        def look(self, image):
            while popups:
                person.close(popups.pop())
            desktop.windows()  # A round trip, by which the server's news has arrived.
            return super().look(image)

    camera = Camera(desktop, SlowLens(), find_window(desktop, "Game"), None)
    with pytest.raises(BlockedError, match="cover"):
        camera.search()
    assert camera.failed_image is None
    with pytest.raises(NoGameError):
        camera.search()
    assert (camera.failed_image == (255, 128, 0)).all()
