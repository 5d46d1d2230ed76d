"""What the shop keeps about a customer, and the choices that those records can hold."""

from collections.abc import Iterable
from dataclasses import dataclass
from types import MappingProxyType

from skidpad.sites.shop.catalogue import Variant

MAX_QUANTITY = 20
COUNTRIES = ("Australia", "Canada", "Ireland", "New Zealand", "United Kingdom", "United States")
PREFERENCES = MappingProxyType(
    {
        "newsletter": "Monthly newsletter",
        "stock-alerts": "Back-in-stock alerts",
        "text-updates": "Delivery updates by text",
        "plastic-free": "Plastic-free packaging",
    }
)


class RefusedError(Exception):
    """The customer asked for something that the shop cannot do. The message is written for them."""


@dataclass(frozen=True)
class Delivery:
    code: str
    name: str
    estimate: str
    price: int


DELIVERIES = MappingProxyType(
    {
        "standard": Delivery("standard", "Standard", "3 to 5 working days", 0),
        "express": Delivery("express", "Express", "Next working day", 900),
    }
)


@dataclass(frozen=True)
class Address:
    name: str = ""
    street: str = ""
    city: str = ""
    postcode: str = ""
    country: str = ""


@dataclass(frozen=True)
class Line:
    variant: Variant
    quantity: int

    @property
    def total(self) -> int:
        return self.variant.price * self.quantity


@dataclass(frozen=True)
class Draft:
    """A checkout that has not been submitted."""

    address: Address
    delivery: Delivery

    def total(self, lines: Iterable[Line]) -> int:
        return sum(line.total for line in lines) + self.delivery.price


@dataclass(frozen=True)
class Order:
    number: int
    lines: tuple[Line, ...]
    address: Address
    delivery: Delivery
    total: int
    status: str
