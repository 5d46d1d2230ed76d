"""Season passes."""

import sqlite3
from typing import NamedTuple

from aiohttp import web

from skidpad.sites.rail.call import Call
from skidpad.sites.rail.fields import RefusalError
from skidpad.sites.rail.wording import say


class Pass(NamedTuple):
    price: int
    days: int
    fare: str
    blurb: str


PASSES = {
    "TernMonth": Pass(28900, 30, "standard", "A month of day trains, with no commitment."),
    "TernYear": Pass(234900, 365, "standard", "Every day train on the network, all year."),
    "TernPremier": Pass(389050, 365, "first", "A year in first class, with lounge access."),
    "TernNight": Pass(114900, 90, "sleeper", "A berth on any night train, for a season."),
}


async def list_passes(request: web.Request) -> web.Response:
    call = Call(request)
    held = call.rows("select product, starts from passes where email = :email order by starts")
    return web.json_response(
        {
            "offered": [_describe(call, product) for product in PASSES],
            "held": [{"product": product, "starts": call.date(starts)} for product, starts in held],
        }
    )


async def show_pass(request: web.Request) -> web.Response:
    call = Call(request)
    if request.match_info["product"] not in PASSES:
        raise RefusalError("There is no such pass.", status=404)
    return web.json_response(_describe(call, request.match_info["product"]))


async def start_draft(request: web.Request) -> web.Response:
    call = Call(request)
    body = await call.body()
    call.write(
        "replace into pass_drafts values (:email, :product, :starts)",
        product=body.choice("product", PASSES),
        starts=body.date("starts").isoformat(),
    )
    return web.json_response({})


async def show_draft(request: web.Request) -> web.Response:
    call = Call(request)
    draft = _draft(call)
    chosen = {"starts": call.date(draft["starts"]), "holder": call.user()["name"]}
    return web.json_response(_describe(call, draft["product"]) | chosen)


async def place_order(request: web.Request) -> web.Response:
    call = Call(request)
    _draft(call)
    call.write(
        "insert into passes select * from pass_drafts where email = :email",
        "delete from pass_drafts where email = :email",
    )
    return web.json_response({}, status=201)


def _draft(call: Call) -> sqlite3.Row:
    if found := call.rows("select * from pass_drafts where email = :email"):
        return found[0]
    raise RefusalError("You have not chosen a pass.", status=404)


def _describe(call: Call, product: str) -> dict[str, object]:
    price, days, fare, blurb = PASSES[product]
    return {
        "product": product,
        "price": call.locale.money(price),
        "days": days,
        "fare": fare,
        "blurb": say(call.locale, blurb),
    }


ROUTES = (
    web.get("/api/passes", list_passes),
    web.get("/api/passes/{product}", show_pass),
    web.get("/api/new-pass", show_draft),
    web.put("/api/new-pass", start_draft),
    web.post("/api/new-pass/order", place_order),
)
