"""The traveller's own details."""

import datetime
import re

from aiohttp import web

from skidpad.sites.rail.call import Call
from skidpad.sites.rail.fields import RefusalError
from skidpad.sites.rail.timetable import FIRST_DAY

_EARLIEST_BIRTH = datetime.date(1900, 1, 1)


async def show_profile(request: web.Request) -> web.Response:
    call = Call(request)
    user = call.user()
    return web.json_response(
        {
            **{column: user[column] for column in ("email", "name", "home", "railcard")},
            "born": call.date(user["born"]),
            "budget": call.locale.amount(user["budget"]),
        }
    )


async def save_profile(request: web.Request) -> web.Response:
    call = Call(request)
    body = await call.body()
    railcard = body.text("railcard").upper()
    if not re.fullmatch("(RC-[0-9]{6})?", railcard):
        raise RefusalError("A railcard number looks like RC-123456.", field="railcard")
    call.write(
        "update users set name = :name, born = :born, home = :home, railcard = :railcard, budget = :budget"
        " where email = :email",
        name=body.name("name"),
        born=body.date("born", _EARLIEST_BIRTH, FIRST_DAY).isoformat(),
        home=body.station("home"),
        railcard=railcard,
        budget=body.money("budget"),
    )
    return await show_profile(request)


ROUTES = (web.get("/api/profile", show_profile), web.put("/api/profile", save_profile))
