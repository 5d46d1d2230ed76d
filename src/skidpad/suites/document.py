"""Reading YAML (and so JSON) as its author meant it, and keeping the line of every value."""

import re
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from skidpad.core.errors import BadInputError
from skidpad.core.files import read_text
from skidpad.core.text import well_formed
from skidpad.core.validation import Place

LARGEST_DOCUMENT = 4 * 2**20
MOST_VALUES = 1_000_000
DEEPEST = 64

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


@dataclass
class Document:
    path: Path
    data: Any = None
    lines: dict[Place, int] = field(default_factory=dict)

    def error(self, place: Place, message: str) -> BadInputError:
        """An error at a place, whose parts that are not in the file are passed over."""
        known: Place = ()
        for part in place:
            if (*known, part) in self.lines:
                known = (*known, part)
        keys = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in known).lstrip(".")
        return BadInputError(f"{self.path}:{self.lines.get(known, 1)}: {keys + ': ' if keys else ''}{message}")


def read_document(path: Path) -> Document:
    return parse_document(read_text(path, LARGEST_DOCUMENT), path)


def parse_document(text: str, path: Path) -> Document:
    """`path` only names the text in errors."""
    document = Document(path)
    if text.lstrip().startswith(("{", "[")):
        text = text.replace("\t", " ")  # JSON may have tabs between its values, and never within one
    try:
        root = yaml.compose(text, yaml.BaseLoader)
        if root is not None:
            _size(root, {}, path)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line if mark else 0
        hint = _hint(str(error.problem), text.split("\n")[max(line - 1, 0) : line + 1])
        raise BadInputError(f"{path}:{line + 1}: this is not YAML: {error.problem}. {hint}") from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise BadInputError(
            f"{path} is not a YAML file: {str(error).splitlines()[0]}. Save it as plain text."
        ) from error
    except RecursionError:
        raise BadInputError(f"{path} is nested more than {DEEPEST} levels deep. Flatten it.") from None
    if root is not None:
        document.data = _value(root, (), document)
    return document


def _hint(problem: str, lines: list[str]) -> str:
    """The likeliest fix. What was pasted from a web page looks right, so the message must say what is not."""
    if "\\t" in problem:
        return "Indent with spaces, not tabs."
    if any("\u00a0" in line for line in lines):
        return "Replace the no-break space on this line, or the one above, with a plain one."
    if any(line.startswith("```") for line in lines):
        return "Remove the ``` lines around it."
    return "Check its indentation and quotes."


def _size(node: yaml.Node, sizes: dict[yaml.Node, int], path: Path) -> int:
    """How many values the node expands to. Each alias is counted once, so too many are refused before any is built."""
    if node not in sizes:
        sizes[node] = MOST_VALUES  # until it is known, so that an alias that holds itself is too many
        if isinstance(node, yaml.ScalarNode):
            sizes[node] = 1 + len(node.value) // 100
        else:
            parts = node.value if isinstance(node, yaml.SequenceNode) else chain.from_iterable(node.value)
            sizes[node] = 1 + sum(_size(part, sizes, path) for part in parts)
    if sizes[node] > MOST_VALUES:
        raise BadInputError(
            f"{path}:{node.start_mark.line + 1}: this expands to more than {MOST_VALUES:,} values. Use fewer aliases."
        )
    return sizes[node]


def _value(node: yaml.Node, place: Place, document: Document) -> Any:
    document.lines.setdefault(place, node.start_mark.line + 1)
    if len(place) > DEEPEST:
        raise document.error(place[:3], f"it is nested more than {DEEPEST} levels deep. Flatten it.")
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, (*place, index), document) for index, item in enumerate(node.value)]
    if isinstance(node, yaml.MappingNode):
        return _mapping(node, place, document)
    assert isinstance(node, yaml.ScalarNode)
    return well_formed(node.value) if node.style else _scalar(node.value)


def _mapping(node: yaml.MappingNode, place: Place, document: Document) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise document.error(place, "a key must be text. Put a value that begins with { or [ in quotes.")
        name = well_formed(key.value)  # JSON writes an emoji as two escapes
        document.lines[*place, name] = key.start_mark.line + 1
        if name == "<<":
            bases = _value(value, (*place, "<<"), document)
            for base in bases if isinstance(bases, list) else [bases]:
                if not isinstance(base, dict):
                    raise document.error((*place, "<<"), "only keys and values can be merged.")
                merged = base | merged
        elif name in own:
            raise document.error((*place, name), "this key is given twice. Keep one.")
        else:
            own[name] = _value(value, (*place, name), document)
    return merged | own


def _scalar(text: str) -> Any:
    """A number only if that loses nothing: `no`, `007` and `12.10` stay text, and become numbers where one is meant."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and repr(float(text)) == text:
        return float(text)
    return text
