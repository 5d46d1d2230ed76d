"""The account: address book, preferences and past orders."""

from aiohttp import web

from skidpad.sites.common.forms import read_form
from skidpad.sites.shop.forms import parse_address
from skidpad.sites.shop.records import PREFERENCES, Address
from skidpad.sites.shop.visit import Visit


async def show_account(request: web.Request) -> web.Response:
    return _account_page(Visit(request), Address(), {})


async def add_address(request: web.Request) -> web.Response:
    visit = Visit(request)
    customer = visit.customer()
    address, errors = parse_address(await read_form(request))
    if errors:
        return _account_page(visit, address, errors)
    customer.add_address(address)
    return visit.redirect("/account", "Address saved")


async def remove_address(request: web.Request) -> web.Response:
    visit = Visit(request)
    customer = visit.customer()
    form = await read_form(request)
    if not customer.remove_address(form.get("address", "")):
        raise web.HTTPNotFound(reason="That address is not in your address book")
    return visit.redirect("/account", "Address removed")


async def save_preferences(request: web.Request) -> web.Response:
    visit = Visit(request)
    customer = visit.customer()
    form = await read_form(request)
    customer.set_preferences([name for name in PREFERENCES if name in form])
    return visit.redirect("/account", "Preferences saved")


async def show_order(request: web.Request) -> web.Response:
    visit = Visit(request)
    for order in visit.customer().orders():
        if str(order.number) == request.match_info["number"]:
            return visit.page("order.html", order=order)
    raise web.HTTPNotFound(reason="You have no order with that number")


def _account_page(visit: Visit, address: Address, errors: dict[str, str]) -> web.Response:
    customer = visit.customer()
    return visit.page(
        "account.html",
        status=422 if errors else 200,
        error="The address was not saved. Check the details marked below." if errors else None,
        errors=errors,
        address=address,
        saved=customer.addresses(),
        preferences=customer.preferences(),
        orders=customer.orders(),
    )


ROUTES = (
    web.get("/account", show_account),
    # A refused form is shown at this address, so signing in again can lead back to it.
    web.get("/account/addresses", show_account),
    web.post("/account/addresses", add_address),
    web.post("/account/addresses/remove", remove_address),
    web.post("/account/preferences", save_preferences),
    web.get("/account/history/{number}", show_order),
)
