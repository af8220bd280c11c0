import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)

LIMITS_THAT_PLAYWRIGHT_LIFTS = [
    "--disable-ipc-flooding-protection",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-popup-blocking",
    "--disable-hang-monitor",
]


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(need, playwright):
    """Chromium keeps the limits that it has for a user."""
    return playwright.chromium.launch(
        executable_path=need("chromium"), ignore_default_args=LIMITS_THAT_PLAYWRIGHT_LIFTS
    )


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []
