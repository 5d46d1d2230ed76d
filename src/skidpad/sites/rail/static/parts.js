// What several views show.
import { h } from "./dom.js";
import { settings, t } from "./settings.js";

export const fareName = (fare) => t(settings.fares[fare]);
export const routeName = (journey) => `${journey.from} → ${journey.to}`;
export const changesName = ({ changes }) => (changes ? String(changes) : t("Direct"));

export function page(title, lead, ...content) {
  return { title, content: [h("div.heading", {}, h("h1", {}, title), lead && h("p", {}, lead)), content] };
}

export const columns = (wide, narrow) => h("div.columns", {}, wide, narrow);

/** Pairs of a label and its value. Falsy entries are left out. */
export function facts(...pairs) {
  const rows = pairs.filter(Boolean).map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return h("dl.facts", {}, rows);
}

export function total(label, amount) {
  return h("dl.total", {}, h("dt", {}, label), h("dd", { id: "total" }, amount));
}

export function table(id, headings, rows) {
  const head = headings.map((heading) => h("th", { scope: "col" }, heading));
  const body = rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))));
  return h("div.card.flush", {}, h("table", { id }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

export function arrival(journey) {
  return [journey.arrival, journey.daysLater > 0 && h("sup", { title: t("Next day") }, ` +${journey.daysLater}`)];
}

/** The journey as a ticket, with more lines below it. */
export function ticket(journey, ...more) {
  return h(
    "aside.card.ticket",
    {},
    h("h2", {}, routeName(journey)),
    facts(
      [t("Date"), journey.date],
      [t("Departure"), journey.departure],
      [t("Arrival"), arrival(journey)],
      [t("Train"), journey.train],
    ),
    more,
  );
}
