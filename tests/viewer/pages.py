from playwright.sync_api import expect

from mspacbot import open_recording
from mspacbot.viewer.page import Page

FIND_COLOURS = """([name, box]) => {
  const canvas = document.getElementById(name);
  const scale = canvas.height / JSON.parse(document.getElementById("game").textContent).height;
  const area = box?.map((side) => side * scale) ?? [0, 0, canvas.width, canvas.height];
  const { data } = canvas.getContext("2d").getImageData(...area);
  return [...new Set(new Uint32Array(data.buffer))];
}"""


def write(recording, folder, name="game.mcap"):
    Page(open_recording(recording), name).write(folder / "page.html")
    return (folder / "page.html").as_uri()


def shows(page, frame):
    expect(page.locator(f'body[data-frame="{frame}"][data-settled=true]')).to_be_attached()


def canvas(page, name="screen"):
    return page.evaluate("(name) => document.getElementById(name).toDataURL()", name)


def colours(page, name="screen", box=None):
    """The colours on a canvas, or in a box of it that is given in the arcade's pixels."""
    return as_colours(page.evaluate(FIND_COLOURS, [name, box]))


def as_colours(words):
    return {tuple(word.to_bytes(4, "little")[:3]) for word in words}
