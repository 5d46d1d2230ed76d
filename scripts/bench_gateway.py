"""How much the gateway adds to loading a page of 50 subresources, over HTTP and over HTTPS.

Loads alternate between two contexts of one browser, one direct and one through a gateway that records as it does in a
run. The site is served by another process, and nothing is cached.
"""

import asyncio
import io
import multiprocessing
import random
import statistics
from functools import cache
from itertools import product
from multiprocessing.queues import Queue

from aiohttp import web
from PIL import Image

from skidpad.browser import process
from skidpad.browser.cdp import Connection
from skidpad.browser.locate import find_chromium
from skidpad.core.recorder import Recorder
from skidpad.core.routes import Route
from skidpad.gateway.authority import Authority
from skidpad.gateway.policy import Policy
from skidpad.gateway.proxy import Gateway
from skidpad.gateway.upstream import Egress

LOADS = 31
DELAYS = (0, 10)
"""Milliseconds that the site takes to answer each request."""
KINDS = {  # how many, the tag, and the content type. Each is about 4 KB.
    "css": (10, '<link rel="stylesheet" href="{}">', "text/css"),
    "js": (10, '<script src="{}"></script>', "text/javascript"),
    "png": (30, '<img src="{}">', "image/png"),
}
RULES = tuple(map(Route.model_validate, ("POST /pay", "DELETE /account", {"call": "/graphql", "graphql": "mutation"})))


@cache
def content(extension: str) -> bytes:
    if extension != "png":
        return {"css": b"p.x { color: #123456 }\n" * 180, "js": b"window.n = (window.n | 0) + 1;\n" * 130}[extension]
    Image.frombytes("RGB", (36, 36), random.Random(0).randbytes(36 * 36 * 3)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


async def answer(request: web.BaseRequest) -> web.Response:
    if delay := int(request.query["delay"]):
        await asyncio.sleep(delay / 1000)
    if (extension := request.path.rpartition(".")[2]) in KINDS:
        headers = {"Cache-Control": "no-store", "Content-Type": KINDS[extension][2]}
        return web.Response(body=content(extension), headers=headers)
    tags = (tag.format(f"/{n}.{name}?delay={delay}") for name, (count, tag, _) in KINDS.items() for n in range(count))
    return web.Response(text="<!doctype html><link rel=icon href=data:,>" + "".join(tags), content_type="text/html")


def serve(ports: "Queue[list[int]]") -> None:
    async def for_ever() -> None:
        await (runner := web.ServerRunner(web.Server(answer))).setup()
        for tls in (None, Authority().context_for("127.0.0.1")):
            await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
        ports.put([address[1] for address in runner.addresses])
        await asyncio.Event().wait()

    asyncio.run(for_ever())


async def open_tab(connection: Connection, proxy: str) -> str:
    context = await connection.send(
        "Target.createBrowserContext", {"proxyServer": proxy, "proxyBypassList": "<-loopback>"}
    )
    target = await connection.send("Target.createTarget", {"url": "about:blank", **context})
    session = (await connection.send("Target.attachToTarget", {**target, "flatten": True}))["sessionId"]
    await connection.send("Page.enable", session=session)
    return str(session)


async def load(connection: Connection, tab: str, url: str) -> float:
    """Milliseconds from the start of the navigation to the load event, by the page's own clock."""
    loaded = asyncio.Event()
    connection.listen(tab, lambda method, _: loaded.set() if method == "Page.loadEventFired" else None)
    await connection.send("Page.navigate", {"url": url}, tab)
    await loaded.wait()
    await asyncio.sleep(0.1)  # let it paint, so that this load does not run into the next
    expression = "performance.getEntriesByType('navigation')[0].loadEventStart"
    return float((await connection.send("Runtime.evaluate", {"expression": expression}, tab))["result"]["value"])


async def measure(ports: list[int]) -> None:
    hosts, recorder = tuple(f"127.0.0.1:{port}" for port in ports), Recorder()
    flags = ["--ignore-certificate-errors", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    browser = await process.start(find_chromium(), flags)
    async with Gateway.open(Policy(hosts, RULES), recorder, Authority(), Egress(tls=False)) as gateway:
        tabs = [await open_tab(browser.connection, proxy) for proxy in ("direct://", f"127.0.0.1:{gateway.port}")]
        print("| Scheme | The site takes | Direct | Through the gateway | Ratio |\n|---|---|---|---|---|")
        for delay, (scheme, host) in product(DELAYS, zip(("http", "https"), hosts, strict=True)):
            urls = [f"{scheme}://{host}/?delay={delay}&load={n}" for n in range(LOADS + 2)]
            times = [[await load(browser.connection, tab, url) for tab in tabs] for url in urls][2:]
            direct, through = map(statistics.median, zip(*times, strict=True))
            print(f"| {scheme} | {delay} ms | {direct:.0f} ms | {through:.0f} ms | {through / direct:.2f} |")
        await browser.end()
    assert len(recorder.events) == len(DELAYS) * 2 * 51 * (LOADS + 2), "some loads went around the gateway"


if __name__ == "__main__":
    queue: "Queue[list[int]]" = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=[queue], daemon=True).start()
    asyncio.run(measure(queue.get()))
