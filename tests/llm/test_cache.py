import dataclasses
import json

import pytest

from skidpad import AdapterError, Options
from skidpad.llm.cache import Draw, ReplyCache
from skidpad.llm.images import Image
from skidpad.llm.model import open_model
from skidpad.llm.prompt import Prompt
from tests.llm.servers import KEY, completion

PROMPT = Prompt("Judge.", ("Did it pass?", Image.blank((8, 8))))
FIRST = Draw("episode-a", rollout=0, vote=0)


@pytest.fixture
async def judge(scripted, cleanup, monkeypatch):
    """A model that never says the same thing twice, and lets its key slip."""
    monkeypatch.setenv("SKIDPAD_API_KEY", KEY)
    server = await scripted(*(completion(f"Reply {number} {KEY}") for number in range(10)))
    return await cleanup.enter_async_context(open_model(Options(model="tiny", base_url=server.url)))


async def test_a_recorded_reply_is_played_back(judge, tmp_path):
    recorded = await ReplyCache(tmp_path).ask(judge, PROMPT, FIRST)
    replayed = await ReplyCache(tmp_path, "replay").ask(judge, PROMPT, FIRST)
    assert (recorded.replayed, replayed.replayed, replayed.text) == (False, True, "Reply 0 {key}")
    (entry,) = tmp_path.iterdir()
    assert KEY not in entry.read_text()


async def test_no_two_rollouts_votes_or_prompts_share_an_entry(judge, tmp_path):
    draws = [FIRST, FIRST._replace(episode="episode-b"), FIRST._replace(rollout=1), FIRST._replace(vote=1)]
    changes = [{"instructions": "Judge!"}, {"temperature": 1}, {"parts": ("Did it pass?", Image.blank((9, 9)))}]
    asked = [(PROMPT, draw) for draw in draws] + [(dataclasses.replace(PROMPT, **each), FIRST) for each in changes]
    assert len({(await ReplyCache(tmp_path).ask(judge, *each)).text for each in asked}) == 7


@pytest.mark.parametrize("spoil", [lambda text: text[:20], lambda text: json.dumps(json.loads(text) | {"format": 0})])
async def test_a_torn_entry_or_one_of_another_format_is_not_played(judge, tmp_path, spoil):
    await ReplyCache(tmp_path).ask(judge, PROMPT, FIRST)
    (entry,) = tmp_path.iterdir()
    entry.write_text(spoil(entry.read_text()))
    with pytest.raises(AdapterError, match="Record it first"):
        await ReplyCache(tmp_path, "replay").ask(judge, PROMPT, FIRST)
    assert (await ReplyCache(tmp_path).ask(judge, PROMPT, FIRST)).text.startswith("Reply 1")
