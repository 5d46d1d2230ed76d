"""The flags of `skidpad gateway`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class GatewayOptions:
    host: tuple[str, ...] = ()
    """A host that may be reached, such as shop.example.com; '*' is any public one. Repeat it for more."""
    irreversible: tuple[str, ...] = ()
    """A call to stub, such as 'POST /pay', beside the default deny-list. Repeat it for more."""
    allow: tuple[str, ...] = ()
    """An exception to the default deny-list and to --read-only. Repeat it for more."""
    read_only: bool = False
    """Deny every write that --allow does not list. It is implied by --host '*'."""
    listen: str = "127.0.0.1:8899"
    """By default, 127.0.0.1:8899. Port 0 takes a free one. Any address but loopback needs --keys."""
    keys: Path | None = None
    """Admit only the keys in this file. See `skidpad gateway key add`."""
    audit: Path | None = None
    """Append the audit log to this file, and not to standard output."""
    ca: Path | None = None
    """Write the certificate that clients must trust for HTTPS to this file."""
    model_api: tuple[str, ...] = ()
    """The host of the agent's model. It may be reached, and the guard reads what is sent there."""
    guard: Literal["flag", "redact", "block"] = "flag"
    """What the guard does with what it finds in a request to a model. By default, flag."""
    upstream_proxy: str | None = None
    """Reach servers through this proxy."""
