// Every link on the page, those in closed menus too. It also loads what the page keeps for when it is scrolled to.
(() => {
  for (const lazy of document.querySelectorAll("[loading=lazy]")) lazy.loading = "eager";
  scrollTo({ top: document.documentElement.scrollHeight, behavior: "instant" });
  return [...document.links]
    .filter((link) => !link.hasAttribute("download") && !link.dataset.method)
    .map((link) => [link.textContent.trim().slice(0, 200), link.href]);
})();
