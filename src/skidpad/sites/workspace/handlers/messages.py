"""Reading and filing messages."""

from aiohttp import web

from skidpad.sites.workspace.records.mailbox import LABELS, Message
from skidpad.sites.workspace.visit import Visit, found


async def show_folder(request: web.Request) -> web.Response:
    visit = Visit(request)
    folder = request.match_info.get("folder", "inbox")
    messages = [message for message in visit.mailbox().messages().values() if message.folder == folder]
    return visit.page("messages.html", folder=folder, messages=messages)


async def show_message(request: web.Request) -> web.Response:
    visit = Visit(request)
    message = _message(visit, request)
    if message.unread:
        visit.mailbox().update(message._replace(unread=0))
    return visit.page("message.html", message=message, labels=LABELS)


async def label(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    message, chosen = _message(visit, request), form.choice("label", ("", *LABELS))
    form.insist()
    visit.mailbox().update(message._replace(label=chosen))
    return visit.redirect(f"/messages/{message.id}", "Changes saved")


async def move(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    message = _message(visit, request)
    folder = form.choice("folder", ("inbox", "archived") if message.received else ())
    form.insist()
    visit.mailbox().update(message._replace(folder=folder))
    return visit.redirect("/messages", "Message archived" if folder == "archived" else "Message restored")


def _message(visit: Visit, request: web.Request) -> Message:
    message = found(visit.mailbox().messages().get(request.match_info["id"]))
    if message.folder == "drafts":
        raise web.HTTPSeeOther(f"/drafts/{message.id}")
    return message


ROUTES = (
    web.get("/messages", show_folder),
    web.get("/messages/{folder:drafts|sent|archived}", show_folder),
    web.get(r"/messages/{id:\d+}", show_message),
    web.post(r"/messages/{id:\d+}/label", label),
    web.post(r"/messages/{id:\d+}/move", move),
)
