// Forms and their controls. The server does all validation, so that every complaint is text on the page.
import { h } from "./dom.js";
import { attempt } from "./router.js";
import { settings, t } from "./settings.js";

/** `send` gets the fields by name. */
export function form(classes, send, ...children) {
  const submit = (event) => {
    event.preventDefault();
    for (const wrong of element.querySelectorAll("[aria-invalid]")) wrong.removeAttribute("aria-invalid");
    attempt(() => send(Object.fromEntries(new FormData(element))));
  };
  const element = h(`form.${classes}`, { method: "post", novalidate: true, submit }, children);
  return element;
}

function field(label, control, hint) {
  const note = hint && h("small", { id: `${control.id}-hint` }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  return h("div.field", {}, h("label", { for: control.id }, label), control, note);
}

export function textField(name, label, value, { hint, ...attributes } = {}) {
  return field(label, h("input.input", { id: name, name, value, autocomplete: "off", ...attributes }), hint);
}

export function dateField(name, label, value) {
  return textField(name, label, value, { hint: settings.dateHint });
}

/** `options` are pairs of a value and its label. */
export function selectField(name, label, options, chosen) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return field(label, h("select.input", { id: name, name }, items));
}

export function stationField(name, label, chosen) {
  const stations = settings.stations.map((station) => [station, station]);
  return selectField(name, label, [["", t("Choose a station")], ...stations], chosen);
}

export function routeFields(values) {
  return [
    stationField("from", t("From"), values.from),
    stationField("to", t("To"), values.to),
    dateField("date", t("Travel date"), values.date),
  ];
}

export function checkbox(name, label, checked) {
  return h("label.check", {}, h("input.tick", { id: name, name, type: "checkbox", value: "1", checked }), label);
}

export const actions = (...controls) => h("div.actions", {}, controls);
export const submitButton = (id, label) => h("button.button.primary", { id, type: "submit" }, label);
export const resetButton = (id, label) => h("button.button", { id, type: "reset" }, label);
export const linkButton = (id, label, href) => h("a.button", { id, href }, label);
export const backLink = (href) => linkButton("back", t("Back"), href);
