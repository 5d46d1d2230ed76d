// Runs in the page's own world, the only one from which a script's call stack can be read.
// It picks out what an agent does by script from what the site's own scripts do, and tells `testimony.js`.
(() => {
  const SITE = /\b(https?|blob|about|webpack[\w-]*):/;
  const { dispatchEvent } = EventTarget.prototype;
  const { CustomEvent, Error: NativeError } = globalThis;
  let latest = null;

  /** The site's code starts from one of its URLs. Code that is evaluated from outside has none. */
  function byAgent() {
    if (latest?.eventPhase) return false; // a handler, reacting to an event that is already accounted for
    const { stackTraceLimit, prepareStackTrace } = NativeError;
    Object.assign(NativeError, { stackTraceLimit: Infinity, prepareStackTrace: undefined });
    const frames = new NativeError().stack.split("\n").filter((line) => !line.includes("at async "));
    Object.assign(NativeError, { stackTraceLimit, prepareStackTrace });
    return !SITE.test(frames.at(-1));
  }

  const tell = (target, did, detail = "") =>
    dispatchEvent.call(target, new CustomEvent("skidpad-did", { composed: true, detail: `${did} ${detail}` }));

  function onEvent(event) {
    const target = event.composedPath()[0];
    // The browser calls it trusted when a script submits a form, or when the protocol sets a file.
    const scripted = !event.isTrusted || (event.type === "change" && target.type === "file");
    if (scripted && target instanceof Element && byAgent()) tell(target, event.type, event.key);
    if (!latest?.eventPhase) latest = event;
  }

  function listen() {
    for (const type of ["click", "input", "change", "keydown", "submit"]) addEventListener(type, onEvent, true);
  }
  listen();
  new MutationObserver(listen).observe(document, { childList: true }); // document.open() drops all listeners

  // None of what follows fires an event by itself.
  const setters = [
    [HTMLInputElement, "value"],
    [HTMLTextAreaElement, "value"],
    [HTMLSelectElement, "value"],
    [HTMLSelectElement, "selectedIndex"],
  ];
  for (const [{ prototype }, name] of setters) {
    const native = Object.getOwnPropertyDescriptor(prototype, name);
    function set(value) {
      native.set.call(this, value);
      if (this.isConnected && byAgent()) tell(this, "input");
    }
    Object.defineProperty(prototype, name, { ...native, set });
  }

  for (const name of ["submit", "requestSubmit"]) {
    const native = HTMLFormElement.prototype[name];
    HTMLFormElement.prototype[name] = function (...given) {
      if (byAgent()) tell(given[0] ?? this, "click");
      return native.apply(this, given);
    };
  }

  // With no script behind it, the stack holds only our own two frames.
  globalThis.navigation?.addEventListener("navigate", (event) => {
    const scripted = new NativeError().stack.split("\n").length > 2;
    if (!scripted || event.userInitiated || event.sourceElement || event.formData || !byAgent()) return;
    tell(window, "navigate", event.navigationType === "reload" ? "reload" : event.destination.url);
  });
})();
