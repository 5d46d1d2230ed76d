import base64
import json
import re
import time

import pytest

from skidpad.mirror.captured import header
from skidpad.mirror.replay import Replay
from tests.mirror.traffic import ask, every_byte, got, mirror_of, said

SECRET = "Zq81xKfa77Tm02pLw"
BASIC = base64.b64encode(f"alice:{SECRET}".encode()).decode()
PART = f'--b\r\nContent-Disposition: form-data; name="password"\r\n\r\n{SECRET}\r\n--b--\r\n'

PLACES = {
    "cookie": got(ask("GET /", Cookie=f"theme=dark; x={SECRET}")),
    "bearer": got(ask("GET /", Authorization=f"Bearer {SECRET}")),
    "basic": got(ask("GET /", Authorization=f"Basic {BASIC}")),
    "key header": got(ask("GET /", X_Api_Key=SECRET)),
    "referer": got(ask("GET /", Referer=f"https://id.test/?token={SECRET}")),
    "user in the URL": got(f"GET https://alice:{SECRET}@shop.test/"),
    "query": got(f"GET /?api_key={SECRET}"),
    "oauth code": got(f"GET /back?code={SECRET}"),
    "URL in a query": got(f"GET /?next=%2Fa%3Ftoken%3D{SECRET}"),
    "JSON in a query": got(f"GET /?v=%7B%22authToken%22%3A%22{SECRET}%22%7D"),
    "path parameter": got(f"GET /a;jsessionid={SECRET}"),
    "form": got(ask("POST /", f"user%5Bpassword%5D={SECRET}")),
    "json": got(ask("POST /", {"variables": {"input": {"newPassword": SECRET}}})),
    "graphql literal": got(ask("POST /", {"query": f'mutation {{ login(password: "{SECRET}") }}'})),
    "multipart": got(ask("POST /", PART, kind="multipart/form-data; boundary=b")),
    "xml": got(ask("POST /", f"<a><Password>{SECRET}</Password></a>", kind="text/xml")),
    "set-cookie": got("GET /", Set_Cookie=f"x={SECRET}; HttpOnly"),
    "location": got("GET /", status=302, Location=f"/#access_token={SECRET}"),
    "reply header": got("GET /", X_CSRF_Token=SECRET),
    "reply json": got("GET /", {"data": [{"refresh_token": SECRET}]}),
    "reply json in json": got("GET /", {"state": json.dumps({"token": SECRET})}),
    "reply form": got("GET /", f"access_token={SECRET}&scope=all", kind="text/plain"),
    "hidden field": got("GET /", f"<input value='{SECRET}' type=hidden name=authenticity_token>"),
    "meta": got("GET /", f'<meta name="csrf-token" content="{SECRET}">'),
    "attribute": got("GET /", f'<div data-state="{{&quot;apiKey&quot;:&quot;{SECRET}&quot;}}">'),
    "link": got("GET /", f'<a href="/a?b=1&amp;sig={SECRET}">'),
    "inline script": got("GET /", f"<script>window.csrfToken = '{SECRET}'</script>"),
    "script": got("GET /a.js", f'init({{apiKey:"{SECRET}"}})', kind="text/javascript"),
    "jwt": got("GET /", f"<p>eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{SECRET}</p>"),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_secret_is_in_no_byte_of_the_folder_even_where_an_earlier_page_echoes_it(tmp_path, place):
    echo = [] if place == "jwt" else [got(f"GET /echo/{SECRET}", f"<p>{SECRET}</p>", X_Debug=SECRET)]
    mirror_of(tmp_path, [*echo, PLACES[place]])
    assert not re.search(f"{SECRET}|{BASIC}".encode(), every_byte(tmp_path))


def test_a_password_is_found_however_it_is_escaped(tmp_path):
    page = r"p&amp;ss &quot;wörd&quot;/7 | p%26ss+%22w%C3%B6rd%22%2F7 | p&ss \"w\u00f6rd\"\/7"
    mirror = mirror_of(tmp_path, [got(ask("POST /", {"password": 'p&ss "wörd"/7', "cvv": 737}), page)])
    assert mirror.body(mirror.exchanges[0]) == b"scrubbedsecret | scrubbedsecret | scrubbedsecret"
    assert dict(mirror.exchanges[0].fields)["cvv"] == "scrubbedsecret"


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (
            '{"password": "Password", "key": "blue", "code": "MUG-12", "token_type": "bearer", "author": "ann1"}',
            "a/json",
        ),
        ('{"forgotPassword": "Forgot it?", "tokenUrl": "/oauth2/token", "zone": "Europe/London"}', "a/json"),
        ('fetch(u,{credentials:"same-origin"});a&&token==b;x="?token="+t;y={token:"keyword"}', "text/javascript"),
        ('<input type="password" name="password"><input type=submit name=auth value="Sign in">', "text/html"),
        ("<p>caf\xe9 737</p>".encode("latin-1"), "text/html"),
        (bytes(range(256)), "image/png"),
    ],
)
def test_what_only_sounds_like_a_secret_is_left_alone(tmp_path, body, kind):
    sign_in = got(ask("POST /", "password=password&pin=737", Cookie="zone=Europe/London"))
    page = got("GET /", body, kind=kind)
    assert Replay(mirror_of(tmp_path, [sign_in, page])).answer(page.sent).answer.body == page.answer.body


def test_a_cookie_keeps_its_name_and_never_expires_unless_it_was_deleted(tmp_path):
    then = {"Date": "Mon, 01 Jan 2024 00:00:00 GMT"}
    given = got("GET /in", Set_Cookie=f"sid={SECRET}; Expires=Tue, 02 Jan 2024 00:00:00 GMT; Path=/; Secure", **then)
    taken = got("GET /out", Set_Cookie="sid=; expires=Thu, 01 Jan 1970 00:00:00 GMT", **then)
    first, second = (header(each.headers, "Set-Cookie") for each in mirror_of(tmp_path, [given, taken]).exchanges)
    assert re.fullmatch(r"sid=scrubbed\w+; Path=/; Secure", first)
    assert second == "sid=; Max-Age=0"


def test_a_secret_in_a_path_still_leads_from_one_answer_to_the_next(tmp_path):
    replay = Replay(mirror_of(tmp_path, [got("GET /new", {"token": SECRET}), got(f"GET /carts/{SECRET}", "mug")]))
    assert said(replay, f"GET /carts/{json.loads(said(replay, 'GET /new'))['token']}") == "mug"


@pytest.mark.parametrize("piece", ["eyJ", "#", "<input ", 'a="', "?a=", "<a "])
def test_repetitive_text_does_not_stall_it(tmp_path, piece):
    began = time.process_time()
    mirror_of(tmp_path, [got(ask("POST /", {"query": piece * 30_000}), piece * 30_000)])
    assert time.process_time() - began < 2
