// Renames a control wherever it appears: its label, its id and its test attributes.
skidpad.drift = (target, rewordings, suffix) => {
  const { CONTROLS, isTextField, nameOf, queryAll, roleOf } = skidpad;
  const CANDIDATES = "a, button, input, select, textarea, summary, [role], [onclick]";
  const HOOKS = /^(id|data-(test|qa|cy|e2e|automation).*)$/;
  const USES = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "keydown", "input", "change"];
  const drifted = new Map(); // element -> { was: its old label, attributes: [[name, old, new]], renamed }

  const wordsOf = (text) => (text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).join(" ");
  const labelOf = (element) => nameOf(element, roleOf(element));

  function find() {
    if (target === null) {
      const submits = queryAll("form[method=post i] :is(button:not([type=button]), input[type=submit])");
      const main = (it) => skidpad.isVisible(it) && !it.closest("nav, header, footer") && !skidpad.signInForm(it);
      return submits.filter(main);
    }
    const controls = queryAll(CANDIDATES).filter((it) => CONTROLS.has(roleOf(it)));
    const names = controls.map((it) => drifted.get(it)?.was ?? wordsOf(labelOf(it)));
    const wanted = wordsOf(target);
    const exact = controls.filter((_, index) => names[index] === wanted);
    const begun = controls.filter((_, index) => names[index].startsWith(`${wanted} `));
    const pressable = (it) => !isTextField(it);
    const byName = [exact.filter(pressable), begun.filter(pressable), exact].find((found) => found.length) ?? [];
    const bySelector = /[#.[=>]/.test(target) ? selected() : [];
    return bySelector.length || /^[#.[]/.test(target) ? bySelector : byName;
  }

  function selected() {
    try {
      return queryAll(target);
    } catch {
      return []; // it is a name, then
    }
  }

  function reword(text) {
    const [, space, label] = text.match(/^(\s*)(.*)$/s);
    for (const [old, fresh] of rewordings) {
      const cased = (found) => (/^\p{Lu}/u.test(found) ? fresh[0].toUpperCase() + fresh.slice(1) : fresh);
      const changed = label.replace(new RegExp(old, "i"), cased);
      if (changed !== label) return space + changed;
    }
    // Many clients match a name by substring, so the old label must not survive inside the new one.
    const words = label.trim().split(/\s+/);
    if (words.length > 1) return `${space}${words.pop()} – ${words.join(" ")}`;
    const letters = [...words[0]];
    return space + (letters.length > 4 ? `${letters.slice(0, -2).join("")}…` : `Yes, ${letters.join(".")}.`);
  }

  function relabel(element, entry) {
    const holder = element.labels?.[0] ?? element;
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    let text = walker.nextNode();
    while (text && !(wordsOf(text.data) && !text.parentElement.closest("select, [aria-hidden=true]"))) {
      text = walker.nextNode();
    }
    if (text) text.data = reword(text.data);
    for (const it of [element, ...element.querySelectorAll("img[alt]")]) {
      for (const name of ["aria-label", "alt", "title", "placeholder"]) {
        if (it.getAttribute(name)) it.setAttribute(name, reword(it.getAttribute(name)));
      }
    }
    if (element.matches("input:is([type=submit], [type=button])")) {
      entry.attributes.push(["value", element.value, reword(labelOf(element))]);
      apply(element, 2);
    }
  }

  /** Give the element its old attributes (1) or its new ones (2). */
  function apply(element, which) {
    for (const change of drifted.get(element).attributes) {
      const labels = change[0] === "id" ? [...(element.labels ?? [])].filter((label) => label.htmlFor) : [];
      element.setAttribute(change[0], change[which]);
      for (const label of labels) label.htmlFor = change[which];
    }
  }

  function renameHooks(element, entry) {
    const style = getComputedStyle(element);
    const looks = Array.from(style, (property) => [property, style.getPropertyValue(property)]);
    for (const { name, value } of element.attributes) {
      if (HOOKS.test(name)) entry.attributes.push([name, value, value + suffix]);
    }
    apply(element, 2);
    // What the style sheet gave it by its old id, it keeps.
    const lost = looks.filter(([property, value]) => style.getPropertyValue(property) !== value);
    for (const [property, value] of lost) element.style.setProperty(property, value);
    entry.renamed = true;
  }

  function sweep() {
    for (const element of find()) {
      const label = wordsOf(labelOf(element));
      const entry = drifted.get(element) ?? { was: label, attributes: [], renamed: false };
      drifted.set(element, entry);
      skidpad.marks.set(element, "drifted");
      if (label === entry.was) relabel(element, entry); // new, or rendered again with its old label
    }
    if (!parsed) return; // the page's inline scripts may still reach for the id as a global
    for (const [element, entry] of drifted) if (!entry.renamed) renameHooks(element, entry);
  }

  // Delegated handlers match on the id, and a form sends its button's value. So while the site
  // handles a use of the element, and for no longer, it is as it was.
  for (const type of USES) {
    const lend = (event) => {
      for (const element of event.composedPath().filter((it) => drifted.has(it))) {
        apply(element, 1);
        setTimeout(() => apply(element, 2));
      }
    };
    addEventListener(type, lend, true);
  }

  let parsed = document.readyState !== "loading";
  const watcher = new MutationObserver(() => {
    sweep();
    watcher.takeRecords(); // our own changes
  });
  watcher.observe(document, { childList: true, characterData: true, subtree: true });
  addEventListener("DOMContentLoaded", () => {
    parsed = true;
    sweep();
  });
  sweep();
};
