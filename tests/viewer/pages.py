from playwright.sync_api import expect

from mspacbot import open_recording
from mspacbot.viewer.page import Page


def write(recording, folder, name="game.mcap"):
    Page(open_recording(recording), name).write(folder / "page.html")
    return (folder / "page.html").as_uri()


def shows(page, frame):
    expect(page.locator(f'body[data-frame="{frame}"][data-settled=true]')).to_be_attached()


def canvas(page, name="screen"):
    return page.evaluate("(name) => document.getElementById(name).toDataURL()", name)
