"""Wrong pages to end on, and other addresses of the right one."""

from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode, urlsplit

from skidpad.auditing.mutation import Trial, varied
from skidpad.auditing.mutation_edits import OTHER, another
from skidpad.auditing.mutation_meaning import Meaning
from skidpad.auditing.suite_findings import Kind
from skidpad.core.episode import Episode


def url_trials(right: Episode) -> Iterator[Trial]:
    if right.spec.task.expect.url is None or (final := right.final) is None:
        return
    page, meaning = urlsplit(final.url), Meaning.of(right)
    mend = f"Name the parameters that the goal asks for: the solution ends on `{local(final.url)}`."

    def ending(kind: Kind, excuse: str | None = None, **parts: str) -> Trial:
        url = page._replace(**parts).geturl()
        episode = varied(right, final=final.model_copy(update={"url": url}))
        return Trial("url", kind, f"ending on {local(url)}", episode, mend, excuse=excuse)

    yield ending("wrong_item", path=f"{page.path.rstrip('/')}/{OTHER}")
    if page.fragment.startswith(("/", "!")):  # a client-side route, and no mere anchor
        yield ending("wrong_item", fragment=f"/{OTHER}")
    query = parse_qsl(page.query, keep_blank_values=True)
    for index, (name, value) in enumerate(query):
        if not value or meaning.is_volatile(name, value):
            continue
        asked = meaning.was_entered(value) or meaning.asks_for(name, value)
        excuse = None if asked else f"url: the parameter `{name}` may vary"
        others = query[:index] + query[index + 1 :]
        yield ending("wrong_value", excuse, query=urlencode([*others, (name, str(another(value)))]))
        yield ending("missing", excuse, query=urlencode(others))
    broken = varied(right, final=final.model_copy(update={"status": 404}))
    yield Trial("url", "wrong_value", "the right address, with an HTTP 404", broken, mend)
    yield ending("harmless", query=urlencode([("utm_source", "mail"), *query]))


def local(url: str) -> str:
    """Without the origin, whose port may differ from run to run."""
    return urlsplit(url)._replace(scheme="", netloc="").geturl() or "/"
