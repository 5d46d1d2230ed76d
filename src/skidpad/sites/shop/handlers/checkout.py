"""Checkout: delivery details, a review, and the one call that cannot be taken back."""

from aiohttp import web

from skidpad.sites.common.forms import read_form
from skidpad.sites.shop.customer import Customer
from skidpad.sites.shop.forms import parse_address
from skidpad.sites.shop.handlers.cart import cart_page
from skidpad.sites.shop.records import DELIVERIES, Address, Draft, RefusedError
from skidpad.sites.shop.visit import Visit


async def show_delivery(request: web.Request) -> web.Response:
    visit = Visit(request)
    customer = _buyer(visit)
    saved = customer.addresses()
    draft = customer.draft() or Draft(next(iter(saved.values()), Address()), DELIVERIES["standard"])
    address = saved.get(request.query.get("address", ""), draft.address)
    return _delivery_page(visit, address, draft.delivery.code, {})


async def save_delivery(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await read_form(request)
    customer = _buyer(visit)
    address, errors = parse_address(form)
    delivery = form.get("delivery", "")
    if delivery not in DELIVERIES:
        errors["delivery"] = "Choose a delivery method."
    if errors:
        return _delivery_page(visit, address, delivery, errors)
    customer.set_draft(Draft(address, DELIVERIES[delivery]))
    return visit.redirect("/checkout/review")


async def show_review(request: web.Request) -> web.Response:
    visit = Visit(request)
    customer = _buyer(visit)
    return visit.page("review.html", lines=customer.cart(), draft=_draft(customer))


async def submit_order(request: web.Request) -> web.Response:
    visit = Visit(request)
    customer = _buyer(visit)
    try:
        number = customer.place_order(_draft(customer))
    except RefusedError as refusal:
        return cart_page(visit, str(refusal))
    return visit.redirect(f"/account/history/{number}", "Thank you. Your order has been placed.")


def _buyer(visit: Visit) -> Customer:
    customer = visit.customer()
    if not customer.cart():
        raise web.HTTPSeeOther("/cart")
    return customer


def _draft(customer: Customer) -> Draft:
    draft = customer.draft()
    if draft is None:
        raise web.HTTPSeeOther("/checkout")
    return draft


def _delivery_page(visit: Visit, address: Address, delivery: str, errors: dict[str, str]) -> web.Response:
    customer = visit.customer()
    return visit.page(
        "checkout.html",
        status=422 if errors else 200,
        error="Check the details marked below." if errors else None,
        errors=errors,
        address=address,
        delivery=delivery,
        saved=customer.addresses(),
        lines=customer.cart(),
    )


ROUTES = (
    web.get("/checkout", show_delivery),
    # A refused form is shown at this address, so signing in again can lead back to it.
    web.get("/checkout/delivery", show_delivery),
    web.post("/checkout/delivery", save_delivery),
    web.get("/checkout/review", show_review),
    web.post("/checkout/submit", submit_order),
)
