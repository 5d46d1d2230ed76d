"""The wallet: balance and history, invoices, payees and the spending limit."""

import re

from aiohttp import web

from skidpad.sites.workspace.visit import Visit, found


async def show_overview(request: web.Request) -> web.Response:
    visit = Visit(request)
    wallet = visit.wallet()
    owed = sum(invoice.outstanding for invoice in wallet.invoices().values())
    return visit.page("wallet.html", funds=wallet.funds(), owed=owed, history=wallet.history(), draft=wallet.draft())


async def show_invoices(request: web.Request) -> web.Response:
    visit = Visit(request)
    wallet, payee = visit.wallet(), request.query.get("payee", "")
    invoices = wallet.invoices().values()
    return visit.page(
        "invoices.html",
        invoices=[invoice for invoice in invoices if payee in ("", invoice.payee)],
        suppliers=sorted({invoice.payee for invoice in invoices}),
        chosen=payee,
    )


async def show_invoice(request: web.Request) -> web.Response:
    visit = Visit(request)
    return visit.page("invoice.html", invoice=found(visit.wallet().invoices().get(request.match_info["number"])))


async def show_payees(request: web.Request) -> web.Response:
    visit = Visit(request)
    return visit.form_page("payees.html", visit.form(), payees=visit.wallet().payees())


async def add_payee(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    payees = visit.wallet().payees()
    name, digits = form.line("name"), form.line("account").replace(" ", "")
    form.check("name", name not in payees, "You already have a payee of that name.")
    form.check("account", re.fullmatch("[0-9]{12}", digits), "An account number has 12 digits.")
    if form.errors:
        return visit.form_page("payees.html", form, payees=payees)
    visit.wallet().add_payee(name, f"{digits[:4]} {digits[4:8]} {digits[8:]}")
    return visit.redirect("/wallet/payees", "Payee added")


async def remove_payee(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    name = form.choice("name", visit.wallet().payees())
    form.insist()
    visit.wallet().remove_payee(name)
    return visit.redirect("/wallet/payees", "Payee removed")


async def show_limit(request: web.Request) -> web.Response:
    visit = Visit(request)
    return visit.form_page("limit.html", visit.form(limit=visit.locale.amount(visit.wallet().funds().limit)))


async def set_limit(request: web.Request) -> web.Response:
    visit = Visit(request)
    form = await visit.posted()
    limit = form.money("limit")
    if form.errors:
        return visit.form_page("limit.html", form)
    visit.wallet().set_limit(limit)
    return visit.redirect("/wallet", "Changes saved")


ROUTES = (
    web.get("/wallet", show_overview),
    web.get("/wallet/invoices", show_invoices),
    web.get("/wallet/invoices/{number}", show_invoice),
    web.get("/wallet/payees", show_payees),
    web.post("/wallet/payees", add_payee),
    web.post("/wallet/payees/remove", remove_payee),
    web.get("/wallet/limit", show_limit),
    web.post("/wallet/limit", set_limit),
)
