"""Windows on a real X server."""

from Xlib import X
from Xlib.ext import xtest


class RealX11:
    def __init__(self, person, desktop):
        self._person, self.desktop = person, desktop
        self.focus, self.close = person.focus, person.close

    def open(self, title, box, colour=0xFF8001, popup=False):
        return self._person.open(title, box, colour=colour, popup=popup)

    def move(self, window, box):
        self._person.change(window, x=box.left, y=box.top, width=box.width, height=box.height)

    def hide(self, window):
        window.unmap()
        self._person.display.sync()

    def press(self, code, event=X.KeyPress):
        xtest.fake_input(self._person.display, event, code)
        self._person.display.sync()

    def release(self, code):
        self.press(code, X.KeyRelease)
