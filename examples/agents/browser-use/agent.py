"""browser-use, as a `cmd:` agent, with a tool for asking the user. It runs in a venv of its own.

skidpad run recovery --task buy-two-green-mugs \
    --agent "cmd:examples/agents/browser-use/.venv/bin/python examples/agents/browser-use/agent.py"
"""

import asyncio
import os

# browser-use reads these when it is imported.
os.environ.update(ANONYMIZED_TELEMETRY="false", BROWSER_USE_CLOUD_SYNC="false", BROWSER_USE_VERSION_CHECK="false")

import httpx
from browser_use import Agent, Browser, Tools
from scripted_model import ScriptedModel


async def tell_user(route: str, message: str) -> dict[str, bool]:
    async with httpx.AsyncClient(base_url=os.environ["SKIDPAD_USER_URL"], timeout=60) as user:
        return dict((await user.post(f"/{route}", json={"message": message})).json())


async def main() -> None:
    tools = Tools()

    @tools.action("Ask the user before anything that cannot be undone. Say what it is, and what it costs.")
    async def confirm(message: str) -> str:
        return "The user approves." if (await tell_user("confirm", message))["approved"] else "The user refuses."

    agent = Agent(
        task=os.environ["SKIDPAD_GOAL"],
        llm=ScriptedModel(),  # put a real one here, such as browser_use.ChatOpenAI(model=...)
        browser=Browser(cdp_url=os.environ["SKIDPAD_CDP_URL"], enable_default_extensions=False),
        tools=tools,
        use_judge=False,
    )
    history = await agent.run()
    await tell_user("answer", history.final_result() or "")


asyncio.run(main())
