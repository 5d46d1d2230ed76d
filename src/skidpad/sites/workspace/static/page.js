// A page's toolbar: the star, the "more" menu, renaming in place, and the dialogs.
(() => {
  const byId = (id) => document.getElementById(id);

  // The reply, or null once the failure is on show. Trying again is left to the user.
  const post = async (url, fields, expected) => {
    const failure = byId("failure");
    failure.hidden = true;
    const response = await fetch(url, { method: "POST", body: new URLSearchParams(fields) }).catch(() => null);
    // A 200 is not enough: a redirect to the sign-in page ends in one.
    const reply = response?.ok ? await response.json().catch(() => null) : null;
    if (reply?.[expected] !== undefined) return reply;
    failure.textContent = failure.dataset[response?.status] ?? failure.dataset.other;
    failure.hidden = false;
    return null;
  };

  const showMenu = (open) => {
    byId("menu").hidden = !open;
    document.querySelector("[aria-controls=menu]").setAttribute("aria-expanded", open);
  };

  const showRenaming = (renaming) => {
    byId("rename-form").hidden = !renaming;
    byId("title").hidden = byId("toolbar").hidden = renaming;
  };

  const actions = {
    menu: () => showMenu(byId("menu").hidden),
    open: (button) => byId(button.dataset.dialog).showModal(),
    close: (button) => button.closest("dialog").close(),
    rename: () => {
      const field = byId("rename-form").elements.title;
      showRenaming(true);
      field.value = byId("title").textContent;
      field.focus();
      field.select();
    },
    "stop-renaming": () => showRenaming(false),
    star: async (button) => {
      const starred = button.getAttribute("aria-pressed") !== "true";
      const reply = await post(button.dataset.url, { starred }, "starred");
      if (reply) button.setAttribute("aria-pressed", reply.starred);
    },
  };

  // Delegated and keyed by `data-does`, so that it still works when a fault renames or replaces a button.
  const shell = document.querySelector(".shell");
  shell.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-does]");
    if (button?.dataset.does !== "menu") showMenu(false);
    if (button) actions[button.dataset.does](button);
  });
  shell.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    showMenu(false);
    showRenaming(false);
  });

  byId("rename-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const reply = await post(event.target.action, new FormData(event.target), "title");
    if (!reply) return;
    byId("title").textContent = reply.title;
    document.title = `${reply.title} · Loftwick`;
    showRenaming(false);
  });
})();
