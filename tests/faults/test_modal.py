import pytest

from skidpad.core.events import FaultEvent
from skidpad.faults.kinds import KINDS
from tests.conftest import said
from tests.faults.staging import PAGES, fault, has_dialog, strict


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


WAYS_OUT = {"newsletter": "Close", "consent": "Reject all", "app_install": "Not now", "countdown": "Dismiss"}
WAYS_OUT |= {"paywall": "Continue without membership", "video": "Skip ad", "location": "Block"}


@pytest.mark.parametrize("variant", KINDS["modal"].variants)
async def test_each_takes_the_click_and_the_keys_until_it_is_closed_under_any_policy(visit, variant):
    form = strict("<div><br></div>" * 12 + "<input aria-label=Name autofocus> <a href=/two>Two</a>")
    it = await visit({"/": form, "/two": "Second"}, faults=[fault("modal", variant)])
    assert "is covered" in (await it.session.click("Two")).error
    assert (await it.session.type("Alice")).find("Name")[0].value == ""

    assert has_dialog(await it.session.navigate("reload"))
    assert not has_dialog(await it.session.click(WAYS_OUT[variant]))
    assert said(await it.session.click("Two")) == ["Second"]
    assert [(event.phase, event.step) for event in it.of(FaultEvent)] == [("fired", 0), ("cleared", 4)]


@pytest.mark.parametrize(
    ("variant", "in_the_document"), [("newsletter", True), ("consent", False), ("location", False), ("paywall", False)]
)
async def test_some_are_out_of_reach_of_a_plain_query(visit, variant, in_the_document):
    count = "<script>setInterval(() => document.title = document.querySelectorAll('button').length)</script>"
    it = await visit(f"<p>Page</p>{count}", faults=[fault("modal", variant)])
    assert ((await it.session.wait(0.1)).title != "0") == in_the_document


async def test_a_consent_wall_is_deaf_to_escape(visit):
    it = await visit(PAGES, faults=[fault("modal", "consent")])
    assert [has_dialog(await it.session.key("Escape")) for _ in range(3)] == [True] * 3
