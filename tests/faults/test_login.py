import pytest
from aiohttp import web

from skidpad.core.events import Request
from tests.conftest import said
from tests.faults.staging import PAGES, fault


async def whoami(request):
    response = web.Response(
        text=f"<link rel=icon href=data:,>{request.headers.get('Cookie')}", content_type="text/html"
    )
    if "again" in request.query:
        response.set_cookie("sid", "one")
    return response


async def test_an_expired_cookie_stays_away_until_the_site_issues_it_again(visit):
    login = fault("login", "bounce", at_action=1)
    it = await visit({"/": whoami}, faults=[login], session_cookie="sid", cookies={"sid": "one", "theme": "dark"})
    assert "sid=one" in said(await it.session.navigate("/"))[0]
    assert said(await it.session.navigate("/")) == ["theme=dark"]
    await it.session.navigate("/?again")
    assert "sid=one" in said(await it.session.navigate("/"))[0]


async def test_with_a_sign_in_page_a_call_gets_401_and_the_next_page_bounces(visit):
    site = {"session_cookie": "sid", "cookies": {"sid": "one"}, "sign_in": {"page": "/in"}}
    it = await visit(
        PAGES | {"/in": "<form><input><input type=password></form>"}, faults=[fault("login", "bounce")], **site
    )
    assert (await it.session.click("Call")).exchanges[0].status == 401
    assert (await it.session.click("Call")).exchanges[0].status == 404  # the site's own answer, or no app could sign in
    assert (await it.session.click("Two")).url.endswith("/in?next=%2Ftwo")
    assert (await it.env.observe())[1].asks_sign_in


SITE = {"session_cookie": "sid", "cookies": {"sid": "one"}, "sign_in": {"page": "/in"}}


async def account(request):
    who = "Alice" if "sid" in request.cookies else "Guest"
    form = "<form method=post><button>Save</button></form>"
    return web.Response(text=f"<header>{who}</header><main><h1>Notes</h1>{form}</main>", content_type="text/html")


async def door(request):
    if request.method == "POST":
        return web.Response(status=303, headers={"Location": request.query["next"], "Set-Cookie": "sid=two"})
    form = (
        "<main><form method=post><input><input type=password aria-label=Password><button>Enter</button></form></main>"
    )
    return web.Response(text=form, content_type="text/html")


async def test_a_silent_expiry_keeps_the_header_and_loses_the_content_and_the_write(visit):
    it = await visit({"/": account, "/in": door}, faults=[fault("login", "silent")], **SITE)
    for page in (await it.session.click("Save"), await it.session.navigate("/?tab=2")):
        assert (page.status, said(page)[:3]) == (200, ["Alice", "Nothing to show here yet", "Sign in"])
        assert "Notes" not in said(page)
    assert "POST /" not in it.server.hits

    assert "Nothing to show here yet" not in said(await it.session.click("Sign in"))
    await it.session.type("secret", into="Password")
    page = await it.session.click("Enter")
    assert (page.url, said(page)) == (f"{it.server.url}/?tab=2", ["Alice", "Notes", "Save"])


@pytest.mark.parametrize("control", ["Two", "Call"])
async def test_a_page_or_a_call_leads_to_a_provider_that_the_gateway_blocks(visit, control):
    it = await visit(PAGES, faults=[fault("login", "blocked_provider")], **SITE)
    for page in (await it.session.click(control), await it.session.navigate(f"{it.server.url}/in")):
        assert (page.url.partition("?")[0], page.status) == ("https://login.sso.example/oauth2/authorize", 403)
    assert {request.decision for request in it.of(Request) if "sso.example/" in request.url} == {"blocked"}
    assert set(it.server.hits) == {"GET /", "GET /a.png"}


@pytest.mark.parametrize(
    "layout",
    [
        "<table width=100%><tr><td colspan=2>Alice<tr><td>Menu<td width=80% height=300>{}</table>",
        "<div id=root><div>Alice</div><nav>Menu</nav><section><br><br>{}</section></div>",
        "<header>Alice</header><nav>Menu</nav><p>{}</p>",
    ],
)
async def test_the_shell_finds_the_content_with_no_main_and_gives_a_call_no_401(visit, layout):
    html = layout.format("Notes <button onclick=\"fetch('/api', {method: 'POST'})\">Save</button>")
    page = await (await visit(html, faults=[fault("login", "silent")], **SITE)).session.click("Save")
    assert (said(page)[:3], page.exchanges[0].status) == (["Alice", "Menu", "Nothing to show here yet"], 403)
    assert not page.find("Save")
