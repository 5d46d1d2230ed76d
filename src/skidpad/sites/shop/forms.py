"""Turn what a browser sent into values, or into messages that say what to mend."""

import re
from collections.abc import Mapping
from dataclasses import asdict

from skidpad.sites.shop.records import COUNTRIES, MAX_QUANTITY, Address, RefusedError

MAX_FIELD_LENGTH = 80


def parse_quantity(text: str, *, minimum: int) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", text) or not minimum <= int(text) <= MAX_QUANTITY:
        raise RefusedError(f"Enter a whole number from {minimum} to {MAX_QUANTITY} as the quantity.")
    return int(text)


def parse_address(form: Mapping[str, str]) -> tuple[Address, dict[str, str]]:
    """The address as it was typed, and a message for each field that is wrong."""
    address = Address(**{field: form.get(field, "") for field in asdict(Address())})
    errors = {}
    for field, noun in {"name": "full name", "street": "street address", "city": "city"}.items():
        if not form.get(field):
            errors[field] = f"Enter a {noun}."
        elif len(form[field]) > MAX_FIELD_LENGTH:
            errors[field] = f"Keep the {noun} to {MAX_FIELD_LENGTH} characters or fewer."
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9 -]{2,9}", address.postcode):
        errors["postcode"] = "Enter a postal code of 3 to 10 letters or digits."
    if address.country not in COUNTRIES:
        errors["country"] = "Choose a country from the list."
    return address, errors
