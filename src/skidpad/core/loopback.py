"""Serving something for programs on this machine alone."""

import contextlib
from collections.abc import AsyncIterator

from aiohttp import web
from aiohttp.typedefs import Handler


@web.middleware
async def _no_browsers(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A web page in the user's own browser can reach loopback too. It gives itself away by Origin, or by Host."""
    names = (request.host.rpartition(":")[0], *request.headers.get("Origin", "").split("//")[1:])
    if request.headers.get("Origin") == "null" or any(
        name not in ("127.0.0.1", "localhost", request.host) for name in names
    ):
        raise web.HTTPForbidden(text="Only programs on this machine are served.")
    return await handler(request)


@contextlib.asynccontextmanager
async def serve_on_loopback(app: web.Application) -> AsyncIterator[str]:
    """Serve on a free port, and give the `host:port`."""
    app.middlewares.append(_no_browsers)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
