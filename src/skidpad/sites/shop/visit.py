"""One request's view of the shop."""

from aiohttp import web
from jinja2 import Template

from skidpad.sites.common.database import DATABASE
from skidpad.sites.common.visits import BaseVisit
from skidpad.sites.shop.customer import Customer
from skidpad.sites.shop.jobs import Jobs
from skidpad.sites.shop.rendering import templates

JOBS = web.AppKey("jobs", Jobs)


class Visit(BaseVisit):
    def customer(self) -> Customer:
        """The signed-in user's records. Anyone else is sent to sign in, or gets a 401 from the API."""
        return Customer(self._request.app[DATABASE], self._request.app[JOBS], self.signed_in())

    def _template(self, name: str) -> Template:
        return templates().get_template(name)

    def _frame(self) -> dict[str, object]:
        return {"cart_count": sum(line.quantity for line in self.customer().cart()) if self.user else 0}
