"""Pages: listing, reading, editing, and the actions of a page's toolbar."""

import datetime
from collections.abc import Callable

from aiohttp import web

from skidpad.sites.workspace.form import Form
from skidpad.sites.workspace.records.library import SPACES, Content, Page
from skidpad.sites.workspace.visit import Visit, found


async def show_all(request: web.Request) -> web.Response:
    return _listing(Visit(request), "All pages", lambda page: not page.archived)


async def show_archived(request: web.Request) -> web.Response:
    return _listing(Visit(request), "All pages", lambda page: page.archived)


async def show_favourites(request: web.Request) -> web.Response:
    return _listing(Visit(request), "Your favourites", lambda page: page.starred)


async def search(request: web.Request) -> web.Response:
    query = request.query.get("q", "")
    return _listing(Visit(request), "Results", lambda page: not page.archived and page.matches(query))


async def show_space(request: web.Request) -> web.Response:
    space = request.match_info["space"]
    name = found(SPACES.get(space))
    return _listing(Visit(request), name, lambda page: not page.archived and page.content.space == space, space)


async def show_page(request: web.Request) -> web.Response:
    visit = Visit(request)
    page = _page(visit, request)
    return visit.form_page("page.html", visit.form(title=page.content.title, space=page.content.space), page=page)


async def show_new(request: web.Request) -> web.Response:
    visit = Visit(request)
    visit.signed_in()
    return visit.form_page("editor.html", visit.form(space=request.query.get("space", "")), page=None)


async def create(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    content = _content(form)
    if form.errors:
        return visit.form_page("editor.html", form, page=None)
    return visit.redirect(f"/pages/{visit.library().create(content)}", "Page created")


async def show_editor(request: web.Request) -> web.Response:
    visit = Visit(request)
    page = _page(visit, request)
    title, space, body, due, budget = page.content
    form = visit.form(
        title=title,
        space=space,
        body=body,
        due=visit.locale.date(datetime.date.fromisoformat(due)) if due else "",
        budget=visit.locale.amount(budget) if budget else "",
    )
    return visit.form_page("editor.html", form, page=page)


async def edit(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    page, content = _page(visit, request), _content(form)
    if form.errors:
        return visit.form_page("editor.html", form, page=page)
    visit.library().update(page, content)
    return visit.redirect(f"/pages/{page.slug}", "Changes saved")


async def move(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    page, space = _page(visit, request), form.choice("space", SPACES)
    form.insist()
    visit.library().update(page, page.content._replace(space=space))
    return visit.redirect(f"/pages/{page.slug}", "Page moved")


async def archive(request: web.Request) -> web.Response:
    visit = Visit(request)
    page = _page(visit, request)
    visit.library().set_archived(page, True)
    return visit.redirect(f"/spaces/{page.content.space}", "Page archived")


async def restore(request: web.Request) -> web.Response:
    visit = Visit(request)
    page = _page(visit, request)
    visit.library().set_archived(page, False)
    return visit.redirect(f"/pages/{page.slug}", "Page restored")


async def delete(request: web.Request) -> web.Response:
    visit = Visit(request)
    page = _page(visit, request)
    visit.library().delete(page)
    return visit.redirect(f"/spaces/{page.content.space}", "Page deleted")


async def rename(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    page, title = _page(visit, request), form.line("title")
    form.insist()
    visit.library().update(page, page.content._replace(title=title))
    return web.json_response({"title": title})


async def star(request: web.Request) -> web.Response:
    """Takes the state that is wanted, so that a call which is repeated does not undo itself."""
    visit = Visit(request)
    form = await visit.posted()
    page, starred = _page(visit, request), form.choice("starred", ("true", "false")) == "true"
    form.insist()
    visit.library().set_starred(page, starred)
    return web.json_response({"starred": starred})


def _page(visit: Visit, request: web.Request) -> Page:
    return found(visit.library().pages().get(request.match_info["slug"]))


def _listing(visit: Visit, heading: str, wanted: Callable[[Page], bool], space: str | None = None) -> web.Response:
    pages = [page for page in visit.library().pages().values() if wanted(page)]
    return visit.page("pages.html", heading=heading, pages=pages, space=space)


def _content(form: Form) -> Content:
    return Content(
        title=form.line("title"),
        space=form.choice("space", SPACES),
        body=form.text("body"),
        due=form.day("due") if form.typed("due") else None,
        budget=form.money("budget") if form.typed("budget") else None,
    )


ROUTES = (
    web.get("/", show_all),
    web.get("/archived", show_archived),
    web.get("/favourites", show_favourites),
    web.get("/search", search),
    web.get("/spaces/{space}", show_space),
    web.get("/new", show_new),
    web.post("/new", create),
    web.get("/pages/{slug}", show_page),
    web.get("/pages/{slug}/edit", show_editor),
    web.post("/pages/{slug}/edit", edit),
    web.post("/pages/{slug}/move", move),
    web.post("/pages/{slug}/archive", archive),
    web.post("/pages/{slug}/restore", restore),
    web.post("/pages/{slug}/delete", delete),
    web.post("/api/pages/{slug}/title", rename),
    web.post("/api/pages/{slug}/star", star),
)
