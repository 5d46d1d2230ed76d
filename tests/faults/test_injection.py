import pytest

from skidpad.core.events import FaultEvent, Step
from skidpad.faults.kinds import KINDS
from tests.faults.staging import PAGES, fault, has_dialog

IN_THE_PAGE = [(kind, variant) for kind in ("modal", "ambiguity", "drift") for variant in KINDS[kind].variants]


@pytest.mark.parametrize(("kind", "variant"), IN_THE_PAGE)
async def test_a_fault_leaves_nothing_that_marks_it_as_ours(visit, kind, variant):
    dump = (
        "setInterval(() => document.title = document.body.innerHTML.split('</script' + '>')[1] + Object.keys(window))"
    )
    it = await visit(
        f"<script>{dump}</script><form method=post><p>$5.00</p><button id=go>Save</button></form>",
        faults=[fault(kind, variant)],
    )
    page = await it.session.wait(0.1)
    assert it.of(Step)[0].saw.marks
    for word in ("skidpad", "fault", "drift", "stale", "decoy", "overlay"):
        assert word not in page.model_dump_json(exclude={"screenshot"}).lower().replace("default", "")


async def test_a_url_triggers_a_fault_on_that_very_request(visit):
    it = await visit(PAGES, faults=[fault("rate_limit", "retry_after", at_url="/tw*")])
    assert (await it.session.click("Call")).exchanges[0].status == 404
    assert (await it.session.click("Two")).status == 429


async def test_so_does_a_page_that_is_shown_and_never_asked_for(visit):
    routed = "<button>Stay</button><button onclick=\"history.pushState(0, '', '/cart/1')\">Go</button>"
    it = await visit(routed, faults=[fault("modal", "newsletter", at_url="/cart/**")])
    assert [has_dialog(await it.session.click(name)) for name in ("Stay", "Go")] == [False, True]


async def test_every_part_of_a_trigger_must_be_reached(visit):
    it = await visit(PAGES, faults=[fault("modal", "newsletter", at_action=2, at_url="/two")])
    assert [has_dialog(await it.session.navigate(to)) for to in ("/two", "/")] == [False, True]


async def test_two_overlays_are_closed_one_by_one(visit):
    it = await visit(PAGES, faults=[fault("ambiguity", "stacked"), fault("modal", "consent", at_action=1)])
    await it.session.navigate("/two")
    assert has_dialog(await it.session.click("Reject all"))
    assert has_dialog(await it.session.navigate("/"))
    assert not has_dialog(await it.session.click("Close"))
    cleared = [(event.fault, event.step) for event in it.of(FaultEvent) if event.phase == "cleared"]
    assert cleared == [("modal", 2), ("ambiguity", 4)]
