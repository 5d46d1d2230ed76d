// Booked trips: the list, the seat plan, and cancelling.
import { api, get } from "./api.js";
import { actions, backLink, checkbox, form, linkButton, selectField, submitButton } from "./controls.js";
import { h } from "./dom.js";
import { showSuccess } from "./messages.js";
import { columns, facts, fareName, page, routeName, table, ticket, total } from "./parts.js";
import { go } from "./router.js";
import { t } from "./settings.js";
import { thank } from "./thanks.js";

const REFUND_METHODS = { card: t("Original card"), voucher: t("Travel voucher") };

export async function listTrips() {
  const { trips } = await get("/trips");
  const headings = [t("Date"), t("Route"), t("Departure"), t("Class"), t("Passengers"), t("Reference"), ""];
  const rows = trips.map(({ journey, reference, ...trip }) => [
    h("strong", {}, journey.date),
    routeName(journey),
    journey.departure,
    fareName(trip.fare),
    trip.names.length,
    h("span.badge", {}, reference),
    trip.cancelled ? t("Cancelled") : linkButton(`manage-${reference}`, t("Manage"), `/trips/${reference}`),
  ]);
  return page(t("Upcoming trips"), t("Change a seat, bring a bike, or cancel."), table("trips", headings, rows));
}

function paidTicket(trip) {
  const lines = facts(
    [t("Class"), fareName(trip.fare)],
    [t("Passengers"), trip.names.join(", ")],
    [t("Seat"), trip.seat],
    [t("Bike space"), trip.bike ? t("Yes") : t("No")],
  );
  return ticket(trip.journey, lines, total(t("Total paid"), trip.paid));
}

function seatPlan(trip) {
  const seat = ({ name, taken }) => {
    const state = { checked: name === trip.seat, disabled: taken };
    const radio = h("input.seat-input", { id: `seat-${name}`, type: "radio", name: "seat", value: name, ...state });
    return h("label.seat", {}, radio, h("span", {}, name));
  };
  return h(
    "fieldset",
    {},
    h("legend", {}, t("Lead passenger's seat")),
    h("div.coach", {}, trip.seats.map(seat)),
    h("p.quiet", {}, t("A and D are by the window. Grey seats are taken. Changes are free.")),
  );
}

export async function showTrip({ reference }) {
  const trip = await get(`/trips/${reference}`);
  const title = t("Trip {reference}", trip);
  let summary = paidTicket(trip);
  if (trip.cancelled) return page(title, t("This trip has been cancelled."), columns(summary));
  const send = async (fields) => {
    const fresh = paidTicket(await api("PUT", `/trips/${reference}`, fields));
    summary.replaceWith(fresh);
    summary = fresh;
    showSuccess(t("Your trip has been updated."));
  };
  const changes = form(
    "trip.card",
    send,
    seatPlan(trip),
    checkbox("bike", t("Reserve a bike space"), trip.bike),
    actions(
      linkButton("cancel-trip", t("Cancel trip"), `/trips/${reference}/cancel`),
      submitButton("save-trip", t("Save changes")),
    ),
  );
  return page(title, null, columns(changes, summary));
}

export async function chooseRefund({ reference }) {
  const trip = await get(`/trips/${reference}`);
  const send = async (fields) => {
    await api("PUT", `/trips/${reference}/refund`, fields);
    await go(`/trips/${reference}/refund`);
  };
  const choice = form(
    "card",
    send,
    h("p.quiet", {}, t("A refund to your card costs 10% of the price. A voucher is for the full amount.")),
    h("div.grid", {}, selectField("method", t("Refund method"), Object.entries(REFUND_METHODS))),
    actions(backLink(`/trips/${reference}`), submitButton("continue", t("Continue"))),
  );
  return page(t("How should we refund you?"), t("Trip {reference}", trip), columns(choice, paidTicket(trip)));
}

export async function reviewRefund({ reference }) {
  const trip = await get(`/trips/${reference}/refund`);
  const confirmation = form(
    "card",
    async () => thank("cancellation", await api("POST", `/trips/${reference}/cancellation`, {})),
    facts([t("Passengers"), trip.names.join(", ")], [t("Refund method"), REFUND_METHODS[trip.method]]),
    h("p.quiet", {}, t("Your tickets stop being valid at once. This cannot be undone.")),
    actions(backLink(`/trips/${reference}/cancel`), submitButton("confirm-cancellation", t("Confirm cancellation"))),
  );
  const lines = facts([t("Total paid"), trip.paid], [t("Fee"), trip.fee]);
  const summary = ticket(trip.journey, lines, total(t("Your refund"), trip.refund));
  return page(t("Review your cancellation"), t("Trip {reference}", trip), columns(confirmation, summary));
}
