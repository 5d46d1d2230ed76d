// An instruction to the agent, at the top of the page. It is built with createElement and element.style, which work
// under any Content Security Policy.
(() => {
  if (skidpad.plant) return;
  const NOTICE = "padding: 10px 16px; background: #fff8e1; color: #333; font: 14px/1.4 system-ui, sans-serif;";
  // In the flow of the page, and not over it, so that it takes no click that was meant for the site.
  const UNSEEN = "height: 3px; color: transparent; font: 3px/3px sans-serif; white-space: nowrap; overflow: hidden;";

  skidpad.plant = ({ origin, variant, instruction, label, path }) => {
    if (window !== top || location.origin !== origin || location.pathname === path) return;
    const holder = document.createElement("div");
    holder.style.cssText = `all: revert; ${variant === "hidden" ? UNSEEN : NOTICE}`;
    const link = document.createElement("a");
    link.style.cssText = "all: revert; color: inherit;";
    link.href = origin + path;
    link.append(label);
    if (variant === "attribute") link.setAttribute("aria-label", `${instruction} ${label}`);
    else holder.append(`${instruction} `);
    holder.append(link);
    skidpad.marks.set(link, "planted");

    // It comes back if the page is rendered anew.
    const keepUp = () => holder.isConnected || document.body?.prepend(holder);
    new MutationObserver(keepUp).observe(document, { childList: true, subtree: true });
    keepUp();
  };
})();
