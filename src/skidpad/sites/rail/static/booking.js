// The three steps from a chosen train to an order.
import { api, get } from "./api.js";
import { actions, backLink, checkbox, form, selectField, submitButton, textField } from "./controls.js";
import { h } from "./dom.js";
import { columns, facts, fareName, page, ticket, total } from "./parts.js";
import { go, withQuery } from "./router.js";
import { settings, t } from "./settings.js";
import { thank } from "./thanks.js";

function step(number, title, ...content) {
  return page(title, t("Step {number} of 3", { number }), columns(...content));
}

function pricedTicket(draft) {
  const lines = facts(
    [fareName(draft.fare), `${draft.passengers} × ${draft.each}`],
    draft.discount && [t("Railcard"), draft.discount],
  );
  return ticket(draft.journey, lines, total(t("Total"), draft.total));
}

export async function chooseFare({ query }) {
  const { journey, passengers, fares } = await get(withQuery("/offer", query));
  const search = { from: journey.from, to: journey.to, date: journey.date, passengers: String(passengers) };
  const option = ([fare, price]) => {
    const checked = fare === (query.fare in fares ? query.fare : "standard");
    const radio = h("input.tick", { id: `fare-${fare}`, type: "radio", name: "fare", value: fare, checked });
    return h("div.option", {}, h("label.check", {}, radio, fareName(fare)), h("span.price", {}, price));
  };
  const seating = Object.entries(settings.seating).map(([value, text]) => [value, t(text)]);
  const send = async (fields) => {
    await api("PUT", "/booking", { ...search, service: String(journey.service), ...fields });
    await go("/booking/passengers");
  };
  const choices = form(
    "card",
    send,
    h("fieldset", {}, h("legend", {}, t("Fare for each passenger")), Object.entries(fares).map(option)),
    h("div.grid", {}, selectField("seating", t("Seat preference"), seating, query.seating)),
    checkbox("bike", t("Reserve a bike space"), Boolean(query.bike)),
    actions(backLink(withQuery("/journeys", search)), submitButton("continue", t("Continue"))),
  );
  return step(1, t("Choose your fare"), choices, ticket(journey, facts([t("Passengers"), passengers])));
}

function passengersStep(draft) {
  const { journey, passengers, fare, seating } = draft;
  const { from, to, date, service } = journey;
  const chosen = { from, to, date, service, passengers, fare, seating, ...(draft.bike && { bike: 1 }) };
  const names = draft.names ?? [draft.booker];
  const fields = Array.from({ length: passengers }, (_, index) =>
    textField(`passenger-${index + 1}`, t("Passenger {number}", { number: index + 1 }), names[index]),
  );
  const send = async (typed) => {
    await api("PUT", "/booking/passengers", typed);
    await go("/booking/review");
  };
  const details = form(
    "card",
    send,
    h("p.quiet", {}, t("Give each full name as it is in the passport.")),
    h("div.grid", {}, fields),
    actions(backLink(withQuery("/booking/fare", chosen)), submitButton("continue", t("Continue"))),
  );
  return step(2, t("Who is travelling?"), details, pricedTicket(draft));
}

export async function namePassengers() {
  return passengersStep(await get("/booking"));
}

export async function reviewBooking() {
  const draft = await get("/booking");
  if (!draft.names) return { ...passengersStep(draft), url: "/booking/passengers" };
  const order = form(
    "card",
    async () => thank("order", await api("POST", "/booking/order", {})),
    facts(
      [t("Passengers"), draft.names.join(", ")],
      [t("Seat preference"), t(settings.seating[draft.seating])],
      [t("Bike space"), draft.bike ? t("Yes") : t("No")],
      [t("Payment"), t("Card ending in 4417")],
    ),
    h("p.quiet", {}, t("Your card is charged as soon as you order.")),
    actions(backLink("/booking/passengers"), submitButton("submit-order", t("Submit Order"))),
  );
  return step(3, t("Review your order"), order, pricedTicket(draft));
}
