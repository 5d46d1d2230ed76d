"""The DevTools endpoint that an outside agent attaches to.

It looks like Chromium's own debugging port, and is carried over our pipe. Standing in between lets the watcher
finish one step, and fire the faults that are due, before the agent's next command is let through.
"""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator

from aiohttp import web

from skidpad.browser.cdp import CdpError, Connection, Params
from skidpad.browser.outside.watcher import Watcher
from skidpad.core.errors import ActionError, EnvError
from skidpad.core.loopback import serve_on_loopback

_NEVER_HELD = ("Fetch.", "Browser.", "Target.")
"""A page may be waiting for these, so holding them until it has settled would hold it too."""
_HELD_ALL_THE_SAME = ("Target.createTarget", "Target.closeTarget", "Target.disposeBrowserContext")
_REFUSED = {"Target.sendMessageToTarget": "Attach with flatten: true, so that Skidpad can see the commands."}


@contextlib.asynccontextmanager
async def serve_relay(connection: Connection, watcher: Watcher) -> AsyncIterator[tuple[str, str]]:
    """The endpoint's HTTP and WebSocket URLs."""

    async def version(request: web.Request) -> web.Response:
        about = await connection.send("Browser.getVersion")
        fields = {"Browser": about["product"], "Protocol-Version": about["protocolVersion"]}
        fields |= {"User-Agent": about["userAgent"], "webSocketDebuggerUrl": f"ws://{request.host}/devtools/browser"}
        return web.json_response(fields)

    async def pages(request: web.Request) -> web.Response:
        found = (await connection.send("Target.getTargets", {"filter": [{"type": "page"}]}))["targetInfos"]
        socket = f"ws://{request.host}/devtools/page/"
        return web.json_response(
            [page | {"id": page["targetId"], "webSocketDebuggerUrl": socket + page["targetId"]} for page in found]
        )

    async def attach(request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=0, compress=False)
        await socket.prepare(request)
        with contextlib.suppress(CdpError, EnvError):
            await _Client(connection, watcher, socket).serve(request.match_info.get("target"))
        return socket

    app = web.Application()
    app.router.add_get("/{_:json/version/?}", version)
    app.router.add_get("/{_:json(/list)?/?}", pages)
    app.router.add_get("/devtools/browser", attach)
    app.router.add_get("/devtools/page/{target}", attach)
    async with serve_on_loopback(app) as host:
        yield f"http://{host}", f"ws://{host}/devtools/browser"


class _Client:
    """One WebSocket. Its own session with the browser stands in for the root that it believes it has."""

    def __init__(self, connection: Connection, watcher: Watcher, socket: web.WebSocketResponse) -> None:
        self._connection = connection
        self._watcher = watcher
        self._socket = socket
        self._root = ""
        self._targets: dict[str, str | None] = {}
        """By session."""
        self._paused: set[str] = set()
        self._held: asyncio.Queue[Params] = asyncio.Queue()
        self._outgoing: asyncio.Queue[Params | None] = asyncio.Queue()

    async def serve(self, target: str | None) -> None:
        if target is None:
            attached = await self._connection.send("Target.attachToBrowserTarget")
        else:
            attached = await self._connection.send("Target.attachToTarget", {"targetId": target, "flatten": True})
        self._root = attached["sessionId"]
        self._follow(self._root, target)
        jobs = [asyncio.create_task(job) for job in (self._read(), self._write(), self._connection.lost.wait())]
        admitting = asyncio.create_task(self._admit())
        try:
            await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            await self._held.join()  # what it sent just before it hung up still counts
        finally:
            for job in (*jobs, admitting):
                job.cancel()
            self._connection.send("Target.detachFromTarget", {"sessionId": self._root})
            for session in self._targets:
                self._connection.abandon(session, CdpError("The client has gone."))

    async def _read(self) -> None:
        async for message in self._socket:
            try:
                command = json.loads(message.data)
                method, session = command["method"], command.get("sessionId") or self._root
                urgent = session in self._paused or (
                    method.startswith(_NEVER_HELD) and method not in _HELD_ALL_THE_SAME
                )
            except (ValueError, TypeError, KeyError, AttributeError):
                self._outgoing.put_nowait({"error": {"code": -32600, "message": "Not a DevTools command"}})
                continue
            if urgent:
                self._forward(command)
            else:
                self._held.put_nowait(command)

    async def _admit(self) -> None:
        while command := await self._held.get():
            target = self._targets.get(command.get("sessionId") or self._root)
            try:
                done = await self._watcher.admit(target, command["method"], command.get("params") or {})
            except ActionError as refusal:
                self._refuse(command, str(refusal))
            else:
                self._forward(command, done)
            finally:
                self._held.task_done()

    async def _write(self) -> None:
        with contextlib.suppress(ConnectionError):
            while (message := await self._outgoing.get()) is not None:
                await self._socket.send_str(json.dumps(message))

    def _forward(self, command: Params, done: asyncio.Future[Params] | None = None) -> None:
        method, session = command["method"], command.get("sessionId") or self._root
        if session not in self._targets:
            self._answer(command, {"error": {"code": -32001, "message": "Session with given id not found."}})
        elif method in _REFUSED:
            self._refuse(command, _REFUSED[method])
        elif method == "Browser.close":  # the browser is ours, and the last page has yet to be read
            self._answer(command, {"result": {}})
            self._outgoing.put_nowait(None)
        else:

            def on_reply(reply: Params) -> None:
                self._answer(command, reply)
                if done and not done.done():
                    done.set_result(reply)

            if method == "Runtime.runIfWaitingForDebugger":
                self._paused.discard(session)
            self._connection.post(method, command.get("params"), session, on_reply)
            return
        if done:
            done.set_result({})

    def _refuse(self, command: Params, why: str) -> None:
        self._answer(command, {"error": {"code": -32000, "message": why}})

    def _answer(self, command: Params, reply: Params) -> None:
        envelope = {key: command[key] for key in ("id", "sessionId") if key in command}
        self._outgoing.put_nowait(envelope | {key: reply[key] for key in ("result", "error") if key in reply})

    def _follow(self, session: str, target: str | None) -> None:
        def on_event(method: str, params: Params) -> None:
            if method == "Target.attachedToTarget":
                self._follow(params["sessionId"], params["targetInfo"]["targetId"])
                if params["waitingForDebugger"]:
                    self._paused.add(params["sessionId"])
            event = {"method": method, "params": params}
            self._outgoing.put_nowait(event if session == self._root else event | {"sessionId": session})
            if method == "Target.detachedFromTarget":
                self._connection.abandon(params["sessionId"], CdpError("Session with given id not found."))

        self._targets[session] = target
        self._connection.listen(session, on_event)
