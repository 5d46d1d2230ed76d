"""The model-driven agents, by name."""

from contextlib import AbstractAsyncContextManager

from skidpad.agents.chosen import Chosen
from skidpad.core.options import Options

NAMES: tuple[str, ...] = ()


def choose_model_agent(agent: str, options: Options) -> AbstractAsyncContextManager[Chosen]:
    raise NotImplementedError
