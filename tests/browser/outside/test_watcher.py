"""What a real client does over the relay, and the steps that it becomes."""

import asyncio
import contextlib
from dataclasses import dataclass
from pathlib import Path

import pytest
from aiohttp import web
from playwright.async_api import Error, async_playwright

from skidpad.core.episode import EpisodeSpec
from skidpad.core.events import FaultEvent, Request, Step
from skidpad.core.fault import Fault
from skidpad.core.recorder import Recorder
from skidpad.core.routes import Route
from skidpad.core.site import Site
from skidpad.core.task import Task
from skidpad.envs.web import WebEnvs
from skidpad.runner.recording import Recording

FORM = """<form action=/two><input aria-label=Name id=who name=who value=old> <input aria-label=Secret type=password>
    <select aria-label=Size><option>S<option>L</select> <label><input type=checkbox> Wrap</label>
    <input type=file aria-label=File> <button type=button id=add>Add</button> <button>Send</button></form>"""


@pytest.fixture(scope="module")
async def playwright():
    async with async_playwright() as driver:
        yield driver


@dataclass
class Watched:
    browser: object
    page: object
    loan: object
    recording: Recording
    recorder: Recorder
    env: object
    server: object

    async def events(self, kind=Step):
        await self.loan.catch_up()
        return [event for event in self.recorder.events if isinstance(event, kind)]

    async def steps(self):
        """Each as its kind, what it typed or chose, the name of what it hit, and whether it was real input."""
        found = []
        for step in await self.events():
            said = next(
                (getattr(step.action, f) for f in ("text", "option", "keys", "to") if hasattr(step.action, f)), ""
            )
            hit = step.outcome.hit.name if step.outcome.hit else ""
            parts = [
                step.action.kind,
                said.removeprefix(self.server.url) if isinstance(said, str) else "",
                hit,
                "" if step.outcome.trusted else "(script)",
            ]
            found.append(" ".join(filter(None, parts)))
        return found


@pytest.fixture
def watch(serve, cleanup, chromium, authority, playwright):
    async def start(html, faults=(), max_steps=50, pages=None, **site):
        server = await serve({"/": html, "/two": "<button>Second</button>"} | (pages or {}))
        pay = (Route.model_validate("POST /pay"),)
        envs = WebEnvs(Site(url=server.url, **site), Path(), pay, (), chromium, authority, own_browser=True)
        spec = EpisodeSpec(task=Task(id="t", goal="g"), agent="a", faults=faults, limits={"max_steps": max_steps})
        recorder = Recorder()
        env = await cleanup.enter_async_context(envs(spec, recorder))
        recording = Recording(spec, env, recorder, await env.observe())
        loan = await cleanup.enter_async_context(recording.lend_browser())
        browser = await playwright.chromium.connect_over_cdp(loan.cdp_url)
        cleanup.push_async_callback(browser.close)
        (page,) = browser.contexts[0].pages
        return Watched(browser, page, loan, recording, recorder, env, server)

    return start


def modal(at_action):
    return [Fault(kind="modal", variant="newsletter", trigger={"at_action": at_action})]


async def test_each_thing_that_a_client_does_is_one_step(watch):
    it = await watch(FORM)
    page = it.page
    await page.get_by_label("Name").fill("Ada")
    await page.get_by_label("Name").fill("Grace")
    await page.get_by_label("Secret").press_sequentially("hunter2x", delay=5)
    await page.keyboard.press("Backspace")
    await page.get_by_label("Size").select_option("L")
    await page.get_by_text("Wrap").check()
    await page.get_by_label("File").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    await page.get_by_text("Add").hover()
    await page.screenshot()
    await page.get_by_text("Add").dblclick()
    await page.get_by_label("Name").clear()
    await page.get_by_label("Name").press_sequentially("Al")
    await page.keyboard.press("Enter")
    await page.wait_for_url("**/two?who=Al")
    await page.go_back()
    await page.go_forward()
    await page.reload()
    await page.goto(it.server.url + "/")
    assert await it.steps() == [
        "type Ada Name",
        "type Grace Name",
        "type {hidden} Secret",
        "select L Size (script)",
        "click Wrap",
        "upload File (script)",
        "click Add",
        "type Al Name",
        "key Enter Name",
        "navigate back",
        "navigate forward",
        "navigate reload",
        "navigate /",
    ]
    assert all(step.saw.screenshot in it.recorder.blobs for step in await it.events())


@pytest.mark.parametrize(
    ("script", "step"),
    [
        ("add.click()", "click Add"),
        ("document.querySelector('label').click()", "click Wrap"),
        ("setTimeout(() => add.dispatchEvent(new MouseEvent('click')))", "click Add"),
        ("who.value = 'Ada'", "type Ada Name"),
        (
            "who.value = 'Ada'; for (const type of ['input', 'change']) who.dispatchEvent(new Event(type))",
            "type Ada Name",
        ),
        ("document.querySelector('select').value = 'L'", "select L Size"),
        ("document.forms[0].submit()", "click"),
        ("document.forms[0].requestSubmit()", "click"),
        ("location.href = '/two'", "navigate /two"),
        (
            "document.open(); document.write('<a href=#>New</a>'); document.close();"
            "setTimeout(() => document.links[0].click())",
            "click New",
        ),
    ],
)
async def test_what_is_done_by_script_is_a_step_and_is_not_trusted(watch, script, step):
    it = await watch(FORM)
    await it.page.evaluate(f"async () => {{ {script}; }}")
    await it.page.wait_for_timeout(100)
    assert await it.steps() == [f"{step} (script)"]


async def test_what_the_site_does_by_script_is_no_step(watch):
    it = await watch(f"""{FORM}<script>
        add.onclick = () => {{ who.value = "x"; document.querySelector("label").click(); setTimeout(later, 20) }};
        async function later() {{ await fetch("/two"); who.dispatchEvent(new Event("change")); location = "/two" }}
        setInterval(() => document.querySelector("select").value = "L", 10);</script>""")
    await it.page.evaluate("add.click()")
    await it.page.wait_for_url("**/two")
    assert await it.steps() == ["click Add (script)"]


async def test_iframes_popups_closed_shadow_roots_and_new_contexts(watch, serve):
    other = await serve({"/": "<button>Framed</button>"})
    elsewhere = other.host.replace("127.0.0.1", "localhost")
    it = await watch(
        f"""<x-shut style="position:absolute;left:500px;top:0"></x-shut><iframe src=http://{elsewhere}/></iframe>
        <a href=/two target=_blank>Open</a><script>
        const root = document.querySelector("x-shut").attachShadow({{mode: "closed"}});
        root.innerHTML = "<button>Sealed</button>"</script>""",
        hosts=[elsewhere],
    )
    await it.page.frame_locator("iframe").get_by_text("Framed").click()
    await it.page.mouse.click(510, 10)
    async with it.page.expect_popup() as popup:
        await it.page.get_by_text("Open").click()
    await (await popup.value).get_by_text("Second").click()
    fresh = await (await it.browser.new_context()).new_page()
    await fresh.goto(it.server.url + "/two")
    await fresh.get_by_text("Second").click()
    assert await it.steps() == [
        "click Framed",
        "click Sealed",
        "click Open",
        "click Second",
        "navigate /two",
        "click Second",
    ]


async def test_a_fault_is_there_before_the_agents_next_look(watch):
    it = await watch(FORM, modal(at_action=2))
    await it.page.click("#add")
    assert await it.page.get_by_role("dialog").count() == 0
    await it.page.get_by_label("Name").press_sequentially("Ada")
    assert await it.page.get_by_role("dialog").count() == 1
    assert await it.page.input_value("#who") == "Adaold"  # it did not open in the middle of the word
    assert [event.step for event in await it.events(FaultEvent)] == [2]


async def test_a_scripted_click_through_a_modal_is_covered_even_below_the_fold(watch):
    it = await watch("<button>Near</button><button style='position:absolute;top:3000px'>Far</button>", modal(0))
    for name in ("Near", "Far", "No thanks"):
        await it.page.get_by_text(name).dispatch_event("click")
    outcomes = [step.outcome for step in await it.events()]
    assert [(each.covered, each.trusted) for each in outcomes] == [(True, False), (True, False), (False, False)]


async def test_intent_gives_what_was_meant_and_shows_a_click_that_was_never_sent(watch):
    it = await watch(FORM, modal(0))
    await it.loan.intend("#add")
    await it.page.click("#add", force=True)
    await it.loan.intend("Send")
    with pytest.raises(Error):
        await it.page.click("text=Send", timeout=200)
    await it.loan.intend("Close")
    await it.page.get_by_label("Close").click()
    outcomes = [step.outcome for step in await it.events()]
    assert [(o.meant.name, o.hit and o.hit.name, o.covered, bool(o.error)) for o in outcomes] == [
        ("Add", "Newsletter", True, False),
        ("Send", None, False, True),
        ("Close", "Close", False, False),
    ]


async def test_an_action_past_the_step_cap_never_reaches_the_page(watch):
    it = await watch("<button onclick=fetch('/count')>Add</button>", max_steps=2)
    with pytest.raises(Error, match="episode is over"):  # noqa: PT012
        for _ in range(3):
            await it.page.mouse.move(20, 15)
            await it.page.mouse.down()
            await it.page.mouse.up()
    assert (it.recording.ending.result().how, it.server.hits.count("GET /count")) == ("step_cap", 2)


async def test_native_dialogs_and_drags(watch):
    it = await watch("<button onclick=\"document.title = confirm('Sure?')\">Ask</button><p>Card</p><p>Bin</p>")
    it.page.on("dialog", lambda dialog: asyncio.ensure_future(dialog.accept()))
    await it.page.click("button")
    assert await it.page.title() == "true"
    await it.page.drag_and_drop("text=Card", "text=Bin")
    assert await it.steps() == ["click Ask", "dialog", "drag Card"]


async def test_no_context_of_the_agents_own_gets_around_the_gateway(watch):
    it = await watch("Shop")
    for options in ({}, {"proxy": {"server": "http://127.0.0.1:1", "bypass": "127.0.0.1"}}):
        page = await (await it.browser.new_context(**options)).new_page()
        with contextlib.suppress(Error):
            await page.evaluate(f"fetch('{it.server.url}/pay', {{method: 'POST', mode: 'no-cors'}})")
            await page.goto(it.server.url)
            await page.evaluate("fetch('/pay', {method: 'POST'})")
    with pytest.raises(Error, match="files do not pass"):
        await it.page.goto(Path(__file__).as_uri())
    assert "POST /pay" not in it.server.hits
    assert "stubbed" in [request.decision for request in await it.events(Request)]


async def test_an_agent_that_closes_its_context_leaves_its_last_page_and_its_user(watch):
    async def enter(request):
        return web.Response(text="In", headers={"Set-Cookie": "sid=ada"})

    async def who(request):
        return web.json_response(request.cookies.get("sid"))

    it = await watch("Shop", pages={"/enter": enter, "/who": who}, state={"who": {"http": "/who"}}, settle={"quiet": 0})
    context = await it.browser.new_context()
    await (await context.new_page()).goto(it.server.url + "/enter")
    await context.close()
    await it.loan.catch_up()
    assert (await it.env.observe())[1].url.endswith("/enter")
    assert await it.env.state() == {"who": "ada"}
