"""One episode's gateway: it judges every request, lets faults at the rest, and records them all."""

import contextlib
import logging
from collections.abc import AsyncIterator, Mapping
from urllib.parse import urlsplit

import aiohttp
from aiohttp import web
from aiohttp.typedefs import Handler
from multidict import CIMultiDict

from skidpad.core.errors import describe
from skidpad.core.events import Decision, Request
from skidpad.core.http import READS, retry_after_seconds
from skidpad.core.recorder import Recorder
from skidpad.core.text import shorten
from skidpad.gateway import replies
from skidpad.gateway.authority import Authority
from skidpad.gateway.listener import Listener
from skidpad.gateway.policy import Policy
from skidpad.gateway.traffic import Interceptor, Outgoing, Reply
from skidpad.gateway.upstream import LONGEST_LINE, Upstream, drop_default_headers, end_to_end

log = logging.getLogger(__name__)

_LONGEST_RECORDED_URL = 2000


class _Entry:
    """The record of one request, which is written when its fate is known."""

    def __init__(self, request: Outgoing, recorder: Recorder) -> None:
        self._request, self._recorder = request, recorder
        self._at, self._step = recorder.now(), recorder.step
        self._written = False

    def write(self, decision: Decision, status: int | None, headers: Mapping[str, str], reason: str | None) -> None:
        if not self._written:
            self._written = True
            self._recorder.add(
                Request(
                    at=self._at,
                    step=self._step,
                    method=self._request.method,
                    url=shorten(self._request.url, _LONGEST_RECORDED_URL),
                    purpose=self._request.purpose,
                    decision=decision,
                    status=status,
                    reason=reason,
                    retry_after=retry_after_seconds(headers.get("Retry-After")),
                )
            )

    def answer(self, decision: Decision, reply: Reply) -> web.Response:
        self.write(decision, reply.status, reply.headers, reply.reason)
        return web.Response(
            status=reply.status, text=reply.body, content_type=reply.content_type, headers=reply.headers
        )


class Gateway:
    def __init__(self, policy: Policy, recorder: Recorder, upstream: Upstream) -> None:
        self._policy = policy
        self._recorder = recorder
        self._upstream = upstream
        self._listener: Listener | None = None
        self.interceptor: Interceptor | None = None
        self.open_writes = 0
        """Requests that may change state, and that the site has yet to answer."""
        self.last_write: float | None = None
        """When the site last answered one, on the recorder's clock."""
        self.breakdown: str | None = None
        """What went wrong in the gateway itself, if anything did."""

    @property
    def port(self) -> int:
        assert self._listener is not None
        return self._listener.port

    @classmethod
    @contextlib.asynccontextmanager
    async def open(
        cls,
        policy: Policy,
        recorder: Recorder,
        authority: Authority,
        *,
        aliases: Mapping[str, str] | None = None,
        verify_tls: bool = True,
    ) -> AsyncIterator["Gateway"]:
        """Listen on a free loopback port."""
        async with contextlib.AsyncExitStack() as stack:
            upstream = Upstream(aliases or {}, verify_tls)
            stack.push_async_callback(upstream.close)
            gateway = cls(policy, recorder, upstream)

            @web.middleware  # and not a route, which some paths would fail to match
            async def everything(request: web.Request, handler: Handler) -> web.StreamResponse:
                return await gateway._handle(request)

            app = web.Application(middlewares=[everything])
            app.on_response_prepare.append(drop_default_headers)
            limits = {"max_line_size": LONGEST_LINE, "max_field_size": LONGEST_LINE, "auto_decompress": False}
            runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, **limits)  # type: ignore[arg-type]
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            assert runner.server is not None
            gateway._listener = Listener(runner.server, authority)
            stack.push_async_callback(gateway._listener.close)
            yield gateway

    async def _handle(self, incoming: web.Request) -> web.StreamResponse:
        request = self._read(incoming)
        entry = _Entry(request, self._recorder)
        try:
            if denial := self._policy.judge(request):
                if denial.decision == "blocked":
                    text = f"This request was not sent, because {denial.reason}."
                    return entry.answer("blocked", replies.notice(request, 403, "Blocked", text, denial.reason))
                # A preflight only asks whether the call may be made. The call itself comes next.
                preflight = request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers
                return entry.answer("blocked" if preflight else "stubbed", replies.stub(request, denial.reason))
            if self.interceptor and (reply := self.interceptor.on_request(request)):
                return entry.answer("faulted", reply)
            return await self._forward(incoming, request, entry)
        except Exception as error:  # whatever went wrong, the request is not sent
            log.debug("The gateway failed on %s %s", request.method, request.url, exc_info=True)
            self.breakdown = f"The gateway failed on {request.method} {request.url}: {describe(error)}"
            return entry.answer(
                "blocked", replies.notice(request, 503, "Not sent", "The gateway failed.", self.breakdown)
            )

    def _read(self, incoming: web.Request) -> Outgoing:
        assert self._listener is not None
        target = incoming.raw_path  # as it was sent
        origin = self._listener.origins.get(incoming.get_extra_info("peername"))
        try:
            parts = urlsplit(url := origin + target if origin else target)
            in_form = target.startswith("/") if origin else parts.scheme == "http"
            if not in_form or not parts.hostname or parts.username is not None or parts.port == 0:
                raise ValueError
        except ValueError:
            raise web.HTTPBadRequest(text="This is a proxy. It takes requests for whole URLs.") from None
        headers = end_to_end(incoming.headers)
        headers["Host"] = parts.netloc  # the host that was judged is the host that is asked
        return Outgoing(incoming.method, url, headers)

    async def _forward(self, incoming: web.Request, request: Outgoing, entry: _Entry) -> web.StreamResponse:
        writing = request.method not in READS

        def answered() -> None:
            nonlocal writing
            if writing:
                writing = False
                self.open_writes -= 1
                self.last_write = self._recorder.now()

        def on_response(status: int, headers: CIMultiDict[str]) -> None:
            answered()
            if self.interceptor:
                self.interceptor.on_response(request, headers)
            entry.write("forwarded", status, headers, None)

        self.open_writes += writing
        try:
            return await self._upstream.forward(incoming, request, on_response)
        except aiohttp.WSServerHandshakeError as refusal:
            return entry.answer("forwarded", Reply(refusal.status if refusal.status >= 400 else 502))
        except (aiohttp.ClientError, OSError) as error:
            if incoming.transport is None:  # it was the browser that hung up
                return entry.answer("forwarded", Reply(499, reason="abandoned by the browser"))
            return entry.answer("failed", replies.notice(request, 502, "Bad Gateway", str(error), describe(error)))
        finally:
            answered()
            entry.write("forwarded", None, {}, "no reply before the episode ended")
