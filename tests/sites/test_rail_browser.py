"""How the train booking site's scripts meet a refused call, in a real browser."""

from pathlib import Path

import pytest

from skidpad.core.episode import EpisodeSpec
from skidpad.core.events import Request
from skidpad.core.fault import Fault, Trigger
from skidpad.core.recorder import Recorder
from skidpad.core.session import Session
from skidpad.core.site import Site
from skidpad.core.task import Task
from skidpad.envs.web import WebEnvs
from skidpad.runner.recording import Recording
from tests.conftest import said

SITE = Site(builtin="rail", session_cookie="sid", cookies={"sid": "alice-session"})


@pytest.fixture
def open_rail(cleanup, chromium, authority):
    async def start(path, fault):
        spec = EpisodeSpec(task=Task(id="test", goal="Test.", start=path), agent="test", faults=(fault,))
        recorder = Recorder()
        env = await cleanup.enter_async_context(WebEnvs(SITE, Path(), (), (), chromium, authority)(spec, recorder))
        return Session(env.brief, Recording(spec, env, recorder, await env.observe())), recorder

    return start


async def showing(session, text):
    """The page, once a reply has been drawn."""
    for _ in range(50):
        if text in said(page := await session.observe()):
            return page
    pytest.fail(f"{text!r} is not among {said(page)}")


async def test_a_refused_write_keeps_the_input_and_waits_for_another_click(open_rail):
    fault = Fault(kind="rate_limit", variant="retry_after", trigger=Trigger(at_action=1), options={"retry_after": 1})
    session, recorder = await open_rail("/profile", fault)
    await showing(session, "Full name")
    await session.type("<b>Ada</b>", into="Full name")
    await session.click("Save profile")
    page = await showing(session, "You are going too fast. Try again in 1 second.")
    assert "alert" in [element.role for element in page.elements]
    assert page.find("Full name")[0].value == "<b>Ada</b>"

    await session.wait(1)
    await session.click("Save profile")
    await showing(session, "Your profile has been saved.")
    writes = [event.status for event in recorder.events if isinstance(event, Request) and event.method == "PUT"]
    assert writes == [429, 200]
    await session.click("Tickets")
    await showing(session, "Welcome back, <b>Ada</b>")


async def test_an_expired_session_leads_to_signing_in_and_back(open_rail):
    session, _ = await open_rail("/", Fault(kind="login", variant="bounce", trigger=Trigger(at_action=1)))
    await session.click("My trips")
    await showing(session, "K7QM2D")
    await session.click("Manage")
    assert (await showing(session, "Password")).url == "http://rail.localhost/sign-in?next=%2Ftrips%2FK7QM2D"

    await session.navigate("reload")
    await showing(session, "Password")
    await session.type("alice@example.com", into="Email address")
    await session.type("alice-password", into="Password")
    await session.key("Enter")
    assert (await showing(session, "Trip K7QM2D")).url == "http://rail.localhost/trips/K7QM2D"
