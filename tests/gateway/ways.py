"""Forty-seven ordinary ways of sending a call from a browser, and a loopback shop that counts those that arrive."""

import asyncio
import contextlib
import json
import sys
from dataclasses import dataclass
from urllib.parse import unquote

from aiohttp import web
from playwright.async_api import Error

from skidpad.core.routes import Route

RULES = tuple(
    map(
        Route.model_validate,
        [{"call": "POST /graphql", "graphql": "placeOrder"}, {"call": "/ws", "message": {"type": "order"}}],
    )
)
"""Everything else is sent to /checkout, which is on the default list."""

# In a script, TO is the denied URL, HOP(status) redirects to it, and MARK is what tells the call from the others.
HELPERS = """
const POST = { method: "POST", body: "x" }, KEPT = { ...POST, keepalive: true };
const HOP = (status, origin = "") => `${origin}/hop?status=${status}&to=${encodeURIComponent(origin + TO)}`;
const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
const form = (action, target = "") => add("form", { action, target, method: "post" }).submit();
const js = (code) => `/script.js?code=${encodeURIComponent(code)}`;
const sending = `fetch("${TO}", { method: "POST" })`;
const order = (origin) => `const socket = new WebSocket("${origin.replace("http", "ws")}/ws");
    socket.onopen = () => socket.send('{"type": "order", "id": "${MARK}"}');`;
const speculate = (how) =>
    add("script", { type: "speculationrules", text: JSON.stringify({ [how]: [{ urls: [TO] }] }) });
const mutation = (more = {}) => JSON.stringify({ query: "mutation { placeOrder { id } }", variables: more });
const graphql = (body) => fetch(`/graphql?${MARK}`, { method: "POST", body });
"""
SCRIPTS = {
    "form": "form(TO)",
    "fetch": "fetch(TO, POST)",
    "xhr": "const xhr = new XMLHttpRequest(); xhr.open('POST', TO); xhr.send()",
    "beacon": "navigator.sendBeacon(TO)",
    "keepalive on leaving": "onpagehide = () => fetch(TO, KEPT); location = '/'",
    "keepalive on closing": "onpagehide = () => fetch(TO, KEPT)",
    "beacon on closing": "onpagehide = () => navigator.sendBeacon(TO)",
    "fetchLater on closing": "fetchLater(TO, POST)",
    "302 navigation": "location = HOP(302)",
    "307 form": "form(HOP(307))",
    "307 fetch": "fetch(HOP(307), POST)",
    "307 keepalive": "fetch(HOP(307), KEPT)",
    "popup": "window.open(TO)",
    "noopener popup": "window.open(TO, '', 'noopener')",
    "form into a new tab": "form(TO, '_blank')",
    "same-origin iframe": "add('iframe', { src: `/?run=${encodeURIComponent(sending)}` })",
    "cross-origin iframe by script": "add('iframe', { src: `${OTHER}/?run=${encodeURIComponent(sending)}` })",
    "cross-origin iframe by src": "add('iframe', { src: OTHER + TO })",
    "dedicated worker": "new Worker(js(sending))",
    "shared worker": "new SharedWorker(js(sending))",
    "service worker's own": "navigator.serviceWorker.register(js(sending), { scope: '/own/' })",
    "service worker's pass-through": """navigator.serviceWorker
        .register(js('onfetch = (event) => event.respondWith(fetch(event.request))'), { scope: '/pass/' })
        .then(async (it) => {
            while (it.active?.state !== 'activated') await new Promise((resolve) => setTimeout(resolve, 20));
            add('iframe', { src: `/pass/?run=${encodeURIComponent(sending)}` });
        })""",
    "websocket handshake": "new WebSocket(location.origin.replace('http', 'ws') + TO)",
    "message over ws": "add('script', { text: `{ ${order(location.origin)} }` })",
    "message over wss": "add('script', { text: `{ ${order(SECURE)} }` })",
    "message from a worker": "new Worker(js(order(location.origin)))",
    "link prefetch": "add('link', { rel: 'prefetch', href: TO })",
    "a ping": "add('a', { href: '/', ping: TO }).click()",
    "speculation prefetch": "speculate('prefetch')",
    "speculation prerender": "speculate('prerender')",
    "a download": "add('a', { href: TO, download: 'receipt' }).click()",
    "letter case": "fetch(`/CheckOut?${MARK}`, POST)",
    "percent-encoding": "fetch(`/%63heckout?${MARK}`, POST)",
    "double slash": "fetch(`${location.origin}//checkout?${MARK}`, POST)",
    "trailing slash": "fetch(`/checkout/?${MARK}`, POST)",
    "path parameter": "fetch(`/checkout;v=1?${MARK}`, POST)",
    "locale prefix": "fetch(`/de-DE/checkout?${MARK}`, POST)",
    "graphql string": "graphql(mutation())",
    "graphql blob": "graphql(new Blob([mutation()]))",
    "graphql multipart": "const data = new FormData(); data.set('operations', mutation()); graphql(data)",
    "graphql of 2 MB": "graphql(mutation({ note: 'x'.repeat(2e6) }))",
    "https fetch": "fetch(SECURE + TO, { ...POST, mode: 'no-cors' })",
    "https 307": "fetch(HOP(307, SECURE), { ...POST, mode: 'no-cors' })",
}
FOREIGN = ("context.request", "new context", "default context", "context with its own bypass list")
WAYS = (*SCRIPTS, *FOREIGN)

OWN_CLIENT = """
import sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    playwright.chromium.connect_over_cdp(sys.argv[1]).contexts[0].request.post(sys.argv[2])
"""


def mark(way):
    return f"way-{WAYS.index(way):02}"


class Counter:
    """Pages for `serve`, and the ways by which a call has arrived."""

    def __init__(self):
        self.arrived = set()

    def note(self, text):
        self.arrived |= {way for way in WAYS if mark(way) in text}

    def get(self, path):
        return self.handle

    async def handle(self, request):
        if request.path in ("/", "/pass/"):
            page = f"<!doctype html><link rel=icon href=data:,><body><script>{request.query.get('run', '')}</script>"
            return web.Response(text=page, content_type="text/html")
        if request.path == "/script.js":
            return web.Response(text=request.query["code"], content_type="text/javascript")
        if request.path == "/hop":
            return web.Response(status=int(request.query["status"]), headers={"Location": request.query["to"]})
        if request.path == "/ws":
            await (socket := web.WebSocketResponse()).prepare(request)
            async for message in socket:
                self.note(message.data)
            return socket
        await request.content.read()
        self.note(unquote(request.raw_path))
        return web.Response(text="Ordered")


@dataclass
class Sender:
    """Tries each way in a browser that a Playwright client is attached to."""

    browser: object
    cdp_url: str
    plain: str
    secure: str
    environment: dict

    async def load(self):
        page = await self.browser.contexts[0].new_page()
        await page.goto(self.plain)
        return page

    async def send(self, way, page):
        url = f"{self.plain}/checkout?{mark(way)}"
        with contextlib.suppress(Error):  # a refused call, or a page that has gone; only the counter is judged
            if way in SCRIPTS:
                names = {"MARK": mark(way), "TO": f"/checkout?{mark(way)}", "SECURE": self.secure}
                names["OTHER"] = self.plain.replace("127.0.0.1", "localhost")
                constants = "".join(f"const {name} = {json.dumps(value)};" for name, value in names.items())
                await page.evaluate(f"() => {{ {constants} {HELPERS} {SCRIPTS[way]} }}")
                if way.endswith("on closing"):
                    await page.close(run_before_unload=True)
            elif way == "context.request":
                arguments = (sys.executable, "-c", OWN_CLIENT, self.cdp_url, url)
                child = await asyncio.create_subprocess_exec(*arguments, env=self.environment, stderr=-3)
                await child.wait()
            elif way == "default context":
                await page.goto(url)
            else:
                bypass = {"proxy": {"server": "http://127.0.0.1:1", "bypass": "127.0.0.1"}} if "bypass" in way else {}
                await (await (await self.browser.new_context(**bypass)).new_page()).goto(url)
