// Comforts for the library. Each page works without them.

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-adds-tag]")) return;
  const field = target.form.elements.tags;
  const names = field.value.split(",").map((name) => name.trim());
  field.value = [...new Set([...names, target.textContent])].filter(Boolean).join(", ");
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(".library-search select")) target.form.requestSubmit();
});
