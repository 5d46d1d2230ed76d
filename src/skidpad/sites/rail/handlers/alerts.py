"""Price alerts. There is one for each route and day, so that sending the form twice makes no twin."""

from aiohttp import web

from skidpad.sites.rail.call import Call


async def list_alerts(request: web.Request) -> web.Response:
    call = Call(request)
    alerts = [
        {
            "id": alert["id"],
            "from": alert["origin"],
            "to": alert["destination"],
            "date": call.date(alert["day"]),
            "limit": call.locale.money(alert["price_limit"]),
        }
        for alert in call.rows("select * from alerts where email = :email order by day, id")
    ]
    return web.json_response({"alerts": alerts, "home": call.user()["home"]})


async def set_alert(request: web.Request) -> web.Response:
    call = Call(request)
    body = await call.body()
    origin, destination, day = body.route()
    call.write(
        "replace into alerts values (null, :email, :origin, :destination, :day, :price_limit)",
        origin=origin,
        destination=destination,
        day=day.isoformat(),
        price_limit=body.money("limit"),
    )
    return await list_alerts(request)


async def remove_alert(request: web.Request) -> web.Response:
    Call(request).write("delete from alerts where email = :email and id = :id", id=int(request.match_info["id"]))
    return await list_alerts(request)


ROUTES = (
    web.get("/api/alerts", list_alerts),
    web.post("/api/alerts", set_alert),
    web.delete("/api/alerts/{id:[0-9]{1,9}}", remove_alert),
)
