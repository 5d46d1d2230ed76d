// Runs in the page's own world. A real release renames an id in the site's scripts as well, so those must go on
// finding the element by its old id. Code that an agent evaluates has no URL in its stack, and gets no such help.
(suffix) => {
  const fromSite = () => /https?:\/\//.test(new Error().stack);
  const mend = (owner, name, rename) => {
    const native = owner[name];
    owner[name] = function (query) {
      const found = native.call(this, query);
      if (found instanceof NodeList ? found.length : found) return found;
      const renamed = rename(String(query));
      return renamed !== query && fromSite() ? native.call(this, renamed) : found;
    };
  };
  const lastId = (selector) => selector.replace(/#[\w-]+(?![^[]*\])(?!.*#)/, `$&${suffix}`);

  mend(Document.prototype, "getElementById", (id) => id + suffix);
  for (const owner of [Document.prototype, Element.prototype]) {
    mend(owner, "querySelector", lastId);
    mend(owner, "querySelectorAll", lastId);
  }
};
