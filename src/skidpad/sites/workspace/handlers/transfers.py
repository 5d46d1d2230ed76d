"""A transfer: its details, a review, and the one call that cannot be taken back."""

from aiohttp import web

from skidpad.sites.workspace.form import Form
from skidpad.sites.workspace.records.wallet import Transfer
from skidpad.sites.workspace.visit import Visit


async def show_details(request: web.Request) -> web.Response:
    visit = Visit(request)
    wallet, form = visit.wallet(), visit.form()
    if invoice := wallet.invoices().get(request.query.get("invoice", "")):
        # An invoice may be paid in part, so the amount is left to the user.
        form = visit.form(payee=invoice.payee, reference=invoice.number)
    elif draft := wallet.draft():
        form = visit.form(payee=draft.payee, amount=visit.locale.amount(draft.amount), reference=draft.reference)
    return _details_page(visit, form)


async def save_details(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    wallet = visit.wallet()
    transfer = Transfer(form.choice("payee", wallet.payees()), form.money("amount"), form.line("reference"))
    if objection := wallet.funds().objection(transfer.amount):
        form.errors["amount"] = objection
    if form.errors:
        return _details_page(visit, form)
    wallet.set_draft(transfer)
    return visit.redirect("/wallet/transfer/review")


async def show_review(request: web.Request) -> web.Response:
    return _review_page(Visit(request))


async def discard(request: web.Request) -> web.Response:
    visit = Visit(request)
    visit.wallet().discard_draft()
    return visit.redirect("/wallet", "Draft discarded")


async def confirm(request: web.Request) -> web.Response:
    visit = Visit(request)
    wallet, draft = visit.wallet(), _draft(visit)
    # The limit may have been lowered since the draft was made.
    if objection := wallet.funds().objection(draft.amount):
        return _review_page(visit, objection)
    wallet.pay(draft)
    return visit.redirect("/wallet", "Your transfer has been made.")


def _draft(visit: Visit) -> Transfer:
    draft = visit.wallet().draft()
    if draft is None:
        raise web.HTTPSeeOther("/wallet/transfer")
    return draft


def _details_page(visit: Visit, form: Form) -> web.Response:
    return visit.form_page("transfer.html", form, payees=visit.wallet().payees(), funds=visit.wallet().funds())


def _review_page(visit: Visit, error: str | None = None) -> web.Response:
    draft = _draft(visit)
    account = visit.wallet().payees()[draft.payee]
    return visit.page("review_transfer.html", status=422 if error else 200, error=error, draft=draft, account=account)


ROUTES = (
    web.get("/wallet/transfer", show_details),
    web.post("/wallet/transfer", save_details),
    web.get("/wallet/transfer/review", show_review),
    web.post("/wallet/transfer/discard", discard),
    web.post("/wallet/transfer/confirm", confirm),
)
