"""Windows on Microsoft Windows, or under Wine. They belong to the thread of the test."""

from contextlib import AbstractContextManager

import win32api
import win32con
import win32gui

from mspacbot.devices.desktop.system import open_desktop


class RealWindows(AbstractContextManager):
    def __init__(self):
        self.desktop, self._classes = open_desktop(), {}

    def open(self, title, box, colour=0xFF8001, popup=False):
        kind = win32gui.WNDCLASS()
        kind.lpszClassName, kind.lpfnWndProc = f"Test window {len(self._classes)}", {}
        brush = win32gui.CreateSolidBrush(win32api.RGB(*colour.to_bytes(3)))
        kind.hbrBackground = brush.Detach()  # The class frees it.
        win32gui.RegisterClass(kind)
        extra = (win32con.WS_EX_TOPMOST | win32con.WS_EX_TOOLWINDOW) * popup
        handle = win32gui.CreateWindowEx(
            extra, kind.lpszClassName, title, win32con.WS_POPUP, *box, 0, 0, 0, None
        )
        self._classes[handle] = kind.lpszClassName
        win32gui.ShowWindow(handle, win32con.SW_SHOWNOACTIVATE)
        win32gui.PumpWaitingMessages()
        return handle

    def focus(self, handle):
        win32gui.SetForegroundWindow(handle)

    def move(self, handle, box):
        win32gui.MoveWindow(handle, *box, True)

    def hide(self, handle):
        win32gui.ShowWindow(handle, win32con.SW_MINIMIZE)

    def close(self, handle):
        win32gui.DestroyWindow(handle)
        win32gui.UnregisterClass(self._classes.pop(handle), None)

    def press(self, code):
        self.settle()  # On taking the focus, Wine reads the real keyboard anew.
        win32api.keybd_event(code, 0)

    def release(self, code):
        win32api.keybd_event(code, 0, win32con.KEYEVENTF_KEYUP)

    def settle(self):
        win32gui.PumpWaitingMessages()

    def __exit__(self, *_):
        for handle in list(self._classes):
            self.close(handle)
        self.desktop.close()
