"""The gateway that a suite asks for."""

from contextlib import AbstractAsyncContextManager
from urllib.parse import urlsplit

from skidpad.core.recorder import Recorder
from skidpad.core.routes import Route
from skidpad.core.site import Call
from skidpad.envs.hosting import Hosted
from skidpad.gateway.authority import Authority
from skidpad.gateway.policy import Policy
from skidpad.gateway.proxy import Gateway
from skidpad.gateway.upstream import Egress


def open_gateway(
    hosted: Hosted, irreversible: tuple[Route, ...], allow: tuple[Route, ...], recorder: Recorder, authority: Authority
) -> AbstractAsyncContextManager[Gateway]:
    site = hosted.site

    def route(call: Call) -> Route:
        parts = urlsplit(hosted.address(call))
        named = f"?{parts.query}" if parts.query and "{" not in call.url else ""  # `/?reset` must not block `/`
        return Route.model_validate(f"{call.method} http://{parts.netloc.rpartition('@')[2]}{parts.path or '/'}{named}")

    policy = Policy(
        hosts=(urlsplit(hosted.url).netloc.rpartition("@")[2].lower(), *site.hosts),
        irreversible=irreversible,
        allow=allow,
        read_only=site.is_read_only,
        private_calls=(route(site.reset.http),) if site.reset and site.reset.http else (),
        private_pages=tuple(route(probe.http) for probe in site.state.values() if probe.http),
    )
    recorder.redactor.enabled = site.redact
    recorder.redactor.learn(hosted.password, is_password=True)
    egress = Egress(aliases=hosted.aliases, tls=hosted.tls, proxy=site.upstream_proxy)
    return Gateway.open(policy, recorder, authority, egress, session_cookie=site.session_cookie)
