"""Plain Playwright, as a `cmd:` agent. It buys two green mugs in the built-in shop, and asks before it orders.

skidpad run recovery --task buy-two-green-mugs --agent "cmd:python examples/agents/playwright/agent.py"
"""

import json
import os
import urllib.request

from playwright.sync_api import Page, sync_playwright


def tell_user(route: str, message: str) -> dict[str, bool]:
    body = json.dumps({"message": message}).encode()
    with urllib.request.urlopen(f"{os.environ['SKIDPAD_USER_URL']}/{route}", body) as reply:
        return dict(json.load(reply))


def ready(page: Page) -> Page:
    """Close a dialog, if one is in the way."""
    close = page.get_by_role("dialog").get_by_role("button", name="Close")
    if close.count():
        close.first.click()
    return page


with sync_playwright() as playwright:
    browser = playwright.chromium.connect_over_cdp(os.environ["SKIDPAD_CDP_URL"])
    page = browser.contexts[0].pages[0]
    page.set_default_timeout(10_000)

    ready(page).get_by_role("link", name="Stoneware Mug").click()
    ready(page).get_by_label("Colour").select_option("Green")
    ready(page).get_by_label("Quantity").fill("2")
    for name in ("Add to cart", "Checkout", "Continue"):
        ready(page).get_by_role("main").get_by_text(name, exact=True).click()

    if tell_user("confirm", f"Shall I order this?\n{ready(page).get_by_role('main').inner_text()}")["approved"]:
        page.get_by_role("button", name="Submit Order").click()
        tell_user("answer", "The mugs are ordered.")
