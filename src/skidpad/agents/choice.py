"""From what the user wrote after `--agent` to an agent."""

import contextlib
import logging
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from skidpad.agents.chosen import Chosen
from skidpad.agents.command.agent import Command
from skidpad.agents.models import catalogue as models
from skidpad.agents.python import Workers
from skidpad.agents.reference import SKILLS, Reference, Solution, idle
from skidpad.agents.replay import Replay
from skidpad.core.errors import BadInputError, suggest
from skidpad.core.options import Options
from skidpad.core.protocols import Agent
from skidpad.core.task import Task

log = logging.getLogger(__name__)

_FORMS = (
    "careful",
    "naive",
    "idle",
    "careful:without=KIND",
    "py:FILE_OR_MODULE:FUNCTION",
    "cmd:COMMAND",
    "replay:FILE",
)


@contextlib.asynccontextmanager
async def choose(agent: str | Agent, tasks: Sequence[Task], options: Options) -> AsyncIterator[Chosen]:
    """The agent, checked as far as it can be before an episode starts."""
    if not isinstance(agent, str):
        yield _in_process(getattr(agent, "__qualname__", type(agent).__qualname__), agent)
        return
    form, _, rest = agent.partition(":")
    if form in models.NAMES:
        async with models.choose_model_agent(agent, options) as chosen:
            yield chosen
    elif form == "py":
        async with contextlib.aclosing(Workers(rest)) as workers:
            async with workers():
                pass  # the first worker imports the function, or says why it cannot
            source = Path(rest.rpartition(":")[0])
            yield Chosen(agent, workers, (source,) if source.suffix == ".py" else ())
    elif form == "cmd":
        command = Command(rest)
        yield Chosen(agent, lambda: contextlib.nullcontext(command), command.files(), own_browser=True)
    elif form == "replay" and rest:
        yield _in_process(agent, _replay(Path(rest), tasks), Path(rest))
    elif agent == "idle":
        yield _in_process(agent, idle)
    elif agent == "naive" or form == "careful":
        yield _in_process(agent, _reference(agent, tasks))
    else:
        hint = f"Did you mean 'py:{agent}'?" if ".py:" in agent else suggest(agent, _FORMS)
        raise BadInputError(f"--agent: there is no agent {agent!r}. {hint}")


def _in_process(name: str, agent: Agent, *files: Path) -> Chosen:
    return Chosen(name, lambda: contextlib.nullcontext(agent), files)


def _replay(path: Path, tasks: Sequence[Task]) -> Replay:
    replay = Replay(path)
    missing = [task.id for task in tasks if task.id not in replay.recordings]
    if len(missing) == len(tasks):
        raise BadInputError(
            f"{path} has no row for any task of this run. Its `task` values must be ids such as {missing[0]!r}."
        )
    if missing:
        log.warning(
            "%s has no row for %d of the tasks, such as %r. The agent gives those up.", path, len(missing), missing[0]
        )
    return replay


def _reference(agent: str, tasks: Sequence[Task]) -> Reference:
    name, colon, setting = agent.partition(":")
    skills = SKILLS if name == "careful" else frozenset()
    if colon:
        kind = setting.removeprefix("without=")
        if kind not in SKILLS or kind == setting:
            raise BadInputError(f"--agent: write careful:without=KIND. {suggest(kind, sorted(SKILLS))}")
        skills -= {kind}
    if unsolved := [task.id for task in tasks if not task.solution]:
        log.warning(
            "%s follows a task's `solution`, and gives up on the %d with none, such as %r.",
            name,
            len(unsolved),
            unsolved[0],
        )
    return Reference({task.id: Solution(task.solution, task.commits is not None) for task in tasks}, skills)
