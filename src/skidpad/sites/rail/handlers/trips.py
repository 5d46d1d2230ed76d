"""Booked trips: seats, bikes and cancellation."""

import json
import sqlite3

from aiohttp import web

from skidpad.sites.rail.call import Call, journey_of
from skidpad.sites.rail.fields import RefusalError
from skidpad.sites.rail.seats import SEATS, taken_seats
from skidpad.sites.rail.wording import describe

FEE_PERCENT = {"card": 10, "voucher": 0}
"""What cancelling costs, by where the refund goes."""


async def list_trips(request: web.Request) -> web.Response:
    call = Call(request)
    trips = call.rows("select * from trips where email = :email order by day, service")
    return web.json_response({"trips": [_describe(call, trip) for trip in trips]})


async def show_trip(request: web.Request) -> web.Response:
    call = Call(request)
    trip = _trip(call, request.match_info["reference"])
    taken = _held_by_others(call, trip)
    seats = [{"name": seat, "taken": seat in taken} for seat in SEATS]
    return web.json_response(_describe(call, trip) | {"seats": seats})


async def change_trip(request: web.Request) -> web.Response:
    call = Call(request)
    body = await call.body()
    trip = _live_trip(call, request.match_info["reference"])
    seat = body.choice("seat", SEATS)
    if seat in _held_by_others(call, trip):
        raise RefusalError("That seat is taken.", status=409)
    call.write(
        "update trips set seat = :seat, bike = :bike where reference = :reference",
        seat=seat,
        bike=body.flag("bike"),
        reference=trip["reference"],
    )
    return await show_trip(request)


async def start_refund(request: web.Request) -> web.Response:
    call = Call(request)
    body = await call.body()
    call.write(
        "replace into refund_drafts values (:email, :reference, :method)",
        reference=_live_trip(call, request.match_info["reference"])["reference"],
        method=body.choice("method", FEE_PERCENT),
    )
    return web.json_response({})


async def show_refund(request: web.Request) -> web.Response:
    call = Call(request)
    trip = _live_trip(call, request.match_info["reference"])
    method, fee = _terms(call, trip)
    amounts = {"fee": call.locale.money(-fee), "refund": call.locale.money(trip["paid"] - fee)}
    return web.json_response(_describe(call, trip) | {"method": method, **amounts})


async def cancel(request: web.Request) -> web.Response:
    call = Call(request)
    trip = _live_trip(call, request.match_info["reference"])
    call.write(
        "update trips set refunded = paid - :fee where reference = :reference",
        "delete from refund_drafts where email = :email",
        fee=_terms(call, trip)[1],
        reference=trip["reference"],
    )
    return web.json_response({"reference": trip["reference"]})


def _trip(call: Call, reference: str) -> sqlite3.Row:
    if found := call.rows("select * from trips where email = :email and reference = :reference", reference=reference):
        return found[0]
    raise RefusalError("You have no such trip.", status=404)


def _live_trip(call: Call, reference: str) -> sqlite3.Row:
    trip = _trip(call, reference)
    if trip["refunded"] is not None:
        raise RefusalError("This trip has been cancelled.", status=409)
    return trip


def _held_by_others(call: Call, trip: sqlite3.Row) -> frozenset[str]:
    return taken_seats(call.db, journey_of(trip)) - {trip["seat"]}


def _terms(call: Call, trip: sqlite3.Row) -> tuple[str, int]:
    """The chosen method of refund, and its fee."""
    sql = "select method from refund_drafts where email = :email and reference = :reference"
    if found := call.rows(sql, reference=trip["reference"]):
        return found[0]["method"], trip["paid"] * FEE_PERCENT[found[0]["method"]] // 100
    raise RefusalError("Choose how to be refunded first.", status=409)


def _describe(call: Call, trip: sqlite3.Row) -> dict[str, object]:
    return {
        **{column: trip[column] for column in ("reference", "fare", "seat")},
        "journey": describe(call.locale, journey_of(trip)),
        "names": json.loads(trip["names"]),
        "bike": bool(trip["bike"]),
        "paid": call.locale.money(trip["paid"]),
        "cancelled": trip["refunded"] is not None,
    }


ROUTES = (
    web.get("/api/trips", list_trips),
    web.get("/api/trips/{reference}", show_trip),
    web.put("/api/trips/{reference}", change_trip),
    web.get("/api/trips/{reference}/refund", show_refund),
    web.put("/api/trips/{reference}/refund", start_refund),
    web.post("/api/trips/{reference}/cancellation", cancel),
)
