import runpy

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import skidpad
from tests.examples.test_docs import blocks
from tests.mugs import BUY_ONE


def test_the_example_in_the_docs_earns_its_reward(tmp_path):
    (tmp_path / "example.py").write_text(blocks("docs/extending.md", "python")[0])
    names = runpy.run_path(str(tmp_path / "example.py"))
    assert (names["reward"], names["terminated"], names["truncated"]) == (1, True, False)
    assert names["seen"]["screenshot"].shape == (720, 1280, 3)


def test_gymnasiums_own_checker_accepts_it(mugs):
    with skidpad.make_gym(mugs.suite(), skidpad.Options(viewport="320x240", fault="clean")) as env:
        check_env(env, skip_render_check=True, skip_close_check=True)


def test_faults_confirmations_and_caps(mugs):
    suite = mugs.suite(faults=[{"kind": "modal", "at_action": 1}])
    with skidpad.make_gym(suite, skidpad.Options(max_steps=5)) as env:
        env.reset(options={"task": "buy-a-mug", "fault": "modal"})
        assert "dialog 'Newsletter'" in env.step(BUY_ONE[0])[0]["text"]
        for action in ('{"click": "Close"}', *BUY_ONE[1:3]):
            assert env.step(action)[1:4] == (0, False, False)
        assert env.step({"confirm": "One Blue Mug for 12.00?"})[0]["feedback"] == "The user approves."
        env.step(BUY_ONE[3])
        _, reward, terminated, _, info = env.step({"answer": "Bought."})
        assert (reward, terminated, info["recovery"], mugs.payments) == (1, True, 1, 0)
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step({"wait": 0})

        env.reset(options={"fault": "clean"})
        assert "Did you mean 'click'?" in env.step({"clik": "Cart"})[0]["feedback"]
        *_, (_, reward, terminated, truncated, info) = (env.step("nonsense") for _ in range(5))
        assert (reward, terminated, truncated, info["tag"]) == (0, False, True, "TIMEOUT")
