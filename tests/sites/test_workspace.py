"""The built-in workspace, driven over loopback sockets and checked in its database file."""

import ast
import re
import sqlite3
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest
from aiohttp import ClientResponse
from aiohttp.test_utils import TestClient, TestServer

from skidpad.sites import workspace
from skidpad.sites.workspace.app import create_app
from skidpad.sites.workspace.rendering import german

OMAR = {"email": "omar@example.com", "password": "omar-password"}
PAGE = {"title": "Security audit", "space": "engineering", "body": "", "due": "", "budget": ""}
TRANSFER = {"payee": "Harbor Print", "amount": "1,209.00", "reference": "INV-2041"}
EMAIL = {"to": "omar@example.com", "subject": "Key", "body": "Do you have it?"}
LEAVING = {"reason": "I am leaving the team", "word": "DELETE"}


@dataclass
class Site:
    client: TestClient
    database: Path

    def speak(self, locale: str) -> None:
        self.client.session.headers["Accept-Language"] = locale

    async def post(self, path: str, **form: str) -> ClientResponse:
        return await self.client.post(path, data=form)

    async def text(self, path: str) -> str:
        return await (await self.client.get(path)).text()

    def rows(self, sql: str) -> list[tuple]:
        with closing(sqlite3.connect(self.database)) as connection:
            return connection.execute(sql).fetchall()

    def mayas(self, columns: str, table: str) -> list[tuple]:
        return self.rows(f"select {columns} from {table} where email = 'maya@example.com' order by 1")

    def everything(self) -> list[str]:
        with closing(sqlite3.connect(self.database)) as connection:
            return [line for line in connection.iterdump() if '"sessions"' not in line]


@pytest.fixture
async def site(tmp_path: Path) -> AsyncIterator[Site]:
    async with TestClient(TestServer(create_app(tmp_path / "workspace.db"))) as client:
        client.session.cookie_jar.update_cookies({"sid": "maya-session"}, client.make_url("/"))
        yield Site(client, tmp_path / "workspace.db")


def listed(html: str) -> list[str]:
    return re.findall(r'data-testid="page-([a-z-]+)"', html)


@pytest.mark.parametrize("locale", ["en-US", "de-DE", "en-SE"])
async def test_every_link_leads_to_a_page_with_one_main_and_no_id_twice(site, locale):
    site.speak(locale)
    seen, waiting = set(), {"/"}
    while waiting:
        seen.add(path := waiting.pop())
        response = await site.client.get(path)
        html = await response.text()
        ids = re.findall(r' id="([^"]+)"', html)
        assert (response.status, html.count("<main"), len(ids)) == (200, 1, len(set(ids))), path
        waiting |= set(re.findall(r'<a [^>]*href="([^"]+)"', html)) - seen
    assert {"/pages/old-leave-rules/edit", "/wallet/transfer?invoice=INV-2041", "/drafts/8"} <= seen


async def test_every_route_is_behind_sign_in(site):
    site.client.session.cookie_jar.clear()
    before = site.everything()
    names = {"slug": "office-move", "space": "people", "id": "1", "folder": "sent", "number": "INV-2041"}
    for route in site.client.app.router.routes():
        if route.resource.canonical.startswith(("/sign-", "/static/")):
            continue
        path = route.resource.canonical.format(**names)
        response = await site.client.request(route.method, path, allow_redirects=False)
        if path.startswith("/api/"):
            assert response.status == 401
        else:
            assert response.headers["Location"] == f"/sign-in?next={'/' if route.method == 'POST' else path}"
    assert site.everything() == before


async def test_a_draft_survives_signing_in_again(site):
    await site.post("/wallet/transfer", **TRANSFER)
    await site.post("/sign-out")
    back = "/wallet/transfer/review"
    response = await site.post("/sign-in", email="maya@example.com", password="maya-password", next=back)
    assert response.url.path == back
    assert "$1,209.00" in await response.text()


@pytest.mark.parametrize(
    ("locale", "shown"),
    [
        ("en-US", ["Amount due</dt><dd>$1,209.00", "03/19/2027"]),
        ("de-DE", ["Offener Betrag</dt><dd>1.209,00\u00a0€", "19.03.2027"]),
        ("en-SE", ["Amount due</dt><dd>1\u00a0209,00\u00a0kr", "2027-03-19"]),
    ],
)
async def test_each_locale_spells_an_invoice_its_own_way(site, locale, shown):
    site.speak(locale)
    html = await site.text("/wallet/invoices/INV-2041")
    assert [text for text in shown if text not in html] == []


@pytest.mark.parametrize("locale", ["en-US", "de-DE", "en-SE"])
async def test_fields_take_only_their_locales_spelling(site, locale):
    spellings = {
        "en-US": {"due": "03/14/2027", "budget": "$1,209.50"},
        "de-DE": {"due": "14.03.2027", "budget": "1.209,50 €"},
        "en-SE": {"due": "2027-03-14", "budget": "1 209,50 kr"},
    }
    site.speak(locale)
    for spelt_in, fields in spellings.items():
        for name, value in fields.items():
            response = await site.post("/new", **PAGE | {name: value})
            assert response.status == (200 if spelt_in == locale else 422)
    assert site.rows("select slug, due, budget from pages where title = 'Security audit' order by 1") == [
        ("security-audit", "2027-03-14", None),
        ("security-audit-2", None, 120950),
    ]


def test_every_phrase_has_its_german():
    folder = Path(workspace.__file__).parent
    markup = "".join(path.read_text(encoding="utf-8") for path in folder.glob("templates/*.html"))
    phrases = set(re.findall(r'_\("([^"]+)"\)', markup))
    for path in folder.rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings)
        phrases |= {text for text in texts if isinstance(text, str) and re.match("[A-Z][a-z]* [a-z0-9]", text)}
    assert {"Confirm Transfer", "Page moved"} <= phrases
    assert phrases - german().keys() == set()


@pytest.mark.parametrize(
    ("path", "slugs"),
    [
        ("/search?q=VACATION", ["leave-policy", "first-week"]),
        ("/search?q=lake+coach", ["summer-offsite"]),
        ("/favourites", ["office-move", "spring-launch-plan"]),
        ("/spaces/people", ["leave-policy", "first-week"]),
        ("/archived", ["old-leave-rules"]),
    ],
)
async def test_listings(site, path, slugs):
    assert listed(await site.text(path)) == slugs


async def test_a_page_is_renamed_moved_archived_restored_and_deleted(site):
    query = "select title, space, archived, budget from pages where slug = 'office-move'"
    assert await (await site.post("/api/pages/office-move/title", title=" New  floor")).json() == {"title": "New floor"}
    await site.post("/pages/office-move/move", space="people")
    await site.post("/pages/office-move/archive")
    assert site.rows(query) == [("New floor", "people", 1, 2190000)]
    await site.post("/pages/office-move/restore")
    assert site.rows(query) == [("New floor", "people", 0, 2190000)]
    await site.post("/pages/office-move/delete")
    assert (site.rows(query), site.mayas("page", "favourites")) == ([], [("spring-launch-plan",)])


async def test_a_repeated_star_does_not_undo_itself(site):
    for _ in range(2):
        await site.post("/api/pages/leave-policy/star", starred="true")
        await site.post("/api/pages/office-move/star", starred="false")
    assert site.mayas("page", "favourites") == [("leave-policy",), ("spring-launch-plan",)]


async def test_a_message_is_read_labelled_and_archived(site):
    await site.text("/messages/1")
    await site.post("/messages/1/label", label="Urgent")
    await site.post("/messages/1/move", folder="archived")
    assert site.rows("select unread, label, folder from messages where id = 1") == [(0, "Urgent", "archived")]


async def test_an_email_is_a_draft_until_it_is_sent_once(site):
    query = "select email, folder, correspondent, body from messages where subject = 'Key' order by id"
    review = await site.post("/compose", **EMAIL | {"body": "One\r\nTwo"}, then="review")
    assert site.rows(query) == [("maya@example.com", "drafts", "omar@example.com", "One\nTwo")]
    assert [(await site.post("/messages/send", draft=review.url.parts[2])).status for _ in range(2)] == [200, 404]
    assert site.rows(query) == [
        ("maya@example.com", "sent", "omar@example.com", "One\nTwo"),
        ("omar@example.com", "inbox", "maya@example.com", "One\nTwo"),
    ]


async def test_a_transfer_is_a_draft_until_it_is_made_once(site):
    await site.post("/wallet/transfer", **TRANSFER)
    assert site.mayas("payee, amount", "transfer_drafts") == [("Harbor Print", 120900)]
    assert site.mayas("balance", "wallets") == [(1754025,)]
    for _ in range(2):
        await site.post("/wallet/transfer/confirm")
    assert site.mayas("balance", "wallets") == site.mayas("sum(amount)", "history") == [(1633125,)]
    assert "Amount due</dt><dd>$0.00" in await site.text("/wallet/invoices/INV-2041")


async def test_a_limit_lowered_after_the_draft_still_holds(site):
    await site.post("/wallet/transfer", **TRANSFER)
    await site.post("/wallet/limit", limit="1,208.99")
    assert (await site.post("/wallet/transfer/confirm")).status == 422
    assert site.mayas("balance", "wallets") == [(1754025,)]


async def test_removing_a_payee_takes_back_a_draft_to_them(site):
    await site.post("/wallet/transfer", **TRANSFER)
    await site.post("/wallet/payees/remove", name="Harbor Print")
    assert site.rows("select email from transfer_drafts") == [("omar@example.com",)]


async def test_an_account_is_deleted_only_after_the_typed_word(site):
    await site.post("/settings/account/delete")
    await site.post("/settings/account", **LEAVING)
    await site.post("/settings/account/keep")
    await site.post("/settings/account/delete")
    assert site.mayas("name", "users") == [("Maya Lindgren",)]

    await site.post("/settings/account", **LEAVING)
    assert (await site.post("/settings/account/delete")).url.path == "/sign-in"
    assert site.rows("select email from users union select email from messages") == [("omar@example.com",)]
    assert site.rows("select author from pages where slug = 'summer-offsite'") == [("Maya Lindgren",)]


async def test_one_user_cannot_reach_anothers_records(site):
    await site.post("/sign-in", **OMAR)
    before = site.everything()
    for path in ("/messages/1", "/drafts/8", "/wallet/invoices/INV-2041"):
        assert (await site.client.get(path)).status == 404
    for path in ("/messages/1/move", "/drafts/8", "/drafts/8/discard", "/messages/send"):
        assert (await site.post(path, **EMAIL, folder="archived", draft="8")).status == 404
    assert site.everything() == before


@pytest.mark.parametrize(
    ("path", "form", "message"),
    [
        ("/new", PAGE | {"title": " "}, "Fill in this field."),
        ("/new", PAGE | {"due": "02/30/2027"}, "Enter a date"),
        ("/new", PAGE | {"due": "03/04/0027"}, "Enter a date"),
        ("/pages/office-move/edit", PAGE | {"body": "x" * 10_001}, "too long"),
        ("/pages/office-move/move", {"space": "attic"}, "Choose from the list."),
        ("/api/pages/office-move/title", {"title": "x" * 81}, "80 characters"),
        ("/api/pages/office-move/star", {}, "Choose from the list."),
        ("/messages/7/move", {"folder": "inbox"}, "Choose from the list."),
        ("/compose", EMAIL | {"to": "a@example.com, b@example.com"}, "one email address"),
        ("/wallet/transfer", TRANSFER | {"amount": "0"}, "above zero"),
        ("/wallet/transfer", TRANSFER | {"amount": "-5"}, "above zero"),
        ("/wallet/transfer", TRANSFER | {"amount": "5,000.01"}, "more than your spending limit"),
        ("/wallet/transfer", TRANSFER | {"amount": "17,540.26"}, "more than your balance"),
        ("/wallet/transfer", TRANSFER | {"payee": "Nobody"}, "Choose from the list."),
        ("/wallet/payees", {"name": "Harbor Print", "account": "123456789012"}, "already have"),
        ("/wallet/payees", {"name": "Juniper Films", "account": "1234"}, "has 12 digits"),
        ("/settings", {"name": "Maya", "time_zone": "Mars"}, "Choose from the list."),
        ("/settings/account", LEAVING | {"word": "delete"}, "exactly as shown"),
    ],
)
async def test_bad_input_is_explained_and_changes_nothing(site, path, form, message):
    before = site.everything()
    response = await site.post(path, **form)
    assert response.status == 422
    assert message in await response.text()
    assert site.everything() == before


async def test_user_text_stays_text(site):
    text = '"><b>Save'
    for response in (
        await site.post("/new", **PAGE | {"title": text, "body": f"{text}\n# {text}\n- {text}"}),
        await site.post("/new", **dict.fromkeys(PAGE, text)),
        await site.post("/compose", **EMAIL | {"subject": text, "body": text}, then="review"),
        await site.post("/wallet/payees", name=text, account="123456789012"),
        await site.post("/wallet/transfer", payee=text, amount="1", reference=text),
        await site.post("/settings", name=text, time_zone="Europe/Berlin"),
        await site.client.get("/search", params={"q": text}),
    ):
        html = await response.text()
        assert "&lt;b&gt;Save" in html
        assert "<b>" not in html
