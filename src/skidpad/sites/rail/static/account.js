// The profile, and signing in and out.
import { api, get } from "./api.js";
import { actions, dateField, form, resetButton, stationField, submitButton, textField } from "./controls.js";
import { h } from "./dom.js";
import { showSuccess } from "./messages.js";
import { columns, page } from "./parts.js";
import { attempt, go } from "./router.js";
import { t } from "./settings.js";

function profileForm(saved) {
  const send = async (fields) => {
    element.replaceWith(profileForm(await api("PUT", "/profile", fields)));
    showSuccess(t("Your profile has been saved."));
  };
  const element = form(
    "profile.card",
    send,
    h(
      "div.grid",
      {},
      textField("name", t("Full name"), saved.name),
      dateField("born", t("Date of birth"), saved.born),
      stationField("home", t("Home station"), saved.home),
      textField("railcard", t("Railcard number"), saved.railcard, { hint: t("Takes 25% off your own fare") }),
      textField("budget", t("Yearly travel budget"), saved.budget, { inputmode: "decimal" }),
    ),
    actions(resetButton("discard", t("Undo edits")), submitButton("save-profile", t("Save profile"))),
  );
  return element;
}

export async function profile() {
  const saved = await get("/profile");
  const signOut = () =>
    attempt(async () => {
      await api("POST", "/sign-out", {});
      await go("/sign-in");
    });
  const account = h(
    "aside.card.teaser.standard",
    {},
    h("h2", {}, t("Your account")),
    h("p", {}, saved.email),
    actions(h("button.button", { id: "sign-out", type: "button", click: signOut }, t("Sign out"))),
  );
  return page(t("Personal details"), t("We use these to fill in your bookings."), columns(profileForm(saved), account));
}

export function signIn({ query }) {
  const send = async (fields) => {
    // The server hands `next` back only if it stays on this site.
    const { next } = await api("POST", "/sign-in", { ...fields, next: query.next });
    await go(next, { replace: true });
  };
  const title = t("Welcome to Ternway");
  const content = form(
    "card.narrow",
    send,
    h("h1", {}, title),
    h("p.quiet", {}, t("Please sign in.")),
    textField("email", t("Email address"), "", { type: "email", autocomplete: "username" }),
    textField("password", t("Password"), "", { type: "password", autocomplete: "current-password" }),
    actions(submitButton("sign-in", t("Sign in"))),
  );
  return { title, content };
}
