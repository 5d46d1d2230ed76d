import re

from hypothesis import given
from hypothesis import strategies as st

from skidpad.agents.models.page_text import page_text
from skidpad.core.observation import Box, Element, Observation

VIEWPORT = (1280, 720)


def rows(count, scrolled=0, name="Row"):
    table = Element(ref=0, role="table", name="Stock", box=Box(0, -scrolled, 100, 100 * count))
    return [table] + [
        Element(ref=n + 1, role="link", name=f"{name} {n}", parent=0, box=Box(0, 100 * n - scrolled, 100, 90))
        for n in range(count)
    ]


def test_a_page_that_fits_is_given_whole():
    assert page_text(rows(20), VIEWPORT, 5000) == Observation(url="about:blank", elements=rows(20)).text


def test_a_long_page_is_given_around_the_viewport_with_its_gaps_marked():
    lines = page_text(rows(1000, scrolled=50_000), VIEWPORT, 600).splitlines()
    shown = [int(number) for line in lines for number in re.findall(r"'Row (\d+)'", line)]
    assert lines[0] == "[0] table 'Stock'"
    assert shown == list(range(shown[0], shown[-1] + 1))
    assert shown[0] < 500 < 507 < shown[-1]  # rows 500 to 507 are in view
    assert lines[1].startswith(f"... {shown[0]} elements")
    assert lines[-1].startswith(f"... {999 - shown[-1]} elements")


@given(st.integers(0, 60), st.integers(0, 6000), st.integers(500, 3000), st.integers(0, 3000))
def test_the_text_never_passes_its_limit(count, scrolled, most, length):
    text = page_text(rows(count, scrolled, "x" * length), VIEWPORT, most)
    assert len(text) <= most
    assert "[0]" in text
