import contextlib

import pytest

from skidpad.browser.chromium import Chromium
from skidpad.browser.locate import find_chromium
from skidpad.core.errors import EnvError
from skidpad.envs.canaries import send_canaries
from skidpad.gateway.policy import Policy


async def test_a_gateway_that_lets_calls_through_is_caught(chromium, authority, monkeypatch):
    await send_canaries(chromium, authority)
    monkeypatch.setattr(Policy, "judge", lambda *_: None)
    with pytest.raises(EnvError, match="got past the gateway"):
        await send_canaries(chromium, authority)


async def test_a_browser_whose_wrapper_changes_our_flags_is_caught(authority, tmp_path):
    wrapper = tmp_path / "chromium"
    rules = "MAP gateway.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    wrapper.write_text(f'#!/bin/sh\nexec "{find_chromium()}" "$@" "--host-resolver-rules={rules}"\n')
    wrapper.chmod(0o755)
    async with contextlib.aclosing(Chromium(wrapper, authority.key_hash)) as browser:
        with pytest.raises(EnvError, match=r"got past the gateway \(stray-context\)"):
            await send_canaries(browser, authority)
