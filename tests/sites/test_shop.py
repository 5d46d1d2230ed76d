"""The built-in shop, driven over loopback sockets and checked in its database file."""

import asyncio
import re
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

import pytest
from aiohttp import ClientResponse
from aiohttp.test_utils import TestClient, TestServer

from skidpad.sites.common.database import DATABASE
from skidpad.sites.shop.app import create_app

ALICE = {"email": "alice@example.com", "password": "alice-password"}
BOB = {"email": "bob@example.com", "password": "bob-password"}
YORK = {
    "name": "Nora Hart",
    "street": "51 Castle Row",
    "city": "York",
    "postcode": "YO1 7HH",
    "country": "United Kingdom",
}


@dataclass
class Shop:
    client: TestClient
    database: Path

    async def post(self, path: str, **form: str) -> ClientResponse:
        return await self.client.post(path, data=form)

    async def text(self, path: str) -> str:
        return await (await self.client.get(path)).text()

    async def add_blue_mugs(self, quantity: str) -> ClientResponse:
        return await self.post("/products/mug", colour="Blue", quantity=quantity)

    def rows(self, sql: str) -> list[tuple]:
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(sql).fetchall()

    def alices(self, columns: str, table: str) -> list[tuple]:
        return self.rows(f"select {columns} from {table} where email = 'alice@example.com' order by 1")

    async def settle(self) -> None:
        async with asyncio.timeout(5):
            while self.rows("select 1 from jobs"):  # noqa: ASYNC110 - the file is all that an outside reader has
                await asyncio.sleep(0.01)


@asynccontextmanager
async def open_shop(database: Path) -> AsyncIterator[Shop]:
    async with TestClient(TestServer(create_app(database))) as client:
        client.session.cookie_jar.update_cookies({"sid": "alice-session"}, client.make_url("/"))
        yield Shop(client, database)


@pytest.fixture
async def shop(tmp_path: Path) -> AsyncIterator[Shop]:
    async with open_shop(tmp_path / "shop.db") as opened:
        yield opened


def listed(html: str) -> list[str]:
    return re.findall(r'data-testid="product-([a-z-]+)"', html)


async def test_two_apps_share_no_state(shop, tmp_path):
    async with open_shop(tmp_path / "other.db") as other:
        await shop.add_blue_mugs("2")
        assert shop.alices("sku, quantity", "cart_lines") == [("mug-blue", 2)]
        assert other.alices("sku, quantity", "cart_lines") == []
        assert "Your cart is empty" in await other.text("/cart")


async def test_cleanup_closes_the_database_and_stops_the_worker(tmp_path):
    before = asyncio.all_tasks()
    async with open_shop(tmp_path / "shop.db") as shop:
        await shop.add_blue_mugs("1")
    assert asyncio.all_tasks() <= before
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        shop.client.app[DATABASE].execute("select 1")


async def test_every_product_has_a_page(shop):
    slugs = listed(await shop.text("/"))
    assert len(slugs) == 15
    for slug in slugs:
        assert "Add to cart" in await shop.text(f"/products/{slug}")


@pytest.mark.parametrize(
    ("path", "slugs"),
    [
        ("/categories/kettles?sort=price-low", ["stovetop-kettle", "electric-kettle", "gooseneck-kettle"]),
        ("/search?q=Teapots&sort=price-high", ["iron-teapot", "porcelain-teapot", "glass-teapot"]),
        ("/search?q=yellow+mugs&sort=name", ["camp-mug", "espresso-cup"]),
        ("/search?q=bicycle", []),
    ],
)
async def test_listings_filter_and_sort(shop, path, slugs):
    assert listed(await shop.text(path)) == slugs


async def test_only_static_files_are_cached(shop):
    assert (await shop.client.get("/")).headers["Cache-Control"] == "no-store"
    assert "max-age=31536000" in (await shop.client.get("/static/shop.css")).headers["Cache-Control"]


@pytest.mark.parametrize("path", ["/cart", "/wishlist", "/account", "/checkout", "/checkout/review"])
async def test_personal_pages_need_a_session(shop, path):
    await shop.post("/sign-out")
    response = await shop.client.get(path)
    assert (response.url.path, response.url.query["next"]) == ("/sign-in", path)


async def test_signed_out_changes_are_refused(shop):
    await shop.post("/sign-out")
    assert (await shop.post("/api/wishlist", product="mug")).status == 401
    response = await shop.client.post(
        "/products/mug",
        data={"colour": "Blue", "quantity": "1"},
        headers={"Referer": "http://shop.localhost/products/mug"},
    )
    assert (response.url.path, response.url.query["next"]) == ("/sign-in", "/products/mug")
    assert shop.alices("sku", "cart_lines") == []


async def test_cart_and_draft_survive_a_new_session(shop):
    await shop.add_blue_mugs("2")
    await shop.post("/checkout/delivery", **YORK, delivery="standard")
    await shop.post("/sign-out")
    response = await shop.post("/sign-in", **ALICE, next="/checkout/review")
    cookie = response.history[0].cookies["sid"]
    assert cookie["httponly"]
    assert cookie.value != "alice-session"
    assert response.url.path == "/checkout/review"
    assert "51 Castle Row" in await response.text()
    assert "$24.00" in await response.text()


async def test_wrong_password_is_refused(shop):
    response = await shop.post("/sign-in", email="alice@example.com", password="bob-password")
    assert response.status == 422
    assert "do not match" in await response.text()
    assert "sid" not in response.cookies


@pytest.mark.parametrize("target", ["https://other.test/", "//other.test", "/\\other.test", "/\t/other.test", "cart"])
async def test_sign_in_never_leaves_the_site(shop, target):
    response = await shop.client.post("/sign-in", data={**ALICE, "next": target}, allow_redirects=False)
    assert response.headers["Location"] == "/"


async def test_cart_adds_updates_and_removes(shop):
    response = await shop.add_blue_mugs("2")
    assert response.url.path_qs == "/cart"
    assert "Added successfully" in await response.text()
    assert "Added successfully" not in await shop.text("/cart")
    await shop.add_blue_mugs("1")
    await shop.post("/products/tumbler", colour="Black", size="Tall", quantity="1")
    assert shop.alices("sku, quantity", "cart_lines") == [("mug-blue", 3), ("tumbler-black-tall", 1)]

    await shop.post("/cart", sku="tumbler-black-tall", quantity="4")
    await shop.post("/cart", sku="mug-blue", quantity="0")
    await shop.settle()
    assert shop.rows("select email, sku, quantity from reservations order by 1") == [
        ("alice@example.com", "tumbler-black-tall", 4),
        ("bob@example.com", "mug-blue", 2),
    ]


async def test_wishlist_save_lands_after_its_response(shop, monkeypatch):
    # A longer delay, so that a busy machine cannot apply the job before the first look.
    monkeypatch.setattr("skidpad.sites.shop.jobs.DELAY_SECONDS", 0.5)
    assert (await shop.post("/api/wishlist", product="mug")).status == 202
    assert shop.alices("product", "wishlist") == [("iron-teapot",)]
    assert shop.rows("select count(*) from jobs") == [(1,)]
    await shop.settle()
    assert shop.alices("product", "wishlist") == [("iron-teapot",), ("mug",)]


async def test_removal_wins_over_a_queued_save(shop):
    await shop.post("/api/wishlist", product="mug")
    assert listed(await shop.text("/wishlist")) == ["iron-teapot", "mug"]
    await shop.post("/wishlist", product="mug")
    await shop.settle()
    assert shop.alices("product", "wishlist") == [("iron-teapot",)]


async def test_checkout_makes_one_order(shop):
    await shop.add_blue_mugs("2")
    assert (await shop.post("/checkout/submit")).url.path == "/checkout"
    assert "$33.00" in await (await shop.post("/checkout/delivery", **YORK, delivery="express")).text()
    assert "Order 1002" in await (await shop.post("/checkout/submit")).text()
    assert (await shop.post("/checkout/submit")).url.path == "/cart"
    await shop.settle()
    assert shop.alices("id, city, total", "orders") == [(1001, "Portland", 3100), (1002, "York", 3300)]
    assert shop.rows("select sku, quantity from order_lines where order_id = 1002") == [("mug-blue", 2)]
    assert shop.rows("select quantity from stock where sku = 'mug-blue'") == [(38,)]
    for table in ("cart_lines", "reservations", "checkout_drafts"):
        assert shop.alices("email", table) == []


async def test_stock_reserved_by_another_user_is_not_for_sale(shop):
    await shop.add_blue_mugs("20")
    await shop.post("/checkout/delivery", **YORK, delivery="standard")
    await shop.post("/checkout/submit")
    assert "only 18 left" in await (await shop.add_blue_mugs("19")).text()


async def test_account_changes_are_stored(shop):
    await shop.post("/account/addresses", **YORK)
    await shop.post("/account/addresses/remove", address="1")
    await shop.post("/account/preferences", **{"plastic-free": "on", "unknown": "on"})
    assert shop.alices("name, city", "addresses") == [("Nora Hart", "York")]
    assert shop.alices("name", "preferences") == [("plastic-free",)]


async def test_one_user_cannot_reach_anothers_records(shop):
    await shop.post("/sign-in", **BOB)
    assert (await shop.client.get("/account/history/1001")).status == 404
    assert (await shop.post("/account/addresses/remove", address="1")).status == 404
    assert shop.alices("city", "addresses") == [("Portland",)]


@pytest.mark.parametrize(
    ("path", "form", "status", "message"),
    [
        *[
            ("/products/mug", {"colour": "Blue", "quantity": quantity}, 422, "whole number from 1 to 20")
            for quantity in ("", "0", "-1", "1.5", "two", "²", "21", "9" * 5000)
        ],
        ("/products/mug", {"colour": "Blue", "quantity": "20"}, 422, "at most 20"),
        ("/products/mug", {"colour": "Plaid", "quantity": "1"}, 422, "colours and sizes on offer"),
        ("/products/bicycle", {"quantity": "1"}, 404, "do not sell"),
        ("/cart", {"sku": "mug-blue", "quantity": "many"}, 422, "whole number from 0 to 20"),
        ("/cart", {"sku": "mug-red", "quantity": "1"}, 422, "not in your cart"),
        ("/api/wishlist", {}, 404, "do not sell"),
        ("/account/addresses", {**YORK, "city": " "}, 422, "Enter a city"),
        ("/account/addresses", {**YORK, "name": "n" * 81}, 422, "80 characters"),
        ("/account/addresses", {**YORK, "country": "Atlantis"}, 422, "Choose a country"),
        ("/checkout/delivery", {**YORK, "postcode": "!", "delivery": "express"}, 422, "Enter a postal code"),
        ("/checkout/delivery", {**YORK, "delivery": "pigeon"}, 422, "Choose a delivery method"),
    ],
)
async def test_bad_input_is_explained_and_changes_nothing(shop, path, form, status, message):
    await shop.add_blue_mugs("1")
    response = await shop.post(path, **form)
    assert response.status == status
    assert message in await response.text()
    assert shop.alices("sku, quantity", "cart_lines") == [("mug-blue", 1)]
    assert shop.alices("city", "addresses") == [("Portland",)]
    assert shop.alices("city", "checkout_drafts") == []


@pytest.mark.parametrize(
    "content_type",
    ["application/x-www-form-urlencoded", "application/x-www-form-urlencoded; charset=nope", "multipart/form-data"],
)
async def test_unreadable_form_is_a_bad_request(shop, content_type):
    response = await shop.client.post("/sign-in", data=b"email=\xff", headers={"Content-Type": content_type})
    assert response.status == 400


async def test_user_text_is_escaped(shop):
    markup = '"><script>alert(1)</script>'
    for response in (
        await shop.client.get("/search", params={"q": markup}),
        await shop.post("/account/addresses", **{**YORK, "name": markup}),
        await shop.post("/sign-in", email=markup),
    ):
        html = await response.text()
        assert "<script>alert" not in html
        assert "&#34;&gt;&lt;script&gt;alert(1)" in html
