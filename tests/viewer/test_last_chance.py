from playwright.sync_api import expect

from tests.replay.test_rescue import watched
from tests.viewer.pages import canvas, write


def test_a_persons_death_has_its_last_chance_with_the_way_out(page, tmp_path):
    page.goto(write(watched(tmp_path / "game.mcap").path, tmp_path))
    expect(page.locator("#decision .who")).to_have_text("random advises a person")
    expect(page.locator("#totals")).to_contain_text("Playerperson")
    expect(page.locator("#rescue")).to_be_hidden()
    expect(page.locator("#legend span:has(.triangle)")).to_have_text("Last chance")
    expect(page.locator("#chance-key")).to_be_visible()
    page.keyboard.press("l")
    expect(page.locator("#events .current")).to_contain_text("Last chance")
    expect(page.locator("#rescue")).to_contain_text("s before: ")
    expect(page.locator("body[data-settled=true]")).to_be_attached()
    with_the_way = canvas(page)
    page.evaluate("game.rescues.length = 0; redraw()")
    expect(page.locator("#rescue")).to_be_hidden()
    assert canvas(page) != with_the_way
