// A forced dark theme in which prices are faint, and their points and commas fainter. Only the pixels change.
skidpad.scenes.prices = () => {
  const { addRules, keepUp, textNodes } = skidpad.parts;
  const SIGN = String.raw`(?:\p{Sc}|\b(?:kr|zł|CHF|USD|EUR|GBP)\b)`;
  const NUMBER = String.raw`\d(?:[\d.,'\u00a0\u202f]*\d)?`;
  const PRICE = new RegExp(String.raw`${SIGN}\s?${NUMBER}|${NUMBER}\s?${SIGN}|(?<=^\s*)[\d.,]+[.,]\d\d(?=\s*$)`, "gu");
  const [digits, marks] = [new Highlight(), new Highlight()];
  marks.priority = 1;
  CSS.highlights.set("amount", digits).set("separator", marks);

  function isDark() {
    const colours = [document.body, document.documentElement].map((it) => getComputedStyle(it).backgroundColor);
    const [red, green, blue] = (colours.find((it) => it !== "rgba(0, 0, 0, 0)") ?? "255 255 255").match(/[\d.]+/g);
    return 0.3 * red + 0.6 * green + 0.1 * blue < 110;
  }

  function theme() {
    const colours = (ground, digit, mark) =>
      `::highlight(amount) { background: ${ground}; color: ${digit} } ::highlight(separator) { color: ${mark} }`;
    if (isDark()) return colours("#202020", "#505050", "#3e3e3e");
    return `html { background: #fff; filter: invert(0.9) hue-rotate(180deg) }
      img, video, canvas { filter: invert(1) hue-rotate(180deg) } ${colours("#f6f6f6", "#b0b0b0", "#c8c8c8")}`;
  }

  const range = (node, start, length) =>
    new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: start + length });

  let removeTheme = null;
  function applyTheme() {
    removeTheme?.();
    removeTheme = addRules(theme());
  }

  if (window !== top) return;
  addEventListener("load", applyTheme); // by then the site's own colours are known
  keepUp(() => {
    if (!document.body) return;
    if (!removeTheme) applyTheme();
    digits.clear();
    marks.clear();
    for (const node of textNodes()) {
      for (const price of node.data.matchAll(PRICE)) {
        digits.add(range(node, price.index, price[0].length));
        for (const mark of price[0].matchAll(/[.,']/g)) marks.add(range(node, price.index + mark.index, 1));
        skidpad.mark(node.parentElement, "price");
      }
    }
  });
};
