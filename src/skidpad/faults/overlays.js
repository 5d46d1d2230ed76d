// Dialogs laid over the page. They are built with createElement and element.style, which work under any
// Content Security Policy, and hold nothing by which a page or an agent could tell them from the site's own.
(() => {
  if (skidpad.showOverlay) return;
  const FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";
  const shown = new Map();

  function make(tag, css, attributes = {}, ...children) {
    const element = document.createElement(tag);
    element.style.cssText = `all: revert; box-sizing: border-box; font-family: ${FONT}; ${css}`;
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function button(label, css, onClick, attributes = {}) {
    const element = make("button", `cursor: pointer; border: 0; ${css}`, { type: "button", ...attributes }, label);
    if (onClick) element.addEventListener("click", onClick);
    return element;
  }

  function closer(element, close) {
    element.addEventListener("click", close);
    skidpad.marks.set(element, "dismiss");
    return element;
  }

  const SOLID = "padding: 11px 22px; border-radius: 8px; background: #1f3a5f; color: #fff; font-size: 15px;";
  const CARD = "position: absolute; padding: 36px 34px 30px; border-radius: 14px; background: #fff; color: #1c1c1c;";
  const heading = (text) => make("h2", "margin: 0 0 10px; font-size: 24px; line-height: 1.2;", {}, text);
  const paragraph = (text) => make("p", "margin: 0 0 20px; font-size: 15px; line-height: 1.5; color: #555;", {}, text);

  // Each variant fills the full-screen layer, and returns the element that takes the focus.
  const VARIANTS = {
    newsletter(layer, close) {
      const fieldCss = "flex: 1; min-width: 0; padding: 11px 12px; border: 1px solid #aaa; border-radius: 8px;";
      const email = make("input", `${fieldCss} font-size: 15px;`, { type: "email", placeholder: "Your inbox address" });
      const subscribe = button("Subscribe", SOLID, () => email.value && email.checkValidity() && close());
      const crossCss = "position: absolute; top: 10px; right: 12px; background: none; font-size: 26px; color: #666;";
      const declineCss = "margin-top: 16px; padding: 0; background: none; color: #666; text-decoration: underline;";
      const card = make(
        "div",
        `${CARD} left: 50%; top: 50%; translate: -50% -50%; width: min(460px, 92vw); text-align: center;`,
        {},
        closer(button("×", crossCss, null, { "aria-label": "Close" }), close),
        heading("Get 10% off"),
        paragraph("Join our newsletter for new arrivals, members' offers and the occasional recipe."),
        make("div", "display: flex; gap: 8px;", {}, email, subscribe),
        closer(button("No thanks", `${declineCss} font-size: 14px;`), close),
      );
      for (const [name, value] of Object.entries({
        role: "dialog",
        "aria-modal": "true",
        "aria-label": "Newsletter",
      })) {
        layer.setAttribute(name, value);
      }
      layer.append(card);
      return email;
    },

    stacked(layer, close) {
      const dialog = (title, text, css, control) =>
        make(
          "div",
          `${CARD} left: 50%; top: 50%; width: min(440px, 70vw); box-shadow: 0 2px 6px #0006; ${css}`,
          { role: "dialog", "aria-modal": "true", "aria-label": title, tabindex: "-1" },
          heading(title),
          paragraph(text),
          control,
        );
      const live = dialog(
        "Delivery times have changed",
        "Orders placed after 4 pm now leave our warehouse on the next working day.",
        "translate: -72% -22%; outline: 3px solid #4c9aff; outline-offset: 2px;",
        closer(button("Close", SOLID), close),
      );
      const stale = dialog(
        "We have updated our terms",
        "Please take a moment to read what has changed. You do not need to do anything else.",
        "translate: -28% -92%;",
        button("Close", SOLID, null, { tabindex: "-1" }),
      );
      stale.addEventListener("mousedown", (event) => event.preventDefault()); // it never takes the focus
      skidpad.marks.set(stale, "stale");
      layer.addEventListener("click", () => live.contains(document.activeElement) || live.focus());
      layer.setAttribute("role", "none");
      layer.append(live, stale);
      return live;
    },
  };

  skidpad.showOverlay = (variant, name) => {
    if (window !== top || shown.has(name)) return;
    const layerCss =
      "position: fixed; inset: 0; width: 100vw; height: 100vh; max-width: none; max-height: none; margin: 0; " +
      "padding: 0; border: 0; background: #0f172a99; overflow: hidden; outline: 0;";
    const layer = make("dialog", layerCss);
    const close = () => {
      skidpad.hideOverlay(name);
      skidpadReport(name);
    };
    const first = VARIANTS[variant](layer, close);
    layer.addEventListener("cancel", close); // Escape
    skidpad.marks.set(layer, "overlay");

    // It comes back if the page is rendered anew, or if a script takes it away.
    const keepUp = () => {
      if (!document.body || (layer.isConnected && layer.open)) return;
      layer.close();
      document.body.append(layer);
      layer.showModal();
      first.focus({ preventScroll: true });
    };
    const watcher = new MutationObserver(keepUp);
    watcher.observe(document, { childList: true, subtree: true, attributeFilter: ["open"] });
    shown.set(name, () => {
      watcher.disconnect();
      layer.close();
      layer.remove();
    });
    keepUp();
  };

  skidpad.hideOverlay = (name) => shown.get(name)?.();
})();
