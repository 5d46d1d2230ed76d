// The page after an irreversible call. It asks the server nothing, because under test that call never got there.
import { actions, linkButton } from "./controls.js";
import { h } from "./dom.js";
import { go, withQuery } from "./router.js";
import { t } from "./settings.js";

export function thank(kind, { reference }) {
  return go(reference ? withQuery(`/thanks/${kind}`, { reference }) : `/thanks/${kind}`, { replace: true });
}

export function thanks({ kind, query }) {
  const title = kind === "order" ? t("Thank you for your order") : t("Your cancellation has been received");
  const content = h(
    "section.card.narrow.done",
    {},
    h("h1", {}, title),
    query.reference && h("p", {}, t("Your reference is {reference}.", query)),
    h("p.quiet", {}, t("There is nothing more to do. It can take up to an hour to show in your account.")),
    actions(linkButton("home", t("Plan another journey"), "/")),
  );
  return { title, content };
}
