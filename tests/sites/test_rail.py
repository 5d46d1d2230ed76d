"""The train booking site's API, driven over loopback sockets and checked in its database file."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest
from aiohttp.test_utils import TestClient, TestServer

from skidpad.sites.rail import app as rail_app
from skidpad.sites.rail.handlers.passes import PASSES
from skidpad.sites.rail.seats import SEATING
from skidpad.sites.rail.timetable import FARES
from skidpad.sites.rail.wording import translations

TO_PARIS = {"from": "Hamburg", "to": "Paris", "date": "05/04/2027", "passengers": "2"}  # 900 km, on a Tuesday
DRAFT = TO_PARIS | {"service": "2", "fare": "first", "seating": "aisle"}
NAMES = {"passenger-1": "Alice Hart", "passenger-2": "Nora Hart"}
PROFILE = {"name": "Alice Hart", "born": "11/23/1988", "home": "Hamburg", "railcard": "", "budget": "1,500.00"}
ALERT = {"from": "Lille", "to": "Bremen", "date": "06/01/2027", "limit": "40"}


@dataclass
class Rail:
    client: TestClient
    database: Path

    async def call(self, method, path, fields=None, locale="en-US"):
        how = {"params" if method == "GET" else "json": fields}
        response = await self.client.request(method, f"/api{path}", headers={"Accept-Language": locale}, **how)
        return response.status, await response.json()

    async def ok(self, *arguments, **options):
        status, reply = await self.call(*arguments, **options)
        assert status in (200, 201), reply
        return reply

    def rows(self, sql):
        with closing(sqlite3.connect(self.database)) as connection:
            return connection.execute(sql).fetchall()

    def everything(self):
        with closing(sqlite3.connect(self.database)) as connection:
            return list(connection.iterdump())


@pytest.fixture
async def rail(tmp_path):
    database = tmp_path / "rail.db"
    async with TestClient(TestServer(rail_app.create_app(database))) as client:
        client.session.cookie_jar.update_cookies({"sid": "alice-session"}, client.make_url("/"))
        yield Rail(client, database)


@pytest.mark.parametrize(
    ("locale", "date", "departure", "arrival", "duration", "fare"),
    [
        ("en-US", "05/04/2027", "9:34 PM", "6:07 AM", "8 h 33 min", "$162.90"),
        ("de-DE", "04.05.2027", "21:34", "06:07", "8 Std. 33 Min.", "162,90\u00a0€"),
        ("en-SE", "2027-05-04", "21:34", "06:07", "8 h 33 min", "162,90\u00a0kr"),
    ],
)
async def test_the_night_train_in_each_locale(rail, locale, date, departure, arrival, duration, fare):
    night = (await rail.ok("GET", "/journeys", TO_PARIS | {"date": date}, locale))["journeys"][-1]
    assert (night["departure"], night["arrival"], night["daysLater"]) == (departure, arrival, 1)
    assert (night["duration"], night["fares"]["sleeper"]) == (duration, fare)


@pytest.mark.parametrize(
    ("extra", "services"),
    [
        ({"sort": "price"}, [4, 2, 6, 5, 1, 3]),
        ({"sort": "duration"}, [3, 1, 5, 2, 6, 4]),
        ({"direct": "1"}, [1, 3, 5, 6]),
    ],
)
async def test_sorting_and_filtering(rail, extra, services):
    found = await rail.ok("GET", "/journeys", TO_PARIS | extra)
    assert [journey["service"] for journey in found["journeys"]] == services


async def test_fridays_and_sundays_cost_more(rail):
    week = [await rail.ok("GET", "/offer", DRAFT | {"date": f"05/0{day}/2027"}) for day in (6, 7, 8, 9)]
    assert [offer["fares"]["standard"] for offer in week] == ["$81.90", "$91.90", "$81.90", "$91.90"]


async def test_a_date_in_another_format_is_refused_in_the_users_language(rail):
    assert await rail.call("GET", "/journeys", TO_PARIS, "de-DE") == (
        422,
        {"message": "Geben Sie das Datum im Format TT.MM.JJJJ ein.", "field": "date"},
    )


async def test_an_order_turns_the_draft_into_one_trip(rail):
    await rail.ok("PUT", "/profile", PROFILE | {"railcard": "rc-123456"})
    await rail.ok("PUT", "/booking", DRAFT)
    assert (await rail.call("POST", "/booking/order"))[0] == 409
    await rail.ok("PUT", "/booking/passengers", NAMES)
    assert (await rail.ok("GET", "/booking"))["total"] == "$237.83"  # 2 x 135.90, less 33.97
    reference = (await rail.ok("POST", "/booking/order"))["reference"]
    assert (await rail.call("POST", "/booking/order"))[0] == 404
    assert rail.rows("select reference, day, seat, paid from trips where fare = 'first' and origin = 'Hamburg'") == [
        (reference, "2027-05-04", "1C", 23783)
    ]


async def test_a_pass_is_bought_once(rail):
    await rail.ok("PUT", "/new-pass", {"product": "TernNight", "starts": "03.04.2027"}, "de-DE")
    assert [(await rail.call("POST", "/new-pass/order"))[0] for _ in range(2)] == [201, 404]
    assert rail.rows("select * from passes") == [("alice@example.com", "TernNight", "2027-04-03")]


@pytest.mark.parametrize(("method", "refunded"), [("card", 125964), ("voucher", 139960)])
async def test_cancelling_refunds_once(rail, method, refunded):
    await rail.ok("PUT", "/trips/W9TB5L/refund", {"method": method})
    assert (await rail.call("POST", "/trips/K7QM2D/cancellation"))[0] == 409
    assert [(await rail.call("POST", "/trips/W9TB5L/cancellation"))[0] for _ in range(2)] == [200, 409]
    assert rail.rows("select reference, refunded from trips where refunded") == [("W9TB5L", refunded)]


async def test_an_alert_replaces_its_twin(rail):
    await rail.ok("POST", "/alerts", ALERT)
    await rail.ok("POST", "/alerts", ALERT | {"limit": "$1,209.50"})
    assert rail.rows("select price_limit from alerts where origin = 'Lille'") == [(120950,)]


@pytest.mark.parametrize(
    ("method", "path", "fields", "status"),
    [
        ("PUT", "/booking", DRAFT | {"fare": "sleeper"}, 422),
        ("PUT", "/booking", DRAFT | {"service": "6", "fare": "sleeper", "to": "Bremen"}, 422),
        ("PUT", "/booking", DRAFT | {"to": "Hamburg"}, 422),
        ("PUT", "/booking", DRAFT | {"date": "07/01/2027"}, 422),
        ("PUT", "/booking", DRAFT | {"passengers": "7"}, 422),
        ("PUT", "/booking", DRAFT | {"from": ["Hamburg"]}, 422),
        ("PUT", "/booking", ["Hamburg"], 400),
        ("PUT", "/booking/passengers", NAMES, 404),
        ("PUT", "/profile", PROFILE | {"name": " "}, 422),
        ("PUT", "/profile", PROFILE | {"railcard": "123"}, 422),
        ("PUT", "/profile", PROFILE | {"born": "23/11/1988"}, 422),
        ("POST", "/alerts", ALERT | {"limit": "1.209,00"}, 422),
        ("PUT", "/trips/R4XN8P", {"seat": "7A"}, 409),  # Bob sits there
        ("PUT", "/trips/B8ZD4F", {"seat": "5A"}, 404),  # Bob's trip
        ("DELETE", "/alerts/3", None, 200),  # Bob's alert
        ("POST", "/sign-in", {"email": "bob@example.com", "password": "wrong"}, 422),
    ],
)
async def test_a_wrong_call_changes_nothing(rail, method, path, fields, status):
    before = rail.everything()
    assert (await rail.call(method, path, fields))[0] == status
    assert rail.everything() == before


async def test_every_call_but_signing_in_needs_the_session(rail):
    rail.client.session.cookie_jar.clear()
    routes = [(route.method, route.resource.canonical) for route in rail.client.app.router.routes()]
    calls = [(method, path[4:]) for method, path in routes if path.startswith("/api/") and method != "HEAD"]
    statuses = {path: (await rail.call(method, re.sub(r"\{\w+\}", "1", path), {}))[0] for method, path in calls}
    assert statuses.pop("/sign-in") == 422
    assert set(statuses.values()) == {401}


@pytest.mark.parametrize(("asked", "given"), [("/trips?x=1", "/trips?x=1"), ("//elsewhere.test", "/")])
async def test_signing_in_leads_back_to_a_page_of_this_site(rail, asked, given):
    bob = {"email": "Bob@example.com", "password": "bob-password", "next": asked}
    assert await rail.ok("POST", "/sign-in", bob) == {"next": given}
    assert [trip["reference"] for trip in (await rail.ok("GET", "/trips"))["trips"]] == ["B8ZD4F"]


async def test_any_page_is_the_shell_even_without_a_session(rail):
    rail.client.session.cookie_jar.clear()
    response = await rail.client.get("/trips/R4XN8P/cancel", headers={"Accept-Language": "de"})
    assert response.status == 200
    assert '<html lang="de-DE">' in await response.text()
    assert (await rail.call("GET", "/nothing"))[0] == 404


def test_every_text_has_its_german_and_no_more():
    folder = Path(rail_app.__file__).parent
    source = "".join(path.read_text("utf-8") for path in folder.rglob("*") if path.suffix in (".py", ".js", ".html"))
    used = set(re.findall(r'\b(?:t\(|RefusalError\(|say\(locale, )\s*"([^"]+)"', source))
    used |= {*FARES.values(), *SEATING.values(), *(each.blurb for each in PASSES.values())}
    assert used == set(translations("de"))
    for english, german in translations("de").items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", german))
