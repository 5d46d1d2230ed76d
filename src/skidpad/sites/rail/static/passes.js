// Choosing and buying a season pass.
import { api, get } from "./api.js";
import { actions, backLink, dateField, form, submitButton } from "./controls.js";
import { h } from "./dom.js";
import { columns, facts, fareName, page, table, total } from "./parts.js";
import { go, withQuery } from "./router.js";
import { settings, t } from "./settings.js";
import { thank } from "./thanks.js";

const terms = (pass) => facts([t("Valid for"), t("{days} days", pass)], [t("Class"), fareName(pass.fare)]);

function summary(pass, priceLabel) {
  return h("aside.card.ticket", {}, h("h2", {}, pass.product), terms(pass), total(priceLabel, pass.price));
}

export async function listPasses() {
  const { offered, held } = await get("/passes");
  const card = (pass) =>
    h(
      `article.card.teaser.${pass.fare}`,
      {},
      h("h2", {}, h("a.pass-link", { id: `pass-${pass.product}`, href: `/passes/${pass.product}` }, pass.product)),
      h("p", {}, pass.blurb),
      terms(pass),
      h("p.amount", {}, pass.price),
    );
  const rows = held.map((pass) => [pass.product, pass.starts]);
  return page(
    t("Season passes"),
    t("One pass covers every train, for a month or a year."),
    h("div.tiles", {}, offered.map(card)),
    held.length > 0 && table("held-passes", [t("Your pass"), t("First day")], rows),
  );
}

export async function showPass({ product, query }) {
  const pass = await get(`/passes/${product}`);
  const send = async (fields) => {
    await api("PUT", "/new-pass", { product, ...fields });
    await go("/passes/review");
  };
  const choice = form(
    "card",
    send,
    h("p.quiet", {}, t("Your pass can start on any day from {since} to {until}.", settings.calendar)),
    h("div.grid", {}, dateField("starts", t("First day"), query.starts)),
    actions(backLink("/passes"), submitButton("continue", t("Continue"))),
  );
  return page(pass.product, pass.blurb, columns(choice, summary(pass, t("Pass price"))));
}

export async function reviewPass() {
  const pass = await get("/new-pass");
  const order = form(
    "card",
    async () => thank("order", await api("POST", "/new-pass/order", {})),
    facts([t("Holder"), pass.holder], [t("First day"), pass.starts], [t("Payment"), t("Card ending in 4417")]),
    h("p.quiet", {}, t("Your card is charged as soon as you order.")),
    actions(
      backLink(withQuery(`/passes/${pass.product}`, { starts: pass.starts })),
      submitButton("submit-order", t("Submit Order")),
    ),
  );
  return page(t("Review your order"), pass.blurb, columns(order, summary(pass, t("Total"))));
}
