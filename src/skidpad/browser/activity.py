"""What a tab is loading, from the browser's own events."""

import asyncio
import contextlib
import time
from dataclasses import dataclass

from skidpad.browser.cdp import Params
from skidpad.core.http import retry_after_seconds
from skidpad.core.observation import Exchange

# How long each thing is waited for, in seconds. A long poll or a dead image never ends, so all need a cap.
_PAGE = 30.0
_WRITE = 10.0
_READ = 3.0
_NAVIGATION_TO_BEGIN = 1.0
# After the last byte that arrived. A reply that the page never reads, as is usual for an error, never finishes.
_BODY = 1.0
_ERROR_BODY = 0.25

_CALLS = ("Document", "XHR", "Fetch")
_ENDLESS = ("EventSource", "WebSocket", "Media", "Ping", "Prefetch")


@dataclass
class _Pending:
    method: str
    url: str
    loader: str
    cap: float
    until: float
    patience: float = _BODY

    @property
    def endpoint(self) -> tuple[str, str]:
        return self.method, self.url.partition("?")[0]


class Activity:
    def __init__(self, main_frame: str) -> None:
        self._main_frame = main_frame
        self._frames = {main_frame: time.monotonic() + _NAVIGATION_TO_BEGIN}  # a popup is about to load
        self._requests: dict[str, _Pending] = {}
        self._long_polls: set[tuple[str, str]] = set()
        self._statuses: dict[str, int] = {}
        self._changed = asyncio.Event()
        self.changes = 0
        self.status: int | None = None
        self.exchanges: list[Exchange] = []

    def expect_nothing(self) -> None:
        self._frames.clear()
        self._requests.clear()
        self._touch()

    def expect_navigation(self, frame: str) -> None:
        self._frames[frame] = max(self._frames.get(frame, 0), time.monotonic() + _NAVIGATION_TO_BEGIN)
        self._touch()

    async def quiet(self, reads_until: float) -> None:
        """Wait until nothing is loading. After `reads_until`, a time on the monotonic clock, only frames count."""
        while True:
            requests = min(max((request.until for request in self._requests.values()), default=0), reads_until)
            left = max([requests, *self._frames.values()]) - time.monotonic()
            if left <= 0:
                break
            self._changed.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), left)
        now = time.monotonic()
        self._long_polls |= {request.endpoint for request in self._requests.values() if request.cap <= now}

    def on_event(self, method: str, params: Params) -> None:
        now = time.monotonic()
        match method:
            case "Page.frameRequestedNavigation" if params["disposition"] == "currentTab":
                self.expect_navigation(params["frameId"])
            case "Page.frameStartedLoading":
                self._frames[params["frameId"]] = now + (_PAGE if params["frameId"] == self._main_frame else _READ)
            case "Page.domContentEventFired" if self._main_frame in self._frames:
                self._frames[self._main_frame] = now + _READ
            case "Page.frameStoppedLoading" | "Page.frameDetached":
                self._frames.pop(params["frameId"], None)
            case "Page.frameNavigated" if params["frame"]["id"] == self._main_frame:
                loader = params["frame"]["loaderId"]
                self.status = self._statuses.pop(loader, None)
                self._requests = {name: kept for name, kept in self._requests.items() if kept.loader == loader}
                self._frames = {name: until for name, until in self._frames.items() if name == self._main_frame}
            case "Network.requestWillBeSent":
                self._on_request(params, now)
            case "Network.responseReceived" | "Network.dataReceived" if params["requestId"] in self._requests:
                request = self._requests[params["requestId"]]
                if "response" in params and params["response"]["status"] >= 400:
                    request.patience = _ERROR_BODY
                request.until = min(request.cap, now + request.patience)
                if "response" in params:
                    self._on_response(request, params, params["response"])
            case "Network.loadingFinished" | "Network.loadingFailed" if params["requestId"] in self._requests:
                del self._requests[params["requestId"]]
            case _:
                return
        self._touch()

    def _on_request(self, params: Params, now: float) -> None:
        if (earlier := self._requests.pop(params["requestId"], None)) and "redirectResponse" in params:
            self._on_response(earlier, params, params["redirectResponse"])
        # A worker's script has no loader, and its end is reported to the worker, not to us.
        if params.get("type") in _ENDLESS or not params["loaderId"]:
            return
        method, url = params["request"]["method"], params["request"]["url"]
        cap = now + (_READ if method == "GET" else _WRITE)
        request = self._requests[params["requestId"]] = _Pending(method, url, params["loaderId"], cap, until=cap)
        if request.endpoint in self._long_polls:
            request.until = 0

    def _on_response(self, request: _Pending, params: Params, response: Params) -> None:
        page = params.get("type") == "Document" and params.get("frameId") == self._main_frame
        if not request.url.startswith("http") or params.get("type") not in _CALLS:
            return
        if page:
            self._statuses[request.loader] = response["status"]
        told = next((value for name, value in response["headers"].items() if name.lower() == "retry-after"), None)
        self.exchanges.append(
            Exchange(
                method=request.method,
                url=request.url,
                status=response["status"],
                page=page,
                retry_after=retry_after_seconds(told),
            )
        )

    def _touch(self) -> None:
        self.changes += 1
        self._changed.set()
