// What the server put in the shell: the locale's texts and formats, and the fixed lists.
export const settings = JSON.parse(document.getElementById("settings").textContent);

/** The English text in the page's language, with each `{name}` filled in. */
export function t(text, values = {}) {
  return (settings.texts[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
