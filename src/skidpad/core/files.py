"""Reading a user's text file, however it was saved."""

import codecs
from pathlib import Path

from skidpad.core.errors import BadInputError

LARGEST_FILE = 64 * 2**20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    """The file's text with `\\n` line ends. It may be UTF-8, UTF-16, UTF-32 or Windows-1252."""
    try:
        with path.open("rb") as file:
            content = file.read(largest + 1)
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(content) > largest:
        raise BadInputError(f"{path} is larger than the limit of {largest // 2**20} MiB. Split it.")
    try:
        text = _decode(content)
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path} is not text (at byte {error.start}). Save it as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding)
    if b"\0" in content[:2]:  # UTF-16 with no mark: these files begin with an ASCII character
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le")
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252")
