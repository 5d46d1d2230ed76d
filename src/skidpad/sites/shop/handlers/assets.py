"""Static files, served from memory because every episode's fresh browser asks for all of them."""

from functools import cache
from pathlib import Path
from types import MappingProxyType

from aiohttp import web

CONTENT_TYPES = MappingProxyType({"shop.css": "text/css", "product.js": "text/javascript"})


async def show_asset(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    if name not in CONTENT_TYPES:
        raise web.HTTPNotFound
    return web.Response(
        body=_read(name),
        content_type=CONTENT_TYPES[name],
        charset="utf-8",
        headers={"Cache-Control": "public, max-age=31536000, immutable"},
    )


@cache
def _read(name: str) -> bytes:
    return (Path(__file__).parent.parent / "static" / name).read_bytes()


ROUTES = (web.get("/static/{name}", show_asset),)
