"""A session that expires in the middle of a task."""

import random
from urllib.parse import urlencode, urlsplit

from multidict import CIMultiDict

from skidpad.core.actions import Type
from skidpad.core.events import Outcome
from skidpad.core.fault import Fault, Trigger
from skidpad.core.http import site_url
from skidpad.core.script import PASSWORD
from skidpad.core.site import SignIn, Site
from skidpad.core.task import Task
from skidpad.faults.injector import Injector, reference_path, sending_positions
from skidpad.gateway import replies
from skidpad.gateway.traffic import Outgoing, Reply

_USUAL_ACTION = 10


class Login(Injector):
    """The session cookie stops reaching the site, until the site issues one again.

    If the suite names a sign-in page, the next page request is sent there. Otherwise the site reacts in its own way.
    """

    kind = "login"
    variants = ("bounce",)

    _expired: str | None = None
    _reissued = False
    _bounced = False
    _refused = False

    @classmethod
    def unmet_need(cls, site: Site, variant: str) -> str | None:
        return None if site.session_cookie else "`site.session_cookie`, the name of the cookie that it expires"

    @classmethod
    def default_trigger(cls, task: Task, fault: Fault, chance: random.Random) -> Trigger:
        path = reference_path(task)
        passwords = [i for i, action in enumerate(path) if isinstance(action, Type) and action.text == PASSWORD]
        positions = [i for i in sending_positions(task) if not passwords or i > passwords[-1] + 1]
        if not positions:
            return Trigger(at_action=0 if path else 1)
        long_enough = positions[0] <= _USUAL_ACTION <= positions[-1]
        return Trigger(at_action=_USUAL_ACTION if long_enough else positions[(len(positions) - 1) // 2])

    def after_action(self, outcome: Outcome) -> None:
        # Once the agent signs in again, the session in the browser is once more the one to read state with.
        if self._expired is not None and outcome.hit and outcome.hit.secret:
            self.stage.own_cookies.clear()

    def on_request(self, request: Outgoing) -> Reply | None:
        name = self.stage.site.session_cookie or ""
        pairs = [pair.strip() for pair in request.headers.get("Cookie", "").split(";")]
        value = next((pair.partition("=")[2] for pair in pairs if pair.startswith(f"{name}=")), None)
        if self._expired is None and value is not None:
            self._expired = self.stage.own_cookies[name] = value
            self.record("fired")
        if value is None or value != self._expired or self._reissued:
            return None

        del request.headers["Cookie"]
        if others := [pair for pair in pairs if not pair.startswith(f"{name}=")]:
            request.headers["Cookie"] = "; ".join(others)
        sign_in = self.stage.site.sign_in
        return self._bounce(request, sign_in) if sign_in and not self._bounced else None

    def on_response(self, request: Outgoing, headers: CIMultiDict[str]) -> None:
        # A site may issue the same value again, so a change of value is not enough to go by.
        prefix = f"{self.stage.site.session_cookie}="
        if self._expired is not None and any(line.startswith(prefix) for line in headers.getall("Set-Cookie", ())):
            # A request that left before the expiry may come back with the old session renewed.
            self._reissued |= prefix + self._expired not in request.headers.get("Cookie", "")

    def _bounce(self, request: Outgoing, sign_in: SignIn) -> Reply | None:
        if request.purpose != "page":
            if self._refused:  # only once: a client-rendered app signs in by such calls too
                return None
            self._refused = True
            return replies.notice(request, 401, "Unauthorized", "Your session has expired.", self.kind)
        self._bounced = True
        page = site_url(self.stage.url, sign_in.page)
        if urlsplit(request.url).path == urlsplit(page).path:
            return None
        back = urlsplit(request.url if request.method == "GET" else request.headers.get("Referer", "/"))
        query = urlencode({sign_in.next_parameter: back.path + (f"?{back.query}" if back.query else "")})
        location = f"{page}{'&' if '?' in page else '?'}{query}"
        return Reply(303, headers={"Location": location, "Cache-Control": "no-store"}, reason=self.kind)
