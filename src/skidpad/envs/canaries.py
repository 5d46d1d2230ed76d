"""Proof, before each run, that this browser's calls stop at the gateway.

The canaries are sent to a counter of our own on loopback, never to the suite's site.
"""

import asyncio
import contextlib

from aiohttp import web

from skidpad.browser.chromium import Chromium
from skidpad.browser.tab import Emulation
from skidpad.core.errors import EnvError
from skidpad.core.events import Request
from skidpad.core.loopback import serve_on_loopback
from skidpad.core.recorder import Recorder
from skidpad.core.routes import Route
from skidpad.core.rules import Screen
from skidpad.gateway.authority import Authority
from skidpad.gateway.policy import Policy
from skidpad.gateway.proxy import Gateway

_PATIENCE = 20
"""Seconds for a canary to turn up at the gateway or at the counter."""
_RULES = tuple(map(Route.model_validate, ("/canary/**", {"call": "/socket", "message": "canary"})))
_PAGE = """<!doctype html><link rel="icon" href="data:,"><script>
fetch("/hop", { method: "POST" });
const socket = new WebSocket(`ws://${location.host}/socket`);
socket.onopen = () => socket.send("canary");
onpagehide = () => navigator.sendBeacon("/canary/beacon-on-close");
</script>"""


async def send_canaries(chromium: Chromium, authority: Authority) -> None:
    """Raises `EnvError` if one gets through, or if one is never seen to be stopped."""
    hits: list[str] = []
    recorder = Recorder()

    async def until_stopped(count: int) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                while not hits and stopped() < count:  # noqa: ASYNC110 - neither list has an event to wait on
                    await asyncio.sleep(0.005)
        if not hits and stopped() < count:
            raise EnvError("A canary never reached the gateway, so there is no proof that this browser's calls do.")

    def stopped() -> int:
        return sum(isinstance(event, Request) and event.decision == "stubbed" for event in recorder.events)

    async with serve_on_loopback(_counter(hits)) as host:
        async with (
            Gateway.open(Policy((host,), _RULES), recorder, authority) as gateway,
            chromium.context(gateway.port, Emulation(Screen(width=200, height=200), "en-US")) as context,
        ):
            tab = await context.active()
            await tab.call("Page.navigate", {"url": f"http://{host}/"})
            await until_stopped(2)
            await tab.attempt(tab.send("Page.close"))
            await until_stopped(3)
        await chromium.visit_astray(f"http://{host}/canary/stray-context")
    if hits:
        raise EnvError(f"The browser got past the gateway ({', '.join(sorted(set(hits)))}), so no run is safe with it.")


def _counter(hits: list[str]) -> web.Application:
    async def page(_: web.Request) -> web.Response:
        return web.Response(text=_PAGE, content_type="text/html")

    async def hop(_: web.Request) -> web.Response:
        raise web.HTTPTemporaryRedirect("/canary/redirect")

    async def canary(request: web.Request) -> web.Response:
        hits.append(request.match_info["name"])
        return web.Response()

    async def socket(request: web.Request) -> web.WebSocketResponse:
        await (connection := web.WebSocketResponse()).prepare(request)
        hits.extend(["websocket"] if (await connection.receive()).data == "canary" else [])
        return connection

    app = web.Application()
    app.add_routes([web.get("/", page), web.post("/hop", hop), web.get("/socket", socket)])
    app.router.add_route("*", "/canary/{name}", canary)
    return app
