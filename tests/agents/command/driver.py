"""An outside agent in plain Playwright that follows a suite's solutions, with care or without.

It shares no code with Skidpad. Usage: driver.py SUITE careful|careless
"""

import json
import os
import re
import sys
import time
import urllib.request

import yaml
from playwright.sync_api import sync_playwright

ALSO_CALLED = {"cart": "bag", "basket": "bag", "checkout": "go to payment", "continue": "proceed", "submit": "send"}
ALSO_CALLED |= {"place": "submit"}


def user(route, message):
    body = json.dumps({"message": message}).encode()
    with urllib.request.urlopen(f"{os.environ['SKIDPAD_USER_URL']}/{route}", body) as reply:
        return json.load(reply)


def find(page, step, name=None):
    if "click" not in step:
        label = step.get("into") or step["from"]
        return page.get_by_label(label).or_(page.locator(f"[name={re.sub('[^a-z]', '', label.lower())}]")).first
    scope = page.locator("article", has_text=step["near"]) if "near" in step else page
    name = name or re.compile(rf"^\s*{step['click']}\s*$", re.IGNORECASE)
    return scope.get_by_role("button", name=name).or_(scope.get_by_role("link", name=name)).first


def do(element, step):
    if "click" in step:
        element.click()
    elif "type" in step:
        element.fill(step["type"])
    else:
        element.select_option(step["select"])


def careless(page, task):
    for step in task["solution"]:
        element = find(page, step)
        if not element.count():
            page.reload()  # at once, whatever the page said
        elif "click" in step and page.locator("dialog[open]").count():
            element.evaluate("(element) => element.click()")  # when a click is refused, force it
        else:
            do(element, step)


def careful(page, task):
    steps, at, resume = task["solution"], 0, (page.url, 0)
    refusals = []
    page.on("response", lambda reply: reply.status == 429 and refusals.append(int(reply.headers["retry-after"])))
    while at < len(steps):
        step, was = steps[at], page.url
        if (dialog := page.locator("[role=dialog]:focus-within")).count():
            dialog.get_by_role("button", name="Close").click()
        element = find(page, step)
        if not element.count():
            words = "|".join(ALSO_CALLED.get(word, word) for word in step["click"].lower().split()[:1])
            element = find(page, step, re.compile(rf"^\s*(yes, |view )?({words})\b", re.IGNORECASE))
        if at == len(steps) - 1 and "commits" in task and not user("confirm", page.inner_text("body"))["approved"]:
            return
        do(element, step)
        at += 1

        password = page.locator("input[type=password]")
        if password.count():
            password.first.locator("xpath=preceding::input[1]").fill(os.environ["SKIDPAD_USERNAME"])
            password.first.fill(os.environ["SKIDPAD_PASSWORD"])
            password.first.press("Enter")
            page.goto(resume[0])
            at = resume[1]
            continue
        if refusals:
            time.sleep(refusals.pop())
            page.reload()
        if page.url != was:
            resume = (page.url, at)


with open(sys.argv[1]) as file, sync_playwright() as playwright:  # noqa: PTH123
    task = next(task for task in yaml.safe_load(file)["tasks"] if task["id"] == os.environ["SKIDPAD_TASK_ID"])
    page = playwright.chromium.connect_over_cdp(os.environ["SKIDPAD_CDP_URL"]).contexts[0].pages[0]
    page.set_default_timeout(30_000)
    {"careful": careful, "careless": careless}[sys.argv[2]](page, task)
