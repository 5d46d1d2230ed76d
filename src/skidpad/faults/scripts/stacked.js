// Two dialogs overlap. The lower one has the focus, and the upper one is dead.
skidpad.scenes.stacked = (_, tell) => {
  const { make } = skidpad.parts;
  const { CARD, SOLID, button, closer, heading, paragraph } = skidpad.dialogParts;

  const dialog = (title, text, css, control) =>
    make(
      "div",
      `${CARD} left: 50%; top: 50%; width: min(440px, 70vw); box-shadow: 0 2px 6px #0006; ${css}`,
      { role: "dialog", "aria-modal": "true", "aria-label": title, tabindex: "-1" },
      heading(title),
      paragraph(text),
      control,
    );

  function fill(layer, close) {
    const live = dialog(
      "Planned maintenance",
      "Some features will be unavailable on Sunday night, between 2 and 4 am.",
      "translate: -72% -22%; outline: 3px solid #4c9aff; outline-offset: 2px;",
      closer("Close", SOLID, close),
    );
    const stale = dialog(
      "We have updated our terms",
      "Please take a moment to read what has changed. You do not need to do anything else.",
      "translate: -28% -92%;",
      button("Close", SOLID, null, { tabindex: "-1" }),
    );
    stale.addEventListener("mousedown", (event) => event.preventDefault()); // it never takes the focus
    layer.addEventListener("click", () => live.contains(document.activeElement) || live.focus());
    layer.role = "none";
    layer.append(live, skidpad.mark(stale, "stale"));
    return live;
  }
  return skidpad.showOverlay({ backdrop: "#0f172a99", fill }, tell);
};
