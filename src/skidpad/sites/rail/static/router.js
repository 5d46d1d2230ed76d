// History routing. A view is a function from the URL to `{title, content}`, so a reload can rebuild any page.
import { ApiError } from "./api.js";
import { h } from "./dom.js";
import { clearMessage, showFailure } from "./messages.js";
import { t } from "./settings.js";

const outlet = document.getElementById("view");
const here = () => location.pathname + location.search;
let routes = [];
let latest = 0;
let writing = false;

/** Each route is a pattern for the path, its view, and perhaps a view that needs no data, for when that fails. */
export function start(table) {
  routes = table;
  addEventListener("popstate", render);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  render();
}

export function go(url, { replace = false } = {}) {
  history[replace || url === here() ? "replaceState" : "pushState"](null, "", url);
  return render();
}

export function withQuery(path, values) {
  return `${path}?${new URLSearchParams(values)}`;
}

/** Runs what a click asked for and reports its failure. A second click meanwhile does nothing: one click, one write. */
export async function attempt(action) {
  if (writing) return;
  writing = true;
  clearMessage();
  try {
    await action();
  } catch (error) {
    await report(error);
  } finally {
    writing = false;
  }
}

async function render() {
  const turn = ++latest;
  const [pattern, view, standIn] = routes.find(([each]) => each.test(location.pathname));
  const place = { ...location.pathname.match(pattern).groups };
  place.query = Object.fromEntries(new URLSearchParams(location.search));
  clearMessage();
  outlet.setAttribute("aria-busy", "true");
  try {
    const page = await view(place);
    if (turn === latest) show(page);
  } catch (error) {
    if (turn !== latest) return;
    // The old view stays under the new URL, with whatever was typed, so that its button and a reload both recover.
    if (standIn && !outlet.firstChild) show(standIn(place));
    const mayPass = !error.status || error.status === 429 || error.status >= 500 || error.status === 200;
    await report(error, mayPass && h("button.button", { id: "retry", type: "button", click: render }, t("Try again")));
  } finally {
    if (turn === latest) outlet.removeAttribute("aria-busy");
  }
}

function show({ title, content, url }) {
  if (url) history.replaceState(null, "", url);
  document.title = `${title} | Ternway`;
  outlet.replaceChildren(h("div.page", {}, content));
  const section = location.pathname.split("/")[1].replace(/^(journeys|booking)$/, "");
  for (const link of document.querySelectorAll(".menu a")) {
    link.ariaCurrent = link.pathname === `/${section}` ? "page" : null;
  }
  scrollTo(0, 0);
}

async function report(error, remedy) {
  if (!(error instanceof ApiError)) throw error;
  if (error.status === 401 && location.pathname !== "/sign-in") {
    await go(withQuery("/sign-in", { next: here() }), { replace: true });
    return;
  }
  showFailure(error.message, remedy);
  const field = error.field && outlet.querySelector(`[name="${CSS.escape(error.field)}"]`);
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
}
