"""Assemble one shop around one SQLite file."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import closing, suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from skidpad.sites.shop.database import create_database
from skidpad.sites.shop.handlers import account, assets, browse, cart, checkout, sign_in, wishlist
from skidpad.sites.shop.jobs import Jobs
from skidpad.sites.shop.visit import DATABASE, JOBS, Visit


def create_app(database: Path) -> web.Application:
    """A freshly seeded shop whose whole state is in `database`, a file that must be absent or empty.

    Others may read the file while the app runs. The state has settled when the `jobs` table is empty.
    """
    app = web.Application(middlewares=[_explain_errors])
    app[DATABASE] = create_database(database)
    app[JOBS] = Jobs(app[DATABASE])
    app.cleanup_ctx.append(_lifetime)
    app.on_response_prepare.append(_forbid_caching)
    for area in (browse, cart, wishlist, checkout, account, sign_in, assets):
        app.add_routes(area.ROUTES)
    return app


async def _lifetime(app: web.Application) -> AsyncIterator[None]:
    with closing(app[DATABASE]):
        worker = asyncio.create_task(app[JOBS].work())
        yield
        worker.cancel()
        with suppress(asyncio.CancelledError):
            await worker


@web.middleware
async def _explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPClientError as error:
        if request.path.startswith("/api/"):
            response = web.json_response({"error": error.reason}, status=error.status)
        else:
            response = Visit(request).page("error.html", status=error.status, reason=error.reason)
        if "Allow" in error.headers:
            response.headers["Allow"] = error.headers["Allow"]
        return response


async def _forbid_caching(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.setdefault("Cache-Control", "no-store")
