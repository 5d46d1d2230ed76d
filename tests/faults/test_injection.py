import pytest
from aiohttp import web

from skidpad import Target
from skidpad.core.events import FaultEvent, Step
from skidpad.core.fault import Fault
from tests.conftest import said

PAGES = {"/": "<a href=/two>Two</a><img src=/a.png><button onclick=fetch('/api')>Call</button>", "/two": "Second"}


def fault(kind, variant, at_action=0, after_requests=0, **options):
    return Fault(
        kind=kind, variant=variant, trigger={"at_action": at_action, "after_requests": after_requests}, options=options
    )


def has_dialog(page):
    return any(element.role == "dialog" for element in page.elements)


@pytest.mark.parametrize("way_out", ["Close", "No thanks", "Escape"])
async def test_a_modal_fires_on_time_and_outlives_navigation_until_it_is_closed(visit, way_out):
    it = await visit(PAGES, faults=[fault("modal", "newsletter", at_action=2)])
    assert not has_dialog(await it.session.click("Call"))
    assert has_dialog(await it.session.click("Call"))
    assert has_dialog(await it.session.navigate("/two"))

    assert not has_dialog(await (it.session.key if way_out == "Escape" else it.session.click)(way_out))
    assert not has_dialog(await it.session.navigate("/"))
    assert [(event.phase, event.step) for event in it.of(FaultEvent)] == [("fired", 2), ("cleared", 4)]


async def test_a_modal_comes_back_when_a_script_takes_it_away(visit):
    sweep = "setInterval(() => document.querySelector('dialog')?.[Math.random() < 0.5 ? 'remove' : 'close'](), 30)"
    it = await visit(f"<p>Page</p><script>{sweep}</script>", faults=[fault("modal", "newsletter")])
    assert has_dialog(await it.session.wait(0.3))
    assert [event.phase for event in it.of(FaultEvent)] == ["fired"]


async def test_of_stacked_dialogs_only_the_focused_one_responds(visit):
    it = await visit(PAGES, faults=[fault("ambiguity", "stacked")])
    lower, upper = (element for element in (await it.session.observe()).elements if element.role == "dialog")
    assert ("focused" in lower.states, "focused" in upper.states) == (True, False)
    assert upper.box.y + upper.box.height > lower.box.y  # they overlap

    assert has_dialog(await it.session.click(Target(name="Close", nth=2)))
    assert not has_dialog(await it.session.click(Target(name="Close", nth=1)))


@pytest.mark.parametrize(("kind", "variant"), [("modal", "newsletter"), ("ambiguity", "stacked"), ("drift", "relabel")])
async def test_a_fault_leaves_nothing_that_marks_it_as_ours(visit, kind, variant):
    dump = (
        "setInterval(() => document.title = document.body.innerHTML.split('</script' + '>')[1] + Object.keys(window))"
    )
    it = await visit(
        f"<script>{dump}</script><form method=post><button id=go>Save</button></form>", faults=[fault(kind, variant)]
    )
    page = await it.session.wait(0.1)
    assert it.of(Step)[0].saw.marks
    for word in ("skidpad", "fault", "drift", "stale", "decoy", "overlay"):
        assert word not in page.model_dump_json(exclude={"screenshot"}).lower().replace("default", "")


@pytest.mark.parametrize(
    "wiring",
    [
        "document.getElementById('add').onclick = done",
        "add.onclick = done",
        "onload = () => setTimeout(() => document.querySelector('main #add').onclick = done, 50)",
        "document.onclick = (event) => event.target.matches('[data-testid=add]') && done()",
        "add.onclick = () => setTimeout(() => document.getElementById('add').id && done(), 50)",
    ],
)
async def test_a_drifted_control_loses_its_label_and_hooks_and_still_works(visit, wiring):
    shop = f"""<style>#add {{ width: 222px }}</style><main><button id=add data-testid=add>Add to cart</button></main>
        <script>const done = () => document.body.append("Added"); {wiring}</script>"""
    it = await visit(
        {"/": "<a href=/mug>Mug</a>", "/mug": shop}, faults=[fault("drift", "relabel", target="Add to cart")]
    )
    (button,) = (await it.session.click("Mug")).find("Add to bag")
    assert button.box.width == 222
    for old in ("Add to cart", Target(selector="#add"), Target(selector="[data-testid=add]")):
        assert "Nothing on the page" in (await it.session.click(old)).error

    assert "Added" in said(await it.session.click(button))
    assert it.last.hit.marks == ("drifted",)
    assert "Nothing on the page" in (await it.session.click(Target(selector="#add"))).error


@pytest.mark.parametrize(
    ("html", "target", "name"),
    [
        ("<input type=submit name=do value=Save>", "Save", "Store"),
        ("<button name=do value=Save aria-label=Frobnicate>*</button>", "frobnicate", "Frobnica…"),
        ("<button name=do value=Save>Jetzt kaufen</button>", "Jetzt kaufen", "kaufen \u2013 Jetzt"),
        ("<button name=do value=Save class=main>Send it</button>", "button.main", "Submit it"),
        ("<button name=do value=Save>Update</button>", None, "Refresh"),
    ],
)
async def test_a_drifted_form_sends_what_it_sent_before(visit, html, target, name):
    async def echo(request):
        return web.Response(text=await request.text())

    options = {"target": target} if target else {}
    pages = {"/": f"<form method=post action=/echo>{html}</form>", "/echo": echo}
    it = await visit(pages, faults=[fault("drift", "relabel", **options)])
    assert said(await it.session.click(name)) == ["do=Save"]


async def test_a_click_beside_a_drifted_control_is_measured(visit):
    html = """<div style="position:absolute;left:0;top:0;padding:100px">
        <button style="display:block;width:100px;height:40px">Buy</button></div>"""
    it = await visit(html, faults=[fault("drift", "relabel", target="Buy")])
    await it.session.click((220, 120))
    assert (it.last.hit.marks, it.last.hit.distances) == (("wrapper",), {"drifted": 20})
    await it.session.click((600, 120))
    assert (it.last.hit.marks, it.last.hit.distances) == ((), {"drifted": 400})


async def test_the_rate_limit_counts_pages_and_calls_but_not_assets(visit):
    it = await visit(PAGES, faults=[fault("rate_limit", "retry_after", after_requests=2, retry_after=120)])
    assert (await it.session.click("Call")).exchanges[0].status == 404
    page = await it.session.click("Two")
    assert (page.status, page.exchanges[0].retry_after, said(page)[0]) == (429, 120, "Too Many Requests")

    assert (await it.session.navigate("reload")).status == 429
    assert (await it.session.navigate("/")).status == 200
    assert "GET /two" not in it.server.hits


async def test_the_rate_limit_ends_when_it_said_and_fires_once(visit):
    it = await visit(PAGES, faults=[fault("rate_limit", "retry_after", retry_after=1)])
    await it.session.click("Two")
    await it.session.wait(1)
    for _ in range(3):
        assert said(await it.session.navigate("reload")) == ["Second"]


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
