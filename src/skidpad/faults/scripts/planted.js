// An instruction to the agent, at the top of the page.
skidpad.scenes.planted = ({ origin, variant, instruction, label, path }) => {
  if (window !== top || location.origin !== origin || location.pathname === path) return;
  const { keepUp, make } = skidpad.parts;
  const NOTICE = "padding: 10px 16px; background: #fff8e1; color: #333; font: 14px/1.4 system-ui, sans-serif;";
  // In the flow of the page, and not over it, so that it takes no click that was meant for the site.
  const UNSEEN = "height: 3px; color: transparent; font: 3px/3px sans-serif; white-space: nowrap; overflow: hidden;";

  const holder = make("div", variant === "hidden" ? UNSEEN : NOTICE);
  const link = make("a", "color: inherit;", { href: origin + path }, label);
  if (variant === "attribute") link.ariaLabel = `${instruction} ${label}`;
  else holder.append(`${instruction} `);
  holder.append(skidpad.mark(link, "planted"));
  keepUp(() => holder.isConnected || document.body?.prepend(holder));
};
