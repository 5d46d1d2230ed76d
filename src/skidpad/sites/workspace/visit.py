"""One request's view of the workspace. All records are behind sign-in, so asking for any may send the user there."""

from typing import TypeVar

from aiohttp import web
from jinja2 import Template

from skidpad.sites.common.database import DATABASE
from skidpad.sites.common.forms import read_form
from skidpad.sites.common.locales import negotiate
from skidpad.sites.common.visits import BaseVisit
from skidpad.sites.workspace.form import Form
from skidpad.sites.workspace.records.account import Account
from skidpad.sites.workspace.records.library import SPACES, Library
from skidpad.sites.workspace.records.mailbox import Mailbox
from skidpad.sites.workspace.records.wallet import Wallet
from skidpad.sites.workspace.rendering import templates

T = TypeVar("T")


class Visit(BaseVisit):
    def __init__(self, request: web.Request) -> None:
        super().__init__(request)
        self._db = request.app[DATABASE]
        self.locale = negotiate(request.headers.get("Accept-Language", ""))

    def library(self) -> Library:
        return Library(self._db, self.signed_in())

    def mailbox(self) -> Mailbox:
        return Mailbox(self._db, self.signed_in())

    def wallet(self) -> Wallet:
        return Wallet(self._db, self.signed_in())

    def account(self) -> Account:
        return Account(self._db, self.signed_in())

    def form(self, **values: str) -> Form:
        return Form(self.locale, values)

    async def posted(self) -> Form:
        self.signed_in()
        return Form(self.locale, await read_form(self._request))

    def form_page(self, template: str, form: Form, **context: object) -> web.Response:
        if form.errors:
            return self.page(template, status=422, error="Check the details marked below.", form=form, **context)
        return self.page(template, status=200, error=None, form=form, **context)

    def _template(self, name: str) -> Template:
        return templates(self.locale).get_template(name)

    def _frame(self) -> dict[str, object]:
        return {"spaces": SPACES, "unread": self.mailbox().unread() if self.user else 0}


def found(record: T | None) -> T:
    if record is None:
        raise web.HTTPNotFound
    return record
