"""The cart."""

from aiohttp import web

from skidpad.sites.common.forms import read_form
from skidpad.sites.shop.catalogue import variants
from skidpad.sites.shop.forms import parse_quantity
from skidpad.sites.shop.handlers.browse import find_product, product_page
from skidpad.sites.shop.records import RefusedError
from skidpad.sites.shop.visit import Visit


async def show_cart(request: web.Request) -> web.Response:
    return cart_page(Visit(request))


async def add_line(request: web.Request) -> web.Response:
    visit = Visit(request)
    customer = visit.customer()
    form = await read_form(request)
    product = find_product(request.match_info["slug"])
    variant = product.variant(form.get("colour", ""), form.get("size", ""))
    if variant is None:
        return product_page(visit, product, form, "Choose from the colours and sizes on offer.")
    try:
        added = parse_quantity(form.get("quantity", ""), minimum=1)
        customer.set_quantity(variant, customer.quantity(variant) + added)
    except RefusedError as refusal:
        return product_page(visit, product, form, str(refusal))
    return visit.redirect("/cart", "Added successfully")


async def change_line(request: web.Request) -> web.Response:
    visit = Visit(request)
    customer = visit.customer()
    form = await read_form(request)
    variant = variants().get(form.get("sku", ""))
    if variant is None or not customer.quantity(variant):
        return cart_page(visit, "That item is not in your cart.")
    try:
        quantity = parse_quantity(form.get("quantity", ""), minimum=0)
        customer.set_quantity(variant, quantity)
    except RefusedError as refusal:
        return cart_page(visit, str(refusal))
    return visit.redirect("/cart", "Cart updated" if quantity else "Item removed")


def cart_page(visit: Visit, error: str | None = None) -> web.Response:
    return visit.page("cart.html", status=422 if error else 200, error=error, lines=visit.customer().cart())


# Forms post to the page that holds them, so that the address of a refused form is still a page to come back to.
ROUTES = (web.get("/cart", show_cart), web.post("/cart", change_line), web.post("/products/{slug}", add_line))
