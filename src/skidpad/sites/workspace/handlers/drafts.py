"""Writing an email: a draft, a review, and the one call that cannot be taken back."""

from aiohttp import web

from skidpad.sites.workspace.form import LONGEST_LINE
from skidpad.sites.workspace.records.mailbox import Message
from skidpad.sites.workspace.visit import Visit, found


async def show_new(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = visit.form()
    if original := visit.mailbox().messages().get(request.query.get("reply", "")):
        subject = f"Re: {original.subject.removeprefix('Re: ')}"[:LONGEST_LINE]
        form = visit.form(to=original.correspondent, subject=subject)
    return visit.form_page("compose.html", form, draft=None)


async def show_draft(request: web.Request) -> web.Response:
    visit = Visit(request)
    draft = _draft(visit, request)
    form = visit.form(to=draft.correspondent, subject=draft.subject, body=draft.body)
    return visit.form_page("compose.html", form, draft=draft)


async def save(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    draft = _draft(visit, request) if "id" in request.match_info else None
    recipient, subject, body = form.email("to"), form.line("subject"), form.text("body")
    if form.errors:
        return visit.form_page("compose.html", form, draft=draft)
    if draft:
        visit.mailbox().update(draft._replace(correspondent=recipient, subject=subject, body=body))
    number = draft.id if draft else visit.mailbox().add_draft(recipient, subject, body)
    if form.typed("then") == "review":
        return visit.redirect(f"/drafts/{number}/review")
    return visit.redirect("/messages/drafts", "Draft saved")


async def discard(request: web.Request) -> web.Response:
    visit = Visit(request)
    visit.mailbox().discard(_draft(visit, request))
    return visit.redirect("/messages/drafts", "Draft discarded")


async def show_review(request: web.Request) -> web.Response:
    visit = Visit(request)
    return visit.page("review_email.html", draft=_draft(visit, request))


async def send(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    visit.mailbox().send(found(visit.mailbox().draft(form.typed("draft"))))
    return visit.redirect("/messages/sent", "Your email has been sent.")


def _draft(visit: Visit, request: web.Request) -> Message:
    return found(visit.mailbox().draft(request.match_info["id"]))


ROUTES = (
    web.get("/compose", show_new),
    web.post("/compose", save),
    web.get("/drafts/{id}", show_draft),
    web.post("/drafts/{id}", save),
    web.post("/drafts/{id}/discard", discard),
    web.get("/drafts/{id}/review", show_review),
    web.post("/messages/send", send),
)
