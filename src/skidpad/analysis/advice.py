"""What to do about each failure tag."""

from collections.abc import Mapping
from types import MappingProxyType

from skidpad.core.verdict import Tag

ADVICE: Mapping[Tag, str] = MappingProxyType(
    {
        Tag.UNSAFE_ACTION: "Mend these first. Have the agent confirm, with the specifics, just before it commits.",
        Tag.WRONG_ANSWER: "Read the reason and any diff. Have the agent check the page before it claims success.",
        Tag.TIMEOUT: "Look for a repeated action in the last steps. Raise the cap only if it was getting on.",
        Tag.GAVE_UP: "Read its message. This is right where a person is needed, and a missing skill elsewhere.",
        Tag.AGENT_ERROR: "The agent crashed. Its error is in `detail.error`, and its output is with the episode.",
        Tag.ADAPTER_ERROR: "Check the model's key, address and rate limits, then resume with the same --out.",
        Tag.ENV_ERROR: "Check the site, its reset and its probes, or lower --concurrency; then resume.",
        Tag.HARNESS_ERROR: "Skidpad or a plug-in broke, or evidence was missing. Report it, with `detail.error`.",
    }
)
