"""A booking, from its draft to the order that makes it a trip."""

import json
import sqlite3

from aiohttp import web

from skidpad.sites.rail.call import Call, journey_of
from skidpad.sites.rail.fields import RefusalError
from skidpad.sites.rail.handlers.journeys import LARGEST_PARTY
from skidpad.sites.rail.seats import SEATING, free_seat
from skidpad.sites.rail.wording import describe

RAILCARD_PERCENT = 25
"""Off the holder's own fare, and not their companions'."""


async def start_draft(request: web.Request) -> web.Response:
    call = Call(request)
    body = await call.body()
    journey = body.journey()
    call.write(
        "replace into booking_drafts values"
        " (:email, :origin, :destination, :day, :service, :fare, :passengers, :seating, :bike, null)",
        origin=journey.origin,
        destination=journey.destination,
        day=journey.day.isoformat(),
        service=journey.service,
        fare=body.choice("fare", journey.fares),
        passengers=body.count("passengers", 1, LARGEST_PARTY),
        seating=body.choice("seating", SEATING),
        bike=body.flag("bike"),
    )
    return web.json_response({})


async def show_draft(request: web.Request) -> web.Response:
    call = Call(request)
    draft = _draft(call)
    each, discount, total = _prices(call, draft)
    return web.json_response(
        {
            "journey": describe(call.locale, journey_of(draft)),
            **{column: draft[column] for column in ("fare", "passengers", "seating")},
            "bike": bool(draft["bike"]),
            "names": json.loads(draft["names"] or "null"),
            "booker": call.user()["name"],
            "each": call.locale.money(each),
            "discount": call.locale.money(-discount) if discount else None,
            "total": call.locale.money(total),
        }
    )


async def name_passengers(request: web.Request) -> web.Response:
    call = Call(request)
    body = await call.body()
    names = [body.name(f"passenger-{number + 1}") for number in range(_draft(call)["passengers"])]
    call.write("update booking_drafts set names = :names where email = :email", names=json.dumps(names))
    return web.json_response({})


async def place_order(request: web.Request) -> web.Response:
    call = Call(request)
    draft = _draft(call)
    if draft["names"] is None:
        raise RefusalError("Name the passengers first.", status=409)
    seat = free_seat(call.db, journey_of(draft), draft["seating"])
    if seat is None:
        raise RefusalError("This train is full.", status=409)
    reference = f"T{call.rows('select count(*) from trips')[0][0] + 1:05}"
    call.write(
        "insert into trips select :reference, email, origin, destination, day, service, fare, names, :seat, bike,"
        " :paid, null from booking_drafts where email = :email",
        "delete from booking_drafts where email = :email",
        reference=reference,
        seat=seat,
        paid=_prices(call, draft)[2],
    )
    return web.json_response({"reference": reference}, status=201)


def _draft(call: Call) -> sqlite3.Row:
    if found := call.rows("select * from booking_drafts where email = :email"):
        return found[0]
    raise RefusalError("You have no booking in progress.", status=404)


def _prices(call: Call, draft: sqlite3.Row) -> tuple[int, int, int]:
    """One fare, the railcard's discount, and the total."""
    each = journey_of(draft).fares[draft["fare"]]
    discount = each * RAILCARD_PERCENT // 100 if call.user()["railcard"] else 0
    return each, discount, each * draft["passengers"] - discount


ROUTES = (
    web.get("/api/booking", show_draft),
    web.put("/api/booking", start_draft),
    web.put("/api/booking/passengers", name_passengers),
    web.post("/api/booking/order", place_order),
)
