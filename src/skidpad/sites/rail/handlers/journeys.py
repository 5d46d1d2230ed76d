"""Searching the timetable and quoting prices. Nothing here writes, so looking around changes no state."""

from collections.abc import Callable

from aiohttp import web

from skidpad.sites.rail.call import Call
from skidpad.sites.rail.fields import RefusalError
from skidpad.sites.rail.timetable import NIGHT_SERVICE, SERVICES, Journey
from skidpad.sites.rail.wording import describe

LARGEST_PARTY = 6
LARGEST_GROUP = 40
GROUP_DISCOUNT_PERCENT = 20

_ORDERS: dict[str, Callable[[Journey], int]] = {
    "departure": lambda journey: journey.service,
    "duration": lambda journey: journey.minutes,
    "price": lambda journey: journey.fares["standard"],
}


async def search(request: web.Request) -> web.Response:
    call = Call(request)
    route = call.query.route()
    call.query.count("passengers", 1, LARGEST_PARTY)
    order = call.query.choice("sort", _ORDERS) if call.query.text("sort") else "departure"
    journeys = sorted((Journey(*route, service) for service in SERVICES), key=_ORDERS[order])
    found = [
        describe(call.locale, journey)
        | {"fares": {fare: call.locale.money(cents) for fare, cents in journey.fares.items()}}
        for journey in journeys
        if not (call.query.flag("direct") and journey.changes)
    ]
    return web.json_response({"date": call.locale.date(route[2]), "journeys": found})


async def show_offer(request: web.Request) -> web.Response:
    call = Call(request)
    journey, passengers = call.query.journey(), call.query.count("passengers", 1, LARGEST_PARTY)
    fares = {fare: call.locale.money(cents) for fare, cents in journey.fares.items()}
    return web.json_response({"journey": describe(call.locale, journey), "passengers": passengers, "fares": fares})


async def quote_group(request: web.Request) -> web.Response:
    call = Call(request)
    journey = Journey(*call.query.route(), NIGHT_SERVICE)
    size = call.query.count("size", LARGEST_PARTY + 1, LARGEST_GROUP)
    if "sleeper" not in journey.fares:
        raise RefusalError("No sleeper runs between these stations.", field="to")
    each = journey.fares["sleeper"]
    discount = each * size * GROUP_DISCOUNT_PERCENT // 100
    amounts = {"each": each, "discount": -discount, "total": each * size - discount}
    prices = {name: call.locale.money(cents) for name, cents in amounts.items()}
    return web.json_response({"journey": describe(call.locale, journey), "size": size, **prices})


ROUTES = (web.get("/api/journeys", search), web.get("/api/offer", show_offer), web.get("/api/group-quote", quote_group))
