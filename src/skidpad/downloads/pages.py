"""Web pages that come in place of a file: Google Drive's confirmation and its refusals, or a network's sign-in."""

import re
from html.parser import HTMLParser

from yarl import URL

_OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype\s+html|html|head|body)\b", re.IGNORECASE)


def looks_like_a_page(start: bytes) -> bool:
    return bool(_OPENING.match(start))


class Page(HTMLParser):
    def __init__(self, content: bytes, url: URL) -> None:
        super().__init__()
        self._url = url
        self._text = content.decode(errors="replace")
        self._action: str | None = None
        self._fields: dict[str, str] = {}
        self._title = ""
        self._inside: str | None = None
        self.feed(self._text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if tag == "form" and values.get("id") == "download-form":
            self._inside, self._action = tag, values.get("action", "")
        elif tag == "input" and self._inside == "form" and values.get("type") == "hidden" and values.get("name"):
            self._fields[values["name"]] = values.get("value", "")
        elif tag == "title" and not self._title and not self._inside:
            self._inside = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self._inside:
            self._inside = None

    def handle_data(self, data: str) -> None:
        if self._inside == "title":
            self._title += data

    @property
    def confirmation(self) -> URL | None:
        """Where "Download anyway" leads. Drive asks that of any file too large for its virus scan."""
        if self._action is None:
            return None
        try:
            target = self._url.join(URL(self._action)).update_query(self._fields)
            return target if target.origin() == self._url.origin() else None
        except ValueError:
            return None

    @property
    def is_quota(self) -> bool:
        return "Too many users have viewed or downloaded" in self._text or "Quota exceeded" in self._title

    @property
    def complaint(self) -> str:
        if self.is_quota:
            return "Google Drive says that too many people have downloaded it lately, which can last for 24 hours"
        title = " ".join(self._title.split())[:80]
        if re.search(r"\b(sign|log).?in\b", title, re.IGNORECASE):
            return f"{self._url.host} asks for a sign-in"
        return f"{self._url.host} sent a web page{f' titled {title!r}' if title else ''} in its place"
