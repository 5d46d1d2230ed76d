"""One request's view of the shop: who is asking, and the ways to answer them."""

from urllib.parse import urlencode, urlsplit

from aiohttp import web

from skidpad.sites.common.database import DATABASE
from skidpad.sites.common.forms import local_path, storable
from skidpad.sites.common.sessions import COOKIE, Sessions
from skidpad.sites.shop.customer import Customer
from skidpad.sites.shop.jobs import Jobs
from skidpad.sites.shop.rendering import templates

JOBS = web.AppKey("jobs", Jobs)


class Visit:
    def __init__(self, request: web.Request) -> None:
        self._request = request
        self.sessions = Sessions(request.app[DATABASE])
        self.sid = storable(request.cookies.get(COOKIE, ""))
        self.user = self.sessions.user(self.sid)

    def customer(self) -> Customer:
        """The signed-in user's records. Anyone else is sent to sign in, or gets a 401 from the API."""
        if self.user is not None:
            return Customer(self._request.app[DATABASE], self._request.app[JOBS], self.user)
        if self._request.path.startswith("/api/"):
            raise web.HTTPUnauthorized(reason="Sign in first")
        raise web.HTTPSeeOther("/sign-in?" + urlencode({"next": self._way_back()}, safe="/"))

    def page(self, template: str, *, status: int = 200, error: str | None = None, **context: object) -> web.Response:
        html = (
            templates()
            .get_template(template)
            .render(
                user=self.user,
                cart_count=sum(line.quantity for line in self.customer().cart()) if self.user else 0,
                # Left alone on an error page, which may be a stray request that nobody sees.
                notice=self.sessions.take_notice(self.sid) if status == 200 else None,
                error=error,
                path=self._request.path,
                query=self._request.query.get("q", "").strip(),
                **context,
            )
        )
        return web.Response(text=storable(html), status=status, content_type="text/html")

    def redirect(self, location: str, notice: str | None = None) -> web.Response:
        if notice:
            self.sessions.leave_notice(self.sid, notice)
        return web.Response(status=303, headers={"Location": location})

    def _way_back(self) -> str:
        if self._request.method != "POST":
            return local_path(self._request.raw_path)
        # A redirect cannot repeat a POST, so return to the page that held the form.
        try:
            return local_path(urlsplit(self._request.headers.get("Referer", "")).path)
        except ValueError:
            return "/"
