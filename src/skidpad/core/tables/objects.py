"""JSON objects as rows: one on each line, or all in one array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skidpad.core.errors import BadInputError
from skidpad.core.tables.table import Row, column_name, require_distinct
from skidpad.core.text import well_formed

_SPACE = re.compile(r"[\s\ufeff]*")
_SHAPE = 'Write an object for each row, such as {"task": "a", "passed": true}, one on each line or all in one array.'


class _Object(dict[str, Any]):
    """Remembers its keys as they were written, since a dictionary would hide one that is there twice."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.written = tuple(key for key, _ in pairs)


def read_objects(path: Path, text: str, columns: dict[str, None]) -> Iterator[Row]:
    """Adds each key to `columns` as it is met."""
    known: dict[tuple[str, ...], list[str]] = {}
    for line, item, value in _values(path, text):
        row = Row(path, line, {}, item)
        if not isinstance(value, _Object):
            raise BadInputError(f"{row.place}: this is not a JSON object. {_SHAPE}")
        if value.written not in known:
            names = known[value.written] = [column_name(well_formed(key)) for key in value.written]
            require_distinct(names, row.place)
            columns.update(dict.fromkeys(filter(None, names)))
            require_distinct(columns, row.place)
        for name, key in zip(known[value.written], value.written, strict=True):
            if name and (cell := _cell(value[key])):
                row.cells[name] = cell
        if row.cells:
            yield row


def _cell(value: object) -> str:
    if value is None:
        return ""
    text = value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if text.isascii() else well_formed(text)


def _values(path: Path, text: str) -> Iterator[tuple[int, int | None, object]]:
    """Each value with its line, and with its position if the line does not tell it from the one before."""
    # Numbers keep their spelling, so that the id 12.10 is not 12.1.
    decoder = json.JSONDecoder(object_pairs_hook=_Object, parse_float=str, parse_int=str, parse_constant=str)

    def skip(position: int) -> int:
        space = _SPACE.match(text, position)
        return space.end() if space else position

    at = skip(0)
    if in_array := text.startswith("[", at):
        at = skip(at + 1)
    line, counted, item = 1, 0, 0
    while at < len(text) and not (in_array and text[at] == "]"):
        newlines = text.count("\n", counted, at)
        line, counted, item = line + newlines, at, item + 1
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            where = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
            raise BadInputError(f"{path}:{line}: this is not JSON ({where}). {_SHAPE}") from error
        except RecursionError:
            raise BadInputError(f"{path}:{line}: this is nested too deeply. {_SHAPE}") from None
        yield line, item if item > 1 and not newlines else None, value
        at = skip(at)
        if text.startswith(",", at):
            at = skip(at + 1)
    if in_array and text[at:].strip() != "]":
        line += text.count("\n", counted, at)
        raise BadInputError(f"{path}:{line}: the array must end with `]`, and the file with it. {_SHAPE}")
