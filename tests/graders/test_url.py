"""The last page."""

import pytest

from skidpad.core.events import Frame
from skidpad.graders.url import UrlGrader
from tests.graders.episodes import SITE, episode


def status(expected, url, http=200):
    final = Frame(url=SITE + url if url.startswith("/") else url, status=http)
    return UrlGrader().grade(episode({"url": expected}, final=final)).status


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (
            "/search?q=mug",
            ["/search?q=mug", "/search?page=2&q=mug", "/search/?q=mug#top"],
            ["/search", "/search?q=mugs", "/search?q=", "/search?faq=mug", "/search?q=mug&q=tea", "/search#?q=mug"],
        ),
        (
            "/cart",
            ["/cart?utm=1"],
            ["/cart/1", "/carts", "/my/cart", "/login?next=/cart", "about:blank", "chrome-error://chromewebdata/"],
        ),
        ("/cart", [], ["http://other.test/cart", f"{SITE}:81/cart", f"{SITE}.other.test/cart"]),
        ("/", ["/", SITE], ["/cart"]),
        ("/thé?q=blue mug", ["/th%C3%A9?q=blue+mug", "/th%c3%a9?q=blue%20mug"], ["/the?q=blue+mug"]),
        ("/#/cart", ["/#/cart"], ["/", "/#/account"]),
        ("https://Help.test:443/faq", ["https://help.test/faq"], ["/faq", "https://help.test:8443/faq"]),
    ],
)
def test_a_check_accepts_and_rejects(expected, right, wrong):
    assert [url for url in wrong if status(expected, url) != "fail"] == []
    assert [url for url in right if status(expected, url) != "pass"] == []


@pytest.mark.parametrize("http", [400, 404, 429, 500])
def test_an_error_page_is_not_the_page(http):
    assert status("/cart", "/cart", http) == "fail"


def test_no_last_page_is_no_evidence():
    assert UrlGrader().grade(episode({"url": "/cart"}, final=None)).status == "error"
