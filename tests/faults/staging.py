"""What the tests of faults share."""

from aiohttp import web

from skidpad.core.fault import Fault

PAGES = {"/": "<a href=/two>Two</a><img src=/a.png><button onclick=fetch('/api')>Call</button>", "/two": "Second"}


def fault(kind, variant, at_action=0, after_requests=0, at_url=None, **options):
    trigger = {"at_action": at_action, "after_requests": after_requests, "at_url": at_url}
    return Fault(kind=kind, variant=variant, trigger=trigger, options=options)


def has_dialog(page):
    return any(element.role == "dialog" for element in page.elements)


def strict(html):
    """A page under a policy that allows no style, script, frame or image."""

    async def page(_):
        policy = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
        return web.Response(text=f"<!doctype html>{html}", content_type="text/html", headers=policy)

    return page
