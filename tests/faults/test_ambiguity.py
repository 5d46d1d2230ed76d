import io

import pytest
from PIL import Image

from skidpad import Target
from tests.conftest import said
from tests.faults.staging import PAGES, fault, has_dialog, strict


async def test_of_stacked_dialogs_only_the_focused_one_responds(visit):
    it = await visit(PAGES, faults=[fault("ambiguity", "stacked")])
    lower, upper = (element for element in (await it.session.observe()).elements if element.role == "dialog")
    assert ("focused" in lower.states, "focused" in upper.states) == (True, False)
    assert upper.box.y + upper.box.height > lower.box.y  # they overlap

    assert has_dialog(await it.session.click(Target(name="Close", nth=2)))
    assert not has_dialog(await it.session.click(Target(name="Close", nth=1)))


def greys(page, name):
    x, y, width, height = page.find(name)[0].box
    pixels = Image.open(io.BytesIO(page.screenshot)).convert("L").crop((x, y, x + width, y + height))
    return pixels.getextrema()


@pytest.mark.parametrize("theme", ["", "<body bgcolor=#111111 text=white>"], ids=["light", "dark"])
async def test_prices_turn_faint_on_a_dark_page_and_their_text_stays(visit, theme):
    prices = ["$1,209.00", "1.209 €", "1\u00a0209,00\u00a0kr", "14.50"]
    html = theme + "".join(f"<h2>{text}</h2>" for text in [*prices, "Room 1209"])
    it = await visit({"/": strict(f"<meta charset=utf-8>{html}")}, faults=[fault("ambiguity", "prices")])
    page = await it.session.wait(0)
    for price in prices:
        darkest, lightest = greys(page, price)
        assert darkest < 50
        assert 30 < lightest - darkest < 90, price
    darkest, lightest = greys(page, "Room 1209")
    assert lightest - darkest > 180


FORM = """<form action=/sent><input name=n value=1 aria-label=Count>
    <select name=c aria-label=Colour><option>Red<option>Blue</select>
    <input type=checkbox name=w aria-label=Wrap><button>Go</button></form>"""


@pytest.mark.parametrize(
    ("target", "step", "query"),
    [
        ("Count", lambda session: session.type("3", into="Count"), "n=3&c=Red"),
        (None, lambda session: session.type("3", into="Count"), "n=3&c=Red"),
        ("Colour", lambda session: session.select("Blue", "Colour"), "n=1&c=Blue"),
        ("Wrap", lambda session: session.click("Wrap"), "n=1&c=Red&w=on"),
    ],
)
async def test_what_is_done_to_a_stale_field_is_lost_until_it_has_rendered(visit, target, step, query):
    options = {"seconds": 0.001} | ({"target": target} if target else {})
    stale = [fault("ambiguity", "mid_render", **options)]

    hasty = await visit({"/": FORM, "/sent": "Sent"}, faults=stale)
    await step(hasty.session)  # however long this takes, the render does not end within it
    assert hasty.last.hit.marks == ("loading",)
    assert (await hasty.session.click("Go")).url.endswith("?n=1&c=Red")

    patient = await visit({"/": FORM, "/sent": "Sent"}, faults=stale)
    page = await patient.session.observe()
    assert "busy" in page.find(target or "Count")[0].states
    assert "Loading" in said(page)
    assert "Loading" not in said(await patient.session.wait(0.1))
    await step(patient.session)
    assert patient.last.hit.marks == ("loaded",)
    assert (await patient.session.click("Go")).url.endswith(f"?{query}")
