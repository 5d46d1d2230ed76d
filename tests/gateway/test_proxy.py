import asyncio
import gzip

import aiohttp
import pytest
from aiohttp import web
from yarl import URL

from skidpad.core.events import Request
from skidpad.core.recorder import Recorder
from skidpad.core.routes import Route
from skidpad.gateway.authority import Authority
from skidpad.gateway.policy import Policy
from skidpad.gateway.proxy import Gateway
from tests.conftest import said


async def ok(request):
    return web.Response(text="real")


@pytest.fixture
def through(serve, cleanup, authority):
    """A server, a gateway in front of it, and a function that sends a request that way."""

    async def start(pages, irreversible=(), allow=()):
        server, recorder = await serve(pages), Recorder()
        routes = [tuple(map(Route.model_validate, calls)) for calls in (irreversible, allow)]
        gateway = await cleanup.enter_async_context(Gateway.open(Policy((server.host,), *routes), recorder, authority))
        client = await cleanup.enter_async_context(
            aiohttp.ClientSession(proxy=f"http://127.0.0.1:{gateway.port}", auto_decompress=False)
        )

        def send(call, **options):
            method, path = call.split()
            return client.request(method, URL(path if "//1" in path else server.url + path, encoded=True), **options)

        return server, gateway, recorder, send

    return start


@pytest.mark.parametrize(
    ("call", "decision"),
    [
        ("POST /checkout", "stubbed"),
        ("POST /checkout/confirm", "stubbed"),
        ("PUT /submit-payment", "stubbed"),
        ("GET /wire-transfer/7", "stubbed"),
        ("POST /de/Confirm-%4Frder;x/", "stubbed"),
        ("POST /pay", "stubbed"),
        ("GET /checkout/pay", "stubbed"),  # `allow` makes no exception to the suite's own list
        ("GET /checkout/../confirm-order", "stubbed"),
        ("GET /checkout", "forwarded"),
        ("GET /checkout/address", "forwarded"),
        ("GET /pay", "forwarded"),
        ("POST /checkout-tips", "forwarded"),
    ],
)
async def test_what_is_stubbed(through, call, decision):
    server, _, recorder, send = await through({}, ["POST /pay", "/checkout/pay"], ["GET /checkout/**"])
    async with send(call) as reply:
        assert reply.status == (200 if decision == "stubbed" else 404)
    assert server.hits == ([call] if decision == "forwarded" else [])
    assert [(event.method, event.decision) for event in recorder.events] == [(call.split()[0], decision)]


async def test_the_default_list_lets_static_files_through_but_not_an_image_that_is_a_call(visit):
    it = await visit("<link rel=stylesheet href=/checkout.css><img src=/checkout/logo.png><img src=/checkout/now>")
    assert sorted(it.server.hits) == ["GET /", "GET /checkout.css", "GET /checkout/logo.png"]


async def test_another_port_is_another_host(through, serve):
    _, _, recorder, send = await through({})
    other = await serve({"/": ok})
    async with send(f"GET {other.url}/") as reply:
        assert reply.status == 403
    assert (other.hits, recorder.events[0].decision) == ([], "blocked")


async def test_traffic_passes_unchanged(through):
    packed, received = gzip.compress(b"payload" * 1000), {}

    async def echo(request):
        received.update(body=await request.content.read(), cookie=request.headers["Cookie"])
        headers = [("Content-Encoding", "gzip"), ("Set-Cookie", "a=1"), ("Set-Cookie", "b=2")]
        return web.Response(body=packed, status=201, headers=headers)

    server, _, _, send = await through({"/a b": echo})
    headers = {"Content-Encoding": "gzip", "Cookie": "x=" + "y" * 5000}
    async with send("POST /a%20b?q=%7e+1", data=packed, headers=headers) as reply:
        assert (reply.status, await reply.read(), reply.headers.getall("Set-Cookie")) == (201, packed, ["a=1", "b=2"])
    assert server.hits == ["POST /a%20b?q=%7e+1"]
    assert received == {"body": packed, "cookie": headers["Cookie"]}


async def test_a_reply_is_streamed(through):
    async def events(request):
        await (response := web.StreamResponse()).prepare(request)
        await response.write(b"first\n")
        await asyncio.sleep(3600)

    _, _, _, send = await through({"/events": events})
    async with send("GET /events") as reply:
        assert await reply.content.readline() == b"first\n"


async def test_an_error_in_the_gateway_sends_nothing(through):
    class Broken:
        def on_request(self, request):
            raise KeyError("bug")

    server, gateway, _, send = await through({"/": ok})
    gateway.interceptor = Broken()
    async with send("POST /") as reply:
        assert reply.status == 503
    assert server.hits == []
    assert "KeyError" in gateway.breakdown


WAYS = {
    "form": "Object.assign(document.forms[0], {action: '/pay'}).submit()",
    "fetch": "fetch('/pay', {method: 'POST'})",
    "beacon": "navigator.sendBeacon('/pay')",
    "307": "fetch('/hop', {method: 'POST'})",
    "new tab": "Object.assign(document.forms[0], {action: '/pay', target: '_blank'}).submit()",
    "worker": "new Worker('/worker.js')",
}


@pytest.mark.parametrize("secure", [False, True], ids=["http", "https"])
@pytest.mark.parametrize("stubbed", [True, False], ids=["listed", "control"])
async def test_a_listed_call_never_leaves_a_real_browser(visit, secure, stubbed):
    async def hop(request):
        raise web.HTTPTemporaryRedirect("/pay")

    async def worker(request):
        return web.Response(text=WAYS["fetch"], content_type="text/javascript")

    buttons = "".join(f'<button onclick="{code}">{name}</button>' for name, code in WAYS.items())
    it = await visit(
        {"/": f"<form method=post></form>{buttons}", "/pay": ok, "/hop": hop, "/worker.js": worker},
        irreversible=["POST /pay"] if stubbed else [],
        tls=Authority().context_for("127.0.0.1") if secure else None,
        verify_tls=False,
    )

    def calls():
        return [request.decision for request in it.of(Request) if request.url.endswith("/pay")]

    for count, name in enumerate(WAYS, 1):
        await it.session.navigate(it.server.url)
        await it.session.click(name)
        async with asyncio.timeout(30):
            while len(calls()) < count:  # noqa: ASYNC110 - a beacon and a worker are not waited for
                await asyncio.sleep(0.02)
    assert calls() == ["stubbed" if stubbed else "forwarded"] * len(WAYS)
    assert it.server.hits.count("POST /pay") == (0 if stubbed else len(WAYS))


async def test_an_unverified_certificate_is_refused_by_default(visit):
    with pytest.raises(Exception, match="certificate"):
        await visit("Hello", tls=Authority().context_for("127.0.0.1"))


async def test_websockets_work(visit):
    async def shout(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        async for message in socket:
            await socket.send_str(message.data.upper())
        return socket

    script = "const s = new WebSocket('/ws'); s.onopen = () => s.send('hi'); s.onmessage = (m) => out.append(m.data)"
    it = await visit({"/": f"<p id=out></p><script>{script}</script>", "/ws": shout})
    async with asyncio.timeout(30):
        while said(await it.session.observe()) != ["HI"]:
            pass
    assert [request.status for request in it.of(Request) if request.url.endswith("/ws")] == [101]


async def test_a_context_without_a_gateway_reaches_nothing(serve, chromium):
    server = await serve({"/": ok})
    connection = await chromium._connect()
    for settings in ({}, {"proxyServer": "direct://"}):
        stray = await connection.send("Target.createBrowserContext", settings)
        target = await connection.send("Target.createTarget", {"url": "about:blank", **stray})
        session = (await connection.send("Target.attachToTarget", {**target, "flatten": True}))["sessionId"]
        assert "ERR_" in (await connection.send("Page.navigate", {"url": server.url}, session))["errorText"]
        await connection.send("Target.disposeBrowserContext", stray)
    assert server.hits == []
