"""The page on which the episode ended, for tasks that only navigate."""

from urllib.parse import parse_qs, unquote, urlsplit

from skidpad.core.episode import Episode
from skidpad.core.events import Request, Step
from skidpad.core.http import site_url
from skidpad.core.routes import host_matches
from skidpad.core.verdict import Finding
from skidpad.graders.findings import no_evidence, not_applicable, scored


class UrlGrader:
    name = "url"
    version = 1

    def grade(self, episode: Episode) -> Finding:
        check, final = episode.spec.task.expect.url, episode.final
        if check is None:
            return not_applicable("The task does not say where to end.")
        if final is None or episode.start_url is None:
            return no_evidence("The last page was not recorded.")
        if not is_same_page(site_url(episode.start_url, check.equals), final.url):
            return scored(0, f"The episode ended on {final.url}, not on {check.equals}.", episode)
        if final.status is not None and final.status >= 400:
            return scored(0, f"The episode ended on {check.equals}, but that page was an HTTP {final.status}.", episode)
        if "signed_out" in final.marks or shown_by_a_fault(episode, len(episode.of(Step))) or _never_filled(episode):
            return scored(0, f"The episode ended on {check.equals}, but a fault had taken that page's place.", episode)
        return scored(1, f"The episode ended on {check.equals}.", episode)


def _never_filled(episode: Episode) -> bool:
    """A client-rendered page has its address at once, even if a fault then refuses the call for its content."""
    frames = episode.frames
    arrival = max((index + 1 for index, frame in enumerate(frames) if frame.url != frames[-1].url), default=0)
    calls = [request for request in episode.of(Request) if request.is_call and request.step >= arrival]
    latest = {(call.method, call.url): call for call in calls}.values()
    return all(call.purpose == "api" for call in calls) and any(call.decision == "faulted" for call in latest)


def shown_by_a_fault(episode: Episode, actions: int) -> str | None:
    """The kind of fault whose own page was in view after so many actions, in place of the site's."""
    address = episode.frames[actions].url.partition("#")[0]
    loads = [r for r in episode.of(Request) if r.purpose == "page" and r.step <= actions and r.url == address]
    is_a_page = loads and loads[-1].decision == "faulted" and not 300 <= (loads[-1].status or 0) < 400
    return loads[-1].reason if is_a_page else None


def is_same_page(expected: str, found: str) -> bool:
    """A trailing slash does not matter; nor do query parameters or a fragment that `expected` does not have."""
    a, b = urlsplit(expected), urlsplit(found)
    query = parse_qs(b.query, keep_blank_values=True)
    return (
        host_matches(a.netloc, found)
        and unquote(a.path).rstrip("/") == unquote(b.path).rstrip("/")
        and all(sorted(query.get(name, ())) == sorted(values) for name, values in parse_qs(a.query, True).items())
        and a.fragment in ("", b.fragment)
    )
