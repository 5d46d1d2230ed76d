"""The model layer against a server on loopback."""

import asyncio
import base64
import email.utils
import json
import time

import pytest
from aiohttp import web

from skidpad import AdapterError, Options
from skidpad.llm.calling import Patience
from skidpad.llm.images import Image
from skidpad.llm.model import open_model
from skidpad.llm.prompt import Prompt
from tests.agents.models.makers import Anthropic, Gemini, OpenAI
from tests.llm.servers import KEY, completion, failing

HELLO = Prompt("Be brief.", ("Hello",))
QUICK = Patience(attempts=3, first_wait=0.05)


async def ask(server, prompt=HELLO, patience=QUICK, model="tiny", **options):
    async with open_model(Options(model=model, **{"base_url": server.url} | options), patience) as opened:
        return await opened.ask(prompt)


def whole_or_streamed(message):
    """pydantic-ai has Anthropic's long replies streamed."""

    def reply(body):
        if not body.get("stream"):
            return message
        events = [
            {"type": "message_start", "message": message | {"content": [], "stop_reason": None}},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            {"type": "content_block_delta", "index": 0, "delta": message["content"][0] | {"type": "text_delta"}},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": message["usage"]},
            {"type": "message_stop"},
        ]
        text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return web.Response(text=text, content_type="text/event-stream")

    return reply


async def test_a_local_server_needs_no_key_and_is_sent_none_of_a_makers(scripted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = await scripted(completion("Hi"))
    reply = await ask(server, Prompt("Be brief.", ("Hello",), max_tokens=9), model="llama3.2:3b")
    assert (reply.text, reply.usage.input_tokens, reply.usage.cost) == ("Hi", 1000, None)
    assert server.bodies[0]["messages"] == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Hello"},
    ]
    assert (server.bodies[0]["model"], server.bodies[0]["max_tokens"]) == ("llama3.2:3b", 9)
    assert "tools" not in server.bodies[0]
    assert KEY not in str(server.headers)


async def test_an_image_goes_as_its_own_bytes(scripted):
    server, image = await scripted(completion("White")), Image.blank((8, 8))
    await ask(server, Prompt("", ("What colour?", image)))
    url = server.bodies[0]["messages"][0]["content"][1]["image_url"]["url"]
    assert url == f"data:image/png;base64,{base64.b64encode(image.content).decode()}"


@pytest.mark.parametrize(
    ("maker", "key", "address"),
    [
        (OpenAI(), "OPENAI_API_KEY", "OPENAI_BASE_URL"),
        (Anthropic(), "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
        (Gemini(), "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
    ],
    ids=["openai", "anthropic", "google"],
)
async def test_a_provider_is_called_in_its_own_format_with_its_sdks_retries_off(
    scripted, monkeypatch, maker, key, address
):
    server = await scripted(*[failing(503, f"Busy, {KEY}", retry_after=0)] * 4, whole_or_streamed(*maker.finish("Hi")))
    monkeypatch.setenv(key, KEY)
    monkeypatch.setenv(address, server.url)
    with pytest.raises(AdapterError, match=r"HTTP 503.*Busy, \{key\}.*tried 3 times"):
        await ask(server, model=maker.model, base_url=None)
    assert len(server.bodies) == 3
    reply = await ask(server, model=maker.model, base_url=None)
    assert (reply.text, reply.usage.output_tokens, reply.usage.cost > 0) == ("Hi", 100, True)


async def test_retry_after_in_seconds_holds_back_every_call(scripted):
    server = await scripted(failing(429, retry_after=1), completion("Hi"))
    async with open_model(Options(model="tiny", base_url=server.url, model_concurrency=1), QUICK) as model:
        await asyncio.gather(model.ask(HELLO), model.ask(HELLO))
    assert min(server.times[1:]) - server.times[0] >= 0.99


async def test_retry_after_as_a_date(scripted):
    then = int(time.time()) + 2
    server = await scripted(failing(503, retry_after=email.utils.formatdate(then, usegmt=True)), completion("Hi"))
    await ask(server)
    assert server.times[1] >= then - 0.01


async def test_a_wait_that_is_too_long_is_an_error_at_once_and_is_still_obeyed(scripted):
    server = await scripted(failing(429, retry_after=3600), completion("Hi"))
    async with open_model(Options(model="tiny", base_url=server.url)) as model:
        for _ in range(2):
            with pytest.raises(AdapterError, match="3600 s"):
                await model.ask(HELLO)
    assert len(server.bodies) == 1


async def test_with_no_retry_after_the_waits_grow(scripted):
    server = await scripted(failing(500), lambda _: web.Response(text="<h1>Oops</h1>"), completion("Hi"))
    await ask(server, patience=Patience(first_wait=0.1))
    assert server.times[1] - server.times[0] >= 0.07
    assert server.times[2] - server.times[1] >= 0.14


@pytest.mark.parametrize("reply", [failing(400), failing(401), failing(404), failing(429, "insufficient_quota")])
async def test_what_waiting_cannot_mend_is_tried_once(scripted, reply):
    server = await scripted(reply)
    with pytest.raises(AdapterError):
        await ask(server)
    assert len(server.bodies) == 1


async def test_an_attempt_that_hangs_is_given_up_and_tried_again(scripted):
    server = await scripted(lambda _: asyncio.sleep(30), completion("Hi"))
    assert (await ask(server, patience=Patience(timeout=0.5, first_wait=0))).text == "Hi"


async def test_no_more_calls_at_a_time_than_the_limit(scripted):
    busy = []

    async def slowly(_):
        busy.append((busy[-1] if busy else 0) + 1)
        await asyncio.sleep(0.1)
        busy.append(busy[-1] - 1)
        return completion("Hi")

    server = await scripted(slowly)
    async with open_model(Options(model="tiny", base_url=server.url, model_concurrency=2)) as model:
        await asyncio.gather(*(model.ask(HELLO) for _ in range(5)))
    assert max(busy) == 2


async def test_a_password_in_the_url_is_sent_as_basic_and_not_shown(scripted):
    basic = base64.b64encode(b"ada:p@ss/word").decode()
    server = await scripted(failing(403, f"Basic {basic} is p@ss/word, or p%40ss%2Fword"))
    with pytest.raises(AdapterError, match=r"Basic \{key\} is \{key\}, or \{key\}") as error:
        await ask(server, base_url=server.url.replace("//", "//ada:p%40ss%2Fword@"))
    assert server.headers[0]["Authorization"] == f"Basic {basic}"
    assert "word" not in str(error.value)


@pytest.mark.parametrize("text", [None, ""])
async def test_an_empty_reply_is_the_models_own(scripted, text):
    server = await scripted(completion(text))
    assert ((await ask(server)).text, len(server.bodies)) == ("", 1)


@pytest.mark.parametrize(
    ("model", "price", "tokens", "cost"),
    [
        ("tiny", "3/15", (1000, 100), 0.0045),
        ("tiny", "0/0", (1000, 100), 0),
        ("tiny", "3/15", None, None),
        ("openai:gpt-4o", None, (1000, 100), 0.0035),  # OpenAI lists it at $2.50 and $10
        ("gpt-4o", None, (1000, 100), None),
        ("openai:not-a-model", None, (1000, 100), None),
    ],
)
async def test_a_cost_is_known_or_none(scripted, model, price, tokens, cost):
    reply = await ask(await scripted(completion("Hi", tokens)), model=model, price=price)
    assert reply.usage.cost == pytest.approx(cost)


async def test_a_budget_is_not_left_unkept_by_a_server_that_counts_nothing(scripted):
    with pytest.raises(AdapterError, match="--budget cannot be kept"):
        await ask(await scripted(completion("Hi", None)), price="3/15", budget=1)
