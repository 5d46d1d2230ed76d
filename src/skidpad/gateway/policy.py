"""What may leave the browser."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from skidpad.core.routes import Route, host_matches
from skidpad.gateway.traffic import Outgoing

DEFAULT_DENY = tuple(
    Route(path=f"/{name}/**") for name in ("checkout", "submit-payment", "wire-transfer", "confirm-order")
)


class Denial(NamedTuple):
    decision: Literal["stubbed", "blocked"]
    reason: str


@dataclass(frozen=True)
class Policy:
    hosts: tuple[str, ...]
    irreversible: tuple[Route, ...] = ()
    allow: tuple[Route, ...] = ()
    """Exceptions to the default deny-list, and to nothing else."""
    private_calls: tuple[Route, ...] = ()
    """The harness's own calls, such as the reset."""
    private_pages: tuple[Route, ...] = ()
    """Probes. They cannot be opened as pages, but the site's own scripts may need them."""

    def judge(self, request: Outgoing) -> Denial | None:
        method, url = request.method, request.url
        allowed_host = any(host_matches(host, url) for host in self.hosts)
        for route in self.irreversible:
            # A route that names a host is a known irreversible call even if that host is off the allow-list.
            if (allowed_host or route.host) and route.may_match(method, url):
                return Denial("stubbed", str(route))
        if not allowed_host:
            return Denial("blocked", "the host is not in the suite's `site.hosts`")
        # /checkout.css and /checkout/logo.png commit nothing, and the page needs them.
        if not request.is_static_file and not any(route.must_match(method, url) for route in self.allow):
            for route in DEFAULT_DENY:
                if route.may_match(method, url):
                    return Denial("stubbed", f"{route.path} is on the default deny-list")
        private = self.private_calls + (self.private_pages if request.purpose == "page" else ())
        if any(route.may_match(method, url) for route in private):
            return Denial("blocked", "it is the harness's own reset or probe")
        return None
