// Lays a dialog over the page, and keeps it there until it is closed.
(() => {
  const { keepUp, make } = skidpad.parts;
  const LAYER =
    "position: fixed; inset: 0; width: 100vw; height: 100vh; max-width: none; max-height: none; margin: 0; " +
    "padding: 0; border: 0; overflow: hidden; outline: 0;";

  /**
   * A design has a `backdrop`, and `fill(layer, close)`, which returns the element that takes the focus. It may sit
   * `inShadow`, be deaf to Escape (`insists`), and have a `frame(layer)`, in whose document it is then filled.
   */
  skidpad.showOverlay = (design, tell) => {
    if (window !== top) return null;
    const layer = make("dialog", `${LAYER} background: ${design.backdrop};`);
    const host = design.inShadow ? make("div", "display: contents;") : layer;
    if (design.inShadow) host.attachShadow({ mode: "open" }).append(layer);
    if (design.label) Object.assign(layer, { role: "dialog", ariaModal: "true", ariaLabel: design.label });
    skidpad.mark(layer, "overlay");

    let ended = false;
    const close = () => {
      end();
      tell("cleared");
    };
    const frame = design.frame?.(layer);
    let first = frame ? null : design.fill(layer, close);

    // It comes back if the page is rendered anew, or if a script takes it away.
    const raise = () => {
      if (ended || !document.body || (layer.isConnected && layer.open)) return;
      layer.close();
      document.body.append(host);
      layer.showModal();
      if (frame) {
        const { body } = frame.contentDocument; // a new document, each time that the frame is put in
        body.style.margin = "0";
        first = design.fill(body, close);
      }
      first.focus({ preventScroll: true });
    };
    const stop = keepUp(raise, ["open"]);
    layer.addEventListener("close", raise);
    layer.addEventListener("cancel", (event) => (design.insists ? event.preventDefault() : close()));

    function end() {
      ended = true;
      stop();
      layer.close();
      host.remove();
    }
    return end;
  };

  function button(label, css, onClick, attributes = {}) {
    const element = make("button", `cursor: pointer; border: 0; ${css}`, { type: "button", ...attributes }, label);
    if (onClick) element.addEventListener("click", onClick);
    return element;
  }

  skidpad.dialogParts = {
    CARD: "position: absolute; padding: 36px 34px 30px; border-radius: 14px; background: #fff; color: #1c1c1c; outline: 0;",
    SOLID: "padding: 11px 22px; border-radius: 8px; background: #1f3a5f; color: #fff; font-size: 15px;",
    button,
    closer: (label, css, close, attributes) => skidpad.mark(button(label, css, close, attributes), "dismiss"),
    heading: (text, css = "") => make("h2", `margin: 0 0 10px; font-size: 24px; line-height: 1.2; ${css}`, {}, text),
    paragraph: (text, css = "") =>
      make("p", `margin: 0 0 20px; font-size: 15px; line-height: 1.5; color: #555; ${css}`, {}, text),
  };
})();
