"""The wishlist. Saving is an API call that is accepted at once and applied later."""

from aiohttp import web

from skidpad.sites.common.forms import read_form
from skidpad.sites.shop.handlers.browse import find_product
from skidpad.sites.shop.visit import Visit


async def show_wishlist(request: web.Request) -> web.Response:
    visit = Visit(request)
    return visit.page("wishlist.html", products=visit.customer().wishlist())


async def save_product(request: web.Request) -> web.Response:
    customer = Visit(request).customer()
    form = await read_form(request)
    customer.wish(find_product(form.get("product", "")))
    return web.json_response({"status": "accepted"}, status=202)


async def remove_product(request: web.Request) -> web.Response:
    visit = Visit(request)
    customer = visit.customer()
    form = await read_form(request)
    customer.unwish(find_product(form.get("product", "")))
    return visit.redirect("/wishlist", "Removed from your wishlist")


ROUTES = (
    web.get("/wishlist", show_wishlist),
    web.post("/wishlist", remove_product),
    web.post("/api/wishlist", save_product),
)
