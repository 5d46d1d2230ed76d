// The product page: show the chosen options, and save to the wishlist without leaving.
(() => {
  document.getElementById("add-form").addEventListener("change", ({ target }) => {
    if (target.name === "colour") document.querySelector(".product .picture").dataset.colour = target.value;
    if (target.name === "size") document.getElementById("price").textContent = target.dataset.price;
  });

  const explain = (status) => {
    if (status === 401) return "Could not save this item: you are signed out. Sign in and try again.";
    if (status === 429) return "Could not save this item: too many requests. Wait a moment and try again.";
    return "Could not save this item. Please try again.";
  };

  // Delegated, so that it still works when a fault replaces the button with a copy.
  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("button[name=wish]");
    if (!button) return;
    const saved = document.getElementById("wishlist-saved");
    const failed = document.getElementById("wishlist-failed");
    saved.hidden = failed.hidden = true;
    const body = new URLSearchParams({ product: button.value });
    const status = await fetch("/api/wishlist", { method: "POST", body }).then(
      (response) => response.status,
      () => 0,
    );
    // Only 202 counts: a redirect to the sign-in page would end in a 200.
    if (status === 202) {
      saved.hidden = false;
    } else {
      failed.textContent = explain(status);
      failed.hidden = false;
    }
  });
})();
