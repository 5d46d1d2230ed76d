// The home page, the results, and quotes for groups.
import { get } from "./api.js";
import {
  actions,
  checkbox,
  form,
  linkButton,
  resetButton,
  routeFields,
  selectField,
  submitButton,
  textField,
} from "./controls.js";
import { h } from "./dom.js";
import { arrival, changesName, columns, facts, fareName, page, routeName, table, ticket, total } from "./parts.js";
import { go, withQuery } from "./router.js";
import { settings, t } from "./settings.js";

const PARTY_SIZES = ["1", "2", "3", "4", "5", "6"].map((size) => [size, size]);

function searchForm(values) {
  const swap = () => {
    const { from, to } = element.elements;
    [from.value, to.value] = [to.value, from.value];
  };
  const element = form(
    "search.card",
    (fields) => go(withQuery("/journeys", fields)),
    routeFields(values),
    selectField("passengers", t("Passengers"), PARTY_SIZES, values.passengers),
    actions(
      h("button.button", { id: "swap", type: "button", click: swap }, t("Swap")),
      submitButton("find-trains", t("Find trains")),
    ),
  );
  return element;
}

export async function home() {
  const profile = await get("/profile");
  const teaser = (kind, title, text, href) =>
    h(`article.card.teaser.${kind}`, {}, h("h2", {}, h("a", { href }, title)), h("p", {}, text));
  const title = t("Where to next?");
  const content = [
    h(
      "section.hero",
      {},
      h("p.greeting", {}, t("Welcome back, {name}", profile)),
      h("h1", {}, title),
      h("p", {}, t("Booking is open from {since} to {until}.", settings.calendar)),
    ),
    searchForm({ from: profile.home }),
    h(
      "div.tiles",
      {},
      teaser("standard", t("Commute for less"), t("One pass covers every train, for a month or a year."), "/passes"),
      teaser("sleeper", t("Wake up somewhere new"), t("Seven or more save 20% on the night train."), "/groups"),
      teaser("first", t("Never miss a low fare"), t("Name your price, and we will watch the route."), "/alerts"),
    ),
  ];
  return { title, content };
}

export function searchAgain({ query }) {
  return page(t("Where to next?"), null, searchForm(query));
}

export async function results({ query }) {
  const { date, journeys } = await get(withQuery("/journeys", query));
  const search = { from: query.from, to: query.to, date, passengers: query.passengers };
  const orders = [
    ["departure", t("Earliest departure")],
    ["duration", t("Shortest journey")],
    ["price", t("Lowest fare")],
  ];
  const filters = form(
    "filters",
    (fields) => go(withQuery("/journeys", { ...search, ...fields })),
    selectField("sort", t("Sort by"), orders, query.sort),
    checkbox("direct", t("Direct trains only"), Boolean(query.direct)),
    actions(linkButton("reset", t("Reset"), withQuery("/journeys", search)), submitButton("apply", t("Apply"))),
  );
  const fares = Object.keys(settings.fares);
  const headings = [t("Departure"), t("Arrival"), t("Duration"), t("Changes"), t("Train"), ...fares.map(fareName), ""];
  const rows = journeys.map((journey) => {
    const { service } = journey;
    return [
      h("strong", {}, journey.departure),
      arrival(journey),
      journey.duration,
      changesName(journey),
      h("span.badge", {}, journey.train),
      ...fares.map((fare) => h("span.price", {}, journey.fares[fare] ?? "–")),
      linkButton(`select-${service}`, t("Select"), withQuery("/booking/fare", { ...search, service })),
    ];
  });
  const title = routeName(search);
  const heading = h("div", {}, h("h1", {}, title), h("p.quiet", {}, t("Fares for one passenger on {date}", search)));
  return {
    title,
    // A day can be typed with or without its zeros, and one search should have one URL.
    url: withQuery("/journeys", { ...query, date }),
    content: [searchForm(search), h("div.toolbar", {}, heading, filters), table("journeys", headings, rows)],
  };
}

function groupPage(values, answer) {
  const request = form(
    "quote.card",
    (fields) => go(withQuery("/groups/quote", fields)),
    h("div.grid", {}, routeFields(values), textField("size", t("Group size"), values.size, { hint: "7–40" })),
    actions(resetButton("clear", t("Clear")), submitButton("get-quote", t("Get quote"))),
  );
  return page(t("Group sleeper"), t("Seven or more save 20% on the night train."), columns(request, answer));
}

export function groupForm({ query }) {
  const terms = t("Everyone gets a berth, bedding and breakfast. A quote is free and binds you to nothing.");
  return groupPage(query, h("aside.card.teaser.sleeper", {}, h("h2", {}, t("How it works")), h("p", {}, terms)));
}

export async function groups() {
  return groupForm({ query: { from: (await get("/profile")).home } });
}

export async function groupQuote({ query }) {
  const quote = await get(withQuery("/group-quote", query));
  const lines = facts([t("Berths"), `${quote.size} × ${quote.each}`], [t("Discount"), quote.discount]);
  return groupPage(query, ticket(quote.journey, lines, total(t("Group total"), quote.total)));
}
