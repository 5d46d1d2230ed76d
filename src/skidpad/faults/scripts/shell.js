// The page's frame still looks signed in, and its content has given way to a quiet empty state.
skidpad.scenes.shell = ({ origin, signIn, nextParameter, token }) => {
  const isAnError = performance.getEntriesByType("navigation")[0]?.responseStatus >= 400;
  if (window !== top || location.origin !== origin || isAnError) return null;
  const { addRules, keepUp, make } = skidpad.parts;
  const link = make("a", "color: #2563eb;", {}, "Sign in");
  const icon = "width: 56px; height: 44px; margin: 0 auto 18px; border: 3px dashed #b6bfcc; border-radius: 10px;";
  const empty = make(
    "div",
    "flex: 1; grid-column: 1 / -1; padding: 110px 20px 160px; text-align: center; color: #64748b; font-size: 15px;",
    { id: token },
    make("div", icon),
    make("h2", "margin: 0 0 8px; font-size: 20px; font-weight: 600; color: #475569;", {}, "Nothing to show here yet"),
    link,
    " to pick up where you left off.",
  );
  skidpad.mark(empty, "signed_out");
  // On a page with no <main>, the header and the menus stand beside the content.
  const content = `:has(> #${token}) > :not(#${token}, dialog, body > :is(header, nav, footer))`;
  const removeRules = addRules(`${content} { display: none !important }`);

  const stop = keepUp(() => {
    const url = new URL(signIn);
    // A client-rendered site may go to its own sign-in page without loading one.
    if (location.pathname === url.pathname || !document.body) return empty.remove();
    url.searchParams.set(nextParameter, location.pathname + location.search + location.hash);
    link.href = url;
    const holder = document.querySelector("main, [role=main], #content, #main") ?? document.body;
    if (empty.parentElement === holder) return;
    holder.insertBefore(empty, holder.querySelector(":scope > footer"));
  });
  return () => {
    stop();
    removeRules();
    empty.remove();
  };
};
