"""Signing in and out."""

from aiohttp import web

from skidpad.sites.common.database import DATABASE
from skidpad.sites.common.forms import local_path
from skidpad.sites.common.sessions import COOKIE, Sessions
from skidpad.sites.rail.call import Call, read_body, session_id
from skidpad.sites.rail.fields import RefusalError


async def sign_in(request: web.Request) -> web.Response:
    body = await read_body(request)
    sessions = Sessions(request.app[DATABASE])
    sid = sessions.start(body.text("email"), body.text("password"))
    if sid is None:
        # Not 401, which the app takes for an expired session.
        raise RefusalError("That email and password do not match an account.")
    sessions.end(session_id(request))
    response = web.json_response({"next": local_path(body.text("next"))})
    response.set_cookie(COOKIE, sid, httponly=True, samesite="Lax")
    return response


async def sign_out(request: web.Request) -> web.Response:
    Sessions(Call(request).db).end(session_id(request))
    response = web.json_response({})
    response.del_cookie(COOKIE)
    return response


ROUTES = (web.post("/api/sign-in", sign_in), web.post("/api/sign-out", sign_out))
