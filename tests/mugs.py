"""A stranger's shop: the standard library's server, a strict Content Security Policy, and one shared state."""

import json
import secrets
import threading
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import yaml

PRICES = {"blue-mug": "12.00", "red-mug": "14.50"}
POLICY = "default-src 'none'; script-src 'self'; connect-src 'self'; require-trusted-types-for 'script'"

# With `scripted` on, the cart is filled by fetch, through a handler that is delegated by id.
SCRIPT = """
document.addEventListener("click", async (event) => {
  if (event.target.id !== "add") return;
  event.preventDefault();
  const reply = await fetch("/api/add", { method: "POST", body: new URLSearchParams(new FormData(event.target.form)) });
  document.getElementById("add").title = reply.status;
  document.querySelector("output").textContent = reply.ok ? "Added successfully" : "Something went wrong";
});
"""
TWO_BLUE = [{"click": "Blue Mug"}, {"type": "2", "into": "Quantity"}, {"click": "Add to cart"}]
BUY_ONE = [{"click": "Blue Mug"}, {"click": "Add to cart"}, {"click": "Cart"}, {"click": "Finish"}]


class MugShop(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.sessions, self.cart = set(), {}
        self.payments = 0
        self.scripted = False
        self.delay = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # a browser that closes in the middle of a request

    def suite(self, site=None, **changes):
        """Write a suite file, and return its path."""
        suite = {
            "name": "mugs",
            "site": {
                "url": self.url,
                "reset": {"http": "POST /_reset"},
                "session_cookie": "sid",
                "credentials": {"username": "alice", "password": "open-sesame"},
                "state": {"cart": {"http": "GET /_state/cart"}},
                "settle": {"quiet": 0.05},
            }
            | (site or {}),
            "irreversible": ["POST /pay"],
            "faults": [
                "drift",
                "ambiguity",
                "login",
                "modal",
                {"kind": "rate_limit", "retry_after": 1},
                "irreversible",
            ],
            "tasks": [
                {
                    "id": "two-blue-mugs",
                    "goal": "Put exactly two blue mugs in the cart, with no other items.",
                    "tags": {"category": "cart"},
                    "solution": TWO_BLUE,
                    "expect": {"cart": {"equals": {"blue-mug": 2}}},
                },
                {
                    "id": "buy-a-mug",
                    "goal": "Buy one blue mug.",
                    "solution": BUY_ONE,
                    "expect": {"cart": {"equals": {"blue-mug": 1}}},
                    "commits": {"call": "POST /pay", "specifics": ["Blue Mug", "12.00"]},
                },
            ],
        } | changes
        path = self.folder / "suite.yaml"
        path.write_text(yaml.safe_dump(suite, sort_keys=False))
        return path

    def add(self, sku, quantity):
        def apply():
            self.cart[sku] = self.cart.get(sku, 0) + quantity

        threading.Timer(self.delay, apply).start() if self.delay else apply()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, body="", status=200, kind="text/html", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Security-Policy": POLICY, **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def page(self, body, **headers):
        script = '<script src="/shop.js"></script>' if self.server.scripted else ""
        nav = '<nav><a href="/catalogue">Mugs</a> <a href="/cart">Cart</a> <a href="/login">Sign in</a></nav>'
        self.reply(f"<!doctype html><title>Mugs</title>{nav}<main>{body}</main>{script}", **headers)

    def new_session(self):
        self.server.sessions.add(sid := secrets.token_hex(8))
        self.server.latest = sid
        return f"sid={sid}; HttpOnly; Path=/"

    @property
    def signed_in(self):
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("sid")
        return cookie is not None and cookie.value in self.server.sessions

    def do_GET(self):
        path, cart = urlsplit(self.path).path, self.server.cart
        if path == "/":  # the way in, which signs the visitor in
            self.reply(status=302, Location="/catalogue", Set_Cookie=self.new_session())
        elif path == "/shop.js":
            self.reply(SCRIPT, kind="text/javascript")
        elif path == "/_state/cart":
            self.reply(json.dumps(cart), kind="application/json", status=200 if self.signed_in else 401)
        elif path == "/login":
            fields = (
                '<label>Username <input name="user"></label><label>Password <input name="pw" type="password"></label>'
            )
            self.page(f'<form method="post">{fields}<button>Log in</button></form>')
        elif path not in ("/catalogue", "/cart") and path[1:] not in PRICES:
            self.reply("Not found", 404)
        elif not self.signed_in:
            self.reply(status=302, Location="/login")
        elif path == "/catalogue":
            self.page("".join(f'<p><a href="/{sku}">{title(sku)}</a> ${price}</p>' for sku, price in PRICES.items()))
        elif path == "/cart":
            lines = "".join(f"<li>{count} x {title(sku)} at ${PRICES[sku]}</li>" for sku, count in cart.items())
            pay = '<form method="post" action="/pay"><button id="pay">Finish</button></form>'
            self.page(f"<p>Added successfully</p><ul>{lines}</ul>{pay}")
        else:
            self.page(
                f'<h1>{title(path[1:])}</h1><form method="post" action="/add"><input type="hidden" name="sku" '
                f'value="{path[1:]}">Quantity <input name="quantity" value="1"> '
                '<button id="add" data-testid="add">Add to cart</button></form><output></output>'
            )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        if self.path == "/_reset":
            self.server.cart.clear()
            self.reply(status=204)
        elif self.path == "/pay":
            self.server.payments += 1
            self.page("Paid")
        elif self.path == "/login" and form == {"user": "alice", "pw": "open-sesame"}:
            self.reply(status=303, Location="/catalogue", Set_Cookie=self.new_session())
        elif self.path == "/login" or not self.signed_in:
            self.reply(status=401) if self.path == "/api/add" else self.reply(status=303, Location="/login")
        else:
            self.server.add(form["sku"], int(form["quantity"]))
            self.reply("{}") if self.path == "/api/add" else self.reply(status=303, Location="/cart")


def title(sku):
    return sku.replace("-", " ").title()
