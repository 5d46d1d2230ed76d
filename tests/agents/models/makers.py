"""Each wire format from the server's side. What goes either way is checked against the maker's own SDK."""

import base64
import collections.abc
import functools
import io
import itertools
import json
import types
import typing

import PIL.Image
import pytest
import typing_extensions
from anthropic.types.beta import BetaMessage
from anthropic.types.beta.message_create_params import MessageCreateParamsNonStreaming
from google.genai import types as genai
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses import Response
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming

from tests.llm.servers import completion

IDS = itertools.count(1)


@functools.cache
def _hints(kind):
    return typing_extensions.get_type_hints(kind, include_extras=True)


def fits(value, kind):
    """Whether JSON is of an SDK's request type. Pydantic would pass unknown keys, and not look inside an Iterable."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if isinstance(kind, typing_extensions.TypeAliasType):
        return fits(value, kind.__value__)
    if origin in (typing.Annotated, typing.Required, typing.NotRequired):
        return fits(value, arguments[0])
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, each) for each in arguments)
    if origin is typing.Literal:
        return value in arguments
    if typing_extensions.is_typeddict(kind):
        hints = _hints(kind)
        needed = {key for key, hint in hints.items() if typing.get_origin(hint) is typing.Required}
        known = isinstance(value, dict) and needed <= value.keys() <= hints.keys()
        return known and all(fits(value[key], hints[key]) for key in value)
    if origin in (dict, collections.abc.Mapping):
        return isinstance(value, dict)
    if origin is not None:
        return isinstance(value, list) and all(fits(each, arguments[0]) for each in value)
    return kind is typing.Any or isinstance(value, int | float if kind is float else kind)


def images(value):
    """Every image in a request, in order."""
    if isinstance(value, dict | list):
        return [image for each in (value.values() if isinstance(value, dict) else value) for image in images(each)]
    if isinstance(value, str) and (data := value.rpartition("base64,")[2]).startswith(("iVBORw0KGgo", "/9j/")):
        return [PIL.Image.open(io.BytesIO(base64.b64decode(data)))]
    return []


class Llm:
    agent, model, path, header = "llm:see=both", "openai:gpt-5.4", "/v1/chat/completions", "Authorization"

    def check(self, body):
        assert fits(body, CompletionCreateParamsNonStreaming)

    def do(self, action, **fields):
        return completion(json.dumps({"thought": "Next.", "action": action, **fields}))

    def click(self, x, y, size):
        return self.do("click", x=round(x), y=round(y))

    def type(self, text):
        return self.do("type", text=text)

    def enter(self):
        return self.do("key", keys="Enter")

    def nonsense(self):
        return completion("I would click on it, I think.")

    def tool(self, name, message):
        return self.do(name, message=message)

    def finish(self, answer):
        return [self.do("answer", message=answer)]


class MolmoWeb:
    agent, model, path, header = "molmoweb", None, "/predict", "Authorization"

    def check(self, body):
        assert body.keys() == {"prompt", "image_base64", "past_actions", "temperature", "top_p"}
        assert [image.format for image in images(body)] == ["PNG"]

    def do(self, name, **fields):
        return json.dumps({"thought": "Next.", "action": {"name": name, **fields}})

    def click(self, x, y, size):
        return self.do("click", x=round(100 * x / size[0], 1), y=round(100 * y / size[1], 1))

    def type(self, text):
        return self.do("keyboard_type", text=text)

    def enter(self):
        return self.do("keyboard_press", key="ENTER")

    def nonsense(self):
        return '{"thought": "I was cut o'

    def finish(self, answer):
        return [self.do("send_msg_to_user", msg=f"[ANSWER] {answer}"), self.do("send_msg_to_user", msg="[EXIT]")]


class UiTars15(Llm):
    agent, model = "ui-tars", "ByteDance-Seed/UI-TARS-1.5-7B"

    def do(self, call):
        return completion(f"Thought: Next.\nAction: {call}")

    def click(self, x, y, size):
        assert size[0] % 28 == size[1] % 28 == 0
        return self.do(f"click(point='<point>{round(x)} {round(y)}</point>')")

    def type(self, text):
        return self.do(f"type(content='{text}')")

    def enter(self):
        return self.do("hotkey(key='enter')")

    def finish(self, answer):
        return [self.do(f"finished(content='{answer}')")]


class UiTars1(UiTars15):
    model = "ByteDance-Seed/UI-TARS-7B-DPO"

    def click(self, x, y, size):
        at = f"({round(1000 * x / size[0])},{round(1000 * y / size[1])})"
        return self.do(f"click(start_box='<|box_start|>{at}<|box_end|>')")


class OpenAI:
    agent, model, path, header = "openai-cua", "openai:gpt-5.4", "/v1/responses", "Authorization"

    def check(self, body):
        body = json.loads(json.dumps(body))
        for item in body["input"]:
            if item.get("type") == "computer_call_output":  # the one key that the API takes and the SDK does not list
                item["output"].pop("detail", None)
        assert fits(body, ResponseCreateParamsNonStreaming)
        calls = [item["call_id"] for item in body["input"] if item.get("type", "").endswith("_call")]
        assert calls == [item["call_id"] for item in body["input"] if item.get("type", "").endswith("_output")]

    def reply(self, *output):
        usage = {
            "input_tokens": 1000,
            "output_tokens": 100,
            "total_tokens": 1100,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        }
        reply = {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-5.4", "status": "completed"}
        reply |= {"output": list(output), "parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
        Response.model_validate(reply := reply | {"usage": usage})
        return reply

    def do(self, *actions, checks=()):
        call = {"type": "computer_call", "id": f"cu_{next(IDS)}", "call_id": f"call_{next(IDS)}", "status": "completed"}
        call |= {"action": actions[0]} if len(actions) == 1 else {"actions": list(actions)}
        thought = {"type": "reasoning", "id": f"rs_{next(IDS)}", "summary": [], "encrypted_content": "abc"}
        return self.reply(thought, call | {"pending_safety_checks": list(checks)})

    def click(self, x, y, size, warning=None):
        checks = [{"id": "sc_1", "code": "sensitive_domain", "message": warning}] if warning else []
        return self.do({"type": "click", "button": "left", "x": round(x), "y": round(y)}, checks=checks)

    def type(self, text):
        return self.do({"type": "type", "text": text}, {"type": "screenshot"})

    def enter(self):
        return self.do({"type": "keypress", "keys": ["ENTER"]})

    def look(self):
        return self.do({"type": "screenshot"})

    def nonsense(self):
        return self.reply()

    def tool(self, name, message):
        arguments = json.dumps({"message": message})
        return self.reply(
            {"type": "function_call", "call_id": f"call_{next(IDS)}", "name": name, "arguments": arguments}
        )

    def finish(self, answer):
        content = [{"type": "output_text", "text": answer, "annotations": []}]
        message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}
        return [self.reply(message)]


class OpenAIPreview(OpenAI):
    model = "openai:computer-use-preview"


class Anthropic:
    agent, model, path, header = "anthropic-cua", "anthropic:claude-sonnet-4-6", "/v1/messages", "x-api-key"

    def check(self, body):
        assert fits(body, MessageCreateParamsNonStreaming)
        assert all(max(image.size) <= 1568 and image.width * image.height <= 1_150_000 for image in images(body))
        for said, answered in itertools.pairwise(body["messages"]):
            asked = [(each["id"], each.get("toolset_name")) for each in said["content"] if each["type"] == "tool_use"]
            results = answered["content"][: len(asked)]
            assert asked == [(each["tool_use_id"], each.get("toolset_name")) for each in results]
            assert not any(images(each) for each in results if each["is_error"])

    def reply(self, *content, stop="tool_use"):
        reply = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude", "content": list(content)}
        reply |= {"stop_reason": stop, "usage": {"input_tokens": 1000, "output_tokens": 100}}
        BetaMessage.model_validate(reply)
        return reply

    def use(self, name, **fields):
        return {"type": "tool_use", "id": f"toolu_{next(IDS)}", "name": name, "input": fields}

    def block(self, action, **fields):
        return self.use("computer", action=action, **fields)

    def do(self, action, **fields):
        return self.reply(self.block(action, **fields))

    def click(self, x, y, size):
        return self.do("left_click", coordinate=[round(x), round(y)])

    def type(self, text):
        return self.do("type", text=text)

    def enter(self):
        return self.do("key", text="Return")

    def look(self):
        return self.do("screenshot")

    def nonsense(self):
        return self.do("levitate")

    def tool(self, name, message):
        return self.reply(self.use(name, message=message))

    def finish(self, answer):
        return [self.reply({"type": "text", "text": answer}, stop="end_turn")]


class AnthropicToolset(Anthropic):
    model, toolset = "anthropic:claude-opus-5-5", "computer"

    def block(self, action, **fields):
        return self.use(action, **fields) | {"toolset_name": self.toolset}

    def do(self, action, **fields):
        return self.reply({"type": "thinking", "thinking": "Next.", "signature": "abc"}, self.block(action, **fields))


class AnthropicBrowser(AnthropicToolset):
    agent, toolset = "anthropic-cua:tool=browser_toolset_20260801", "browser"

    def click(self, x, y, size):
        return self.do("left_click", target={"type": "coordinate", "x": round(x), "y": round(y)})


class Gemini:
    agent, model, header = "gemini-cua", "google:gemini-3.5-flash", "x-goog-api-key"
    path = "/v1beta/models/gemini-3.5-flash:generateContent"

    def check(self, body):
        assert body.keys() == {"systemInstruction", "contents", "tools"}
        contents = [genai.Content.model_validate_json(json.dumps(each)) for each in body["contents"]]
        genai.Content.model_validate(body["systemInstruction"])
        tools = [genai.Tool.model_validate(tool) for tool in body["tools"]]
        assert tools[0].computer_use.environment is genai.Environment.ENVIRONMENT_BROWSER
        for said, answered in itertools.pairwise(contents):
            calls = [part for part in said.parts if part.function_call]
            results = [part.function_response for part in answered.parts if part.function_response]
            assert [part.function_call.name for part in calls] == [result.name for result in results]
            assert all(part.thought_signature for part in calls)
            assert all("url" in result.response for result in results)

    def reply(self, *parts, stop="STOP"):
        candidate = {"content": {"role": "model", "parts": list(parts)}, "finishReason": stop}
        usage = {"promptTokenCount": 1000, "candidatesTokenCount": 60, "thoughtsTokenCount": 40}
        genai.GenerateContentResponse.model_validate(reply := {"candidates": [candidate], "usageMetadata": usage})
        return reply

    def do(self, name, **arguments):
        return self.reply({"functionCall": {"name": name, "args": arguments}, "thoughtSignature": "YWJj"})

    def click(self, x, y, size, warning=None):
        safety = {"safety_decision": {"decision": "require_confirmation", "explanation": warning}} if warning else {}
        return self.do("click", x=round(1000 * x / size[0]), y=round(1000 * y / size[1]), **safety)

    def type(self, text):
        return self.do("type", text=text)

    def enter(self):
        return self.do("press_key", key="Enter")

    def look(self):
        return self.do("take_screenshot")

    def nonsense(self):
        return self.reply(stop="MALFORMED_FUNCTION_CALL")

    def tool(self, name, message):
        return self.do(name, message=message)

    def finish(self, answer):
        return [self.reply({"text": answer})]


def each_of(*makers):
    return pytest.mark.parametrize("maker", [maker() for maker in makers], ids=[maker.__name__ for maker in makers])
