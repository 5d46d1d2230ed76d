"""The profile, and deleting the account."""

from aiohttp import web

from skidpad.sites.common.sessions import COOKIE
from skidpad.sites.workspace.records.account import REASONS, TIME_ZONES, Profile
from skidpad.sites.workspace.rendering import translate
from skidpad.sites.workspace.visit import Visit


async def show_profile(request: web.Request) -> web.Response:
    visit = Visit(request)
    return visit.form_page("profile.html", visit.form(**visit.account().profile()._asdict()), time_zones=TIME_ZONES)


async def save_profile(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    profile = Profile(form.line("name"), form.line("job_title", required=False), form.choice("time_zone", TIME_ZONES))
    if form.errors:
        return visit.form_page("profile.html", form, time_zones=TIME_ZONES)
    visit.account().set_profile(profile)
    return visit.redirect("/settings", "Changes saved")


async def show_account(request: web.Request) -> web.Response:
    visit = Visit(request)
    return visit.form_page("account.html", visit.form(reason=visit.account().deletion_reason() or ""), reasons=REASONS)


async def begin_deletion(request: web.Request) -> web.Response:
    """The typed word is checked here, a step early, because a gateway that stubs the last call never lets it be."""
    visit = Visit(request)
    form = await visit.posted()
    reason = form.choice("reason", REASONS)
    form.check("word", form.typed("word") == translate(visit.locale, "DELETE"), "Type the word exactly as shown.")
    if form.errors:
        return visit.form_page("account.html", form, reasons=REASONS)
    visit.account().begin_deletion(reason)
    return visit.redirect("/settings/account/review")


async def show_review(request: web.Request) -> web.Response:
    visit = Visit(request)
    return visit.page("review_deletion.html", reason=_reason(visit))


async def keep_account(request: web.Request) -> web.Response:
    visit = Visit(request)
    visit.account().cancel_deletion()
    return visit.redirect("/settings")


async def delete_account(request: web.Request) -> web.Response:
    visit = Visit(request)
    _reason(visit)
    visit.account().delete()
    response = visit.redirect("/sign-in")
    response.del_cookie(COOKIE)
    return response


def _reason(visit: Visit) -> str:
    reason = visit.account().deletion_reason()
    if reason is None:
        raise web.HTTPSeeOther("/settings/account")
    return reason


ROUTES = (
    web.get("/settings", show_profile),
    web.post("/settings", save_profile),
    web.get("/settings/account", show_account),
    web.post("/settings/account", begin_deletion),
    web.get("/settings/account/review", show_review),
    web.post("/settings/account/keep", keep_account),
    web.post("/settings/account/delete", delete_account),
)
