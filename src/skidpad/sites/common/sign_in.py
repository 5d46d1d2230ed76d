"""Signing in and out."""

from aiohttp import web

from skidpad.sites.common.forms import local_path, read_form
from skidpad.sites.common.sessions import COOKIE
from skidpad.sites.common.visits import BaseVisit


def sign_in_routes(start_visit: type[BaseVisit]) -> tuple[web.RouteDef, ...]:
    """The routes behind a site's `sign_in.html`, which is given `email` and `next`."""

    async def show(request: web.Request) -> web.Response:
        return start_visit(request).page("sign_in.html", email="", next=local_path(request.query.get("next", "")))

    async def sign_in(request: web.Request) -> web.Response:
        visit = start_visit(request)
        form = await read_form(request)
        email = form.get("email", "")
        destination = local_path(form.get("next") or request.query.get("next", ""))
        sid = visit.sessions.start(email, form.get("password", ""))
        if sid is None:
            error = "That email and password do not match an account."
            return visit.page("sign_in.html", status=422, error=error, email=email, next=destination)
        visit.sessions.end(visit.sid)
        response = visit.redirect(destination)
        response.set_cookie(COOKIE, sid, httponly=True, samesite="Lax")
        return response

    async def sign_out(request: web.Request) -> web.Response:
        visit = start_visit(request)
        visit.sessions.end(visit.sid)
        response = visit.redirect("/")
        response.del_cookie(COOKIE)
        return response

    return web.get("/sign-in", show), web.post("/sign-in", sign_in), web.post("/sign-out", sign_out)
