"""A model's server on loopback, and the fixtures that keep every test away from a real one."""

import inspect
import os
import socket
import time

import pytest
from aiohttp import web
from openai.types.chat import ChatCompletion

KEY = "sk-planted-4f9c2b7e1d8a6035e2c4"


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """No key, proxy or address of the developer's is in force, and only loopback can be looked up."""
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_AUTH_TOKEN", "_BASE_URL", "_PROXY")):
            monkeypatch.delenv(name)
    look_up = socket.getaddrinfo

    def loopback_only(host, *rest, **options):
        if host not in ("127.0.0.1", b"127.0.0.1", "localhost", None):
            pytest.fail(f"A test tried to reach {host!r}.")
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


class Scripted:
    """Gives its replies in turn, and then the last again. A reply is JSON, a response, or a function of the request."""

    def __init__(self, replies):
        self.replies = list(replies)
        self.bodies, self.headers, self.paths, self.times = [], [], [], []
        self.url = None

    async def handle(self, request):
        body = await request.clone(client_max_size=2**26).json()
        reply = self.replies[min(len(self.bodies), len(self.replies) - 1)]
        self.bodies.append(body)
        self.headers.append(request.headers)
        self.paths.append(request.path_qs)
        self.times.append(time.time())
        reply = reply(body) if callable(reply) else reply
        reply = await reply if inspect.isawaitable(reply) else reply
        return reply if isinstance(reply, web.Response) else web.json_response(reply)


@pytest.fixture
def scripted(cleanup):
    async def start(*replies):
        server = Scripted(replies)
        runner = web.ServerRunner(web.Server(server.handle, access_log=None), shutdown_timeout=0.01)
        await runner.setup()
        cleanup.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        server.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        return server

    return start


def failing(status, message="No.", retry_after=None):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return lambda _: web.json_response({"error": {"code": status, "message": message}}, status=status, headers=headers)


def completion(text, tokens=(1000, 100)):
    reply = {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "any",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}],
    }
    if tokens:
        reply["usage"] = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)}
    ChatCompletion.model_validate(reply)
    return reply
