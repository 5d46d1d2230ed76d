"""The JavaScript that we put into pages."""

import json
from functools import cache
from importlib import resources

WORLD = "skidpad"
"""Our isolated world. It shares the DOM with the page and nothing else, so the page cannot see or change our code."""
BINDING = "skidpadReport"


@cache
def source(package: str, *names: str) -> str:
    return "\n".join(resources.files(package).joinpath(name).read_text(encoding="utf-8") for name in names)


def call(function: str, *arguments: object) -> str:
    """An expression that calls a function of ours. Arguments travel as JSON, so text stays text."""
    return f"skidpad.{function}(...{json.dumps(arguments)})"


def applied(function: str, *arguments: object) -> str:
    """An expression that calls a script which is one function, for the page's own world, where we leave no names."""
    return f"({function.rstrip().removesuffix(';')})(...{json.dumps(arguments)})"
