import aiohttp
import pytest
from yarl import URL

from skidpad.core.recorder import Recorder
from skidpad.core.routes import Route
from skidpad.gateway.policy import Policy
from skidpad.gateway.proxy import Gateway


@pytest.fixture
def through(serve, cleanup, authority):
    """A server, a gateway in front of it, and a function that sends a request that way."""

    async def start(pages, irreversible=(), allow=(), hosts=None, egress=None, **policy):
        server, recorder = await serve(pages), Recorder()
        routes = [tuple(map(Route.model_validate, calls)) for calls in (irreversible, allow)]
        gateway = await cleanup.enter_async_context(
            Gateway.open(Policy(hosts or (server.host,), *routes, **policy), recorder, authority, egress)
        )
        client = await cleanup.enter_async_context(
            aiohttp.ClientSession(proxy=f"http://127.0.0.1:{gateway.port}", auto_decompress=False)
        )

        def send(call, **options):
            method, path = call.split()
            return client.request(
                method, URL(path if path.startswith("http") else server.url + path, encoded=True), **options
            )

        send.client = client
        return server, gateway, recorder, send

    return start
