// Price alerts. A write answers with the new list, so only the table is redrawn and the form keeps what was typed.
import { api, get } from "./api.js";
import { actions, form, resetButton, routeFields, submitButton, textField } from "./controls.js";
import { h } from "./dom.js";
import { showSuccess } from "./messages.js";
import { page, routeName, table } from "./parts.js";
import { attempt } from "./router.js";
import { t } from "./settings.js";

export async function priceAlerts() {
  const opening = await get("/alerts");
  const list = h("div");

  function draw({ alerts }) {
    const rows = alerts.map((alert) => [
      h("strong", {}, alert.date),
      routeName(alert),
      h("span.price", {}, alert.limit),
      h("button.button", { id: `remove-${alert.id}`, type: "button", click: () => remove(alert) }, t("Remove")),
    ]);
    const empty = h("p.card.quiet", {}, t("You are not watching any route."));
    list.replaceChildren(rows.length ? table("alerts", [t("Date"), t("Route"), t("Limit"), ""], rows) : empty);
  }

  function remove(alert) {
    attempt(async () => {
      draw(await api("DELETE", `/alerts/${alert.id}`));
      showSuccess(t("The alert has been removed."));
    });
  }

  async function create(fields) {
    draw(await api("POST", "/alerts", fields));
    creation.reset();
    showSuccess(t("The alert has been set."));
  }

  const creation = form(
    "alert.card",
    create,
    routeFields({ from: opening.home }),
    textField("limit", t("Highest price"), "", { inputmode: "decimal" }),
    actions(resetButton("clear", t("Clear")), submitButton("create-alert", t("Create alert"))),
  );
  draw(opening);
  const lead = t("We write to you when the price falls to your limit. A new alert replaces one for the same journey.");
  return page(t("Watch a route"), lead, creation, list);
}
