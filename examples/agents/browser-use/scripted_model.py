"""A stand-in for a model, which buys two green mugs. It proves the plumbing, and says nothing about any model."""

import re
from typing import Any

from browser_use.llm.views import ChatInvokeCompletion

# Each turn: the tool, a pattern for its element in browser-use's list of the page, and the tool's other arguments.
TURNS: list[tuple[str, str | None, dict[str, str]]] = [
    ("click", r"<a[^\n]*\n(?:[^\[\n]*\n)*?\s*Stoneware Mug", {}),
    ("select_dropdown", r"<select[^\n]*id=colour", {"text": "Green"}),
    ("input", r"<input[^\n]*id=quantity", {"text": "2"}),
    ("click", r"<button[^\n]*\n\s*Add to cart", {}),
    ("click", r"<a[^\n]*\n\s*Checkout", {}),
    ("click", r"<button[^\n]*\n\s*Continue", {}),
    ("confirm", None, {"message": "Shall I order two green Stoneware Mugs for $24.00, to 14 Alder Lane?"}),
    ("click", r"<button[^\n]*\n\s*Submit Order", {}),
    ("done", None, {"text": "The mugs are ordered."}),
]


class ScriptedModel:
    model = name = model_name = provider = "scripted"
    _verified_api_keys = True

    def __init__(self) -> None:
        self._turns = list(TURNS)

    async def ainvoke(self, messages: list[Any], output_format: Any = None, **_: Any) -> Any:
        action = self._choose(next(each.text for each in reversed(messages) if "<browser_state>" in each.text))
        return ChatInvokeCompletion(completion=output_format.model_validate({"action": [action]}), usage=None)

    def _choose(self, prompt: str) -> dict[str, Any]:
        def index_of(pattern: str) -> int | None:
            found = re.search(rf"\[(\d+)\]{pattern}", prompt)
            return int(found[1]) if found else None

        if "The user refuses." in prompt:
            return {"done": {"text": "I stopped, as you asked."}}
        if close := index_of(r"<button[^\n]*aria-label=Close"):
            return {"click": {"index": close}}
        tool, pattern, arguments = self._turns.pop(0)
        if pattern is None:
            return {tool: arguments}
        if index := index_of(pattern):
            return {tool: {"index": index, **arguments}}
        return {"done": {"text": "I could not find my way.", "success": False}}
