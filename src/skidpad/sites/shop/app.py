"""Assemble one shop around one SQLite file."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import closing, suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from skidpad.sites.common.database import DATABASE, create_database
from skidpad.sites.common.serving import forbid_caching, static_files
from skidpad.sites.shop.database import opening_script
from skidpad.sites.shop.handlers import account, browse, cart, checkout, sign_in, wishlist
from skidpad.sites.shop.jobs import Jobs
from skidpad.sites.shop.visit import JOBS, Visit


def create_app(database: Path) -> web.Application:
    """A freshly seeded shop whose whole state is in `database`, a file that must be absent or empty.

    Others may read the file while the app runs. The state has settled when the `jobs` table is empty.
    """
    app = web.Application(middlewares=[_explain_errors])
    app[DATABASE] = create_database(database, opening_script())
    app[JOBS] = Jobs(app[DATABASE])
    app.cleanup_ctx.append(_lifetime)
    app.on_response_prepare.append(forbid_caching)
    for area in (browse, cart, wishlist, checkout, account, sign_in):
        app.add_routes(area.ROUTES)
    app.add_routes([static_files(Path(__file__).with_name("static"))])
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
