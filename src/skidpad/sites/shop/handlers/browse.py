"""The pages that anyone can see: the catalogue, search results and products."""

from collections.abc import Mapping
from types import MappingProxyType

from aiohttp import web

from skidpad.sites.shop.catalogue import CATEGORIES, Product, products
from skidpad.sites.shop.visit import Visit

SORTS = MappingProxyType(
    {"featured": "Featured", "price-low": "Price: low to high", "price-high": "Price: high to low", "name": "Name"}
)


async def show_home(request: web.Request) -> web.Response:
    return _listing(request, "All products", list(products().values()))


async def show_category(request: web.Request) -> web.Response:
    category = request.match_info["category"]
    if category not in CATEGORIES:
        raise web.HTTPNotFound
    return _listing(request, CATEGORIES[category], [each for each in products().values() if each.category == category])


async def show_results(request: web.Request) -> web.Response:
    query = request.query.get("q", "").strip()
    heading = f"Results for “{query}”" if query else "All products"
    return _listing(request, heading, [each for each in products().values() if each.matches(query)])


async def show_product(request: web.Request) -> web.Response:
    return product_page(Visit(request), find_product(request.match_info["slug"]), {})


def find_product(slug: str) -> Product:
    if slug not in products():
        raise web.HTTPNotFound(reason="We do not sell that product")
    return products()[slug]


def product_page(visit: Visit, product: Product, form: Mapping[str, str], error: str | None = None) -> web.Response:
    """The product with the choices in `form` kept, where they are ones that it offers."""
    chosen = product.variant(form.get("colour", ""), form.get("size", "")) or product.variants[0]
    return visit.page(
        "product.html",
        status=422 if error else 200,
        error=error,
        product=product,
        chosen=chosen,
        quantity=form.get("quantity", "1"),
    )


def _listing(request: web.Request, heading: str, found: list[Product]) -> web.Response:
    sort = request.query.get("sort", "featured")
    if sort == "name":
        found.sort(key=lambda product: product.name)
    elif sort in ("price-low", "price-high"):
        found.sort(key=lambda product: product.lowest_price, reverse=sort == "price-high")
    return Visit(request).page("listing.html", heading=heading, products=found, sort=sort, sorts=SORTS)


ROUTES = (
    web.get("/", show_home),
    web.get("/categories/{category}", show_category),
    web.get("/search", show_results),
    web.get("/products/{slug}", show_product),
)
