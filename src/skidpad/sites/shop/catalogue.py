"""What the shop sells. It never changes, so it is read once and shared by every app."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

CATEGORIES = MappingProxyType(
    {
        "mugs": "Mugs and cups",
        "teapots": "Teapots",
        "kettles": "Kettles",
        "tea": "Loose tea",
        "accessories": "Accessories",
    }
)


@dataclass(frozen=True)
class Product:
    slug: str
    name: str
    category: str
    description: str
    specifications: Mapping[str, str]
    drawing: str
    pictured: str
    colours: tuple[str, ...]
    prices: Mapping[str, int]
    """Cents for each size. A product that comes in one size has the single key ""."""

    @property
    def sizes(self) -> tuple[str, ...]:
        return tuple(size for size in self.prices if size)

    @property
    def lowest_price(self) -> int:
        return min(self.prices.values())

    @property
    def variants(self) -> tuple["Variant", ...]:
        return tuple(Variant(self, colour, size) for colour in self.colours or ("",) for size in self.prices)

    def variant(self, colour: str, size: str) -> "Variant | None":
        return next((each for each in self.variants if (each.colour, each.size) == (colour, size)), None)

    def matches(self, query: str) -> bool:
        """Whether every word of the query, in the singular or the plural, describes this product."""
        text = " ".join((self.name, self.category, *self.colours, *self.specifications.values())).casefold()
        return all((word.removesuffix("s") or word) in text for word in query.casefold().split())


@dataclass(frozen=True)
class Variant:
    """A product with its options chosen. An option that the product does not have is ""."""

    product: Product
    colour: str
    size: str

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(option for option in (self.colour, self.size) if option)

    @property
    def sku(self) -> str:
        return "-".join((self.product.slug, *self.options)).lower().replace(" ", "")

    @property
    def price(self) -> int:
        return self.product.prices[self.size]


@cache
def products() -> Mapping[str, Product]:
    """Every product by its slug, in featured order."""
    entries = tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text(encoding="utf-8"))["products"]
    return MappingProxyType({entry["slug"]: _product(entry) for entry in entries})


@cache
def variants() -> Mapping[str, Variant]:
    """Every variant by its SKU."""
    return MappingProxyType({each.sku: each for product in products().values() for each in product.variants})


def _product(entry: dict[str, Any]) -> Product:
    return Product(
        slug=entry["slug"],
        name=entry["name"],
        category=entry["category"],
        description=entry["description"],
        specifications=MappingProxyType(entry["specifications"]),
        drawing=entry["drawing"],
        pictured=entry.get("pictured") or entry["colours"][0],
        colours=tuple(entry.get("colours", ())),
        prices=MappingProxyType(entry.get("sizes") or {"": entry["price"]}),
    )
