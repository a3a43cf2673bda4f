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

// Ask before leaving a note that has been typed but not sent.
addEventListener("beforeunload", (event) => {
  const fields = "form.annotation:not(:has([aria-disabled])) :is(textarea, [name=tags])";
  const isEdited = (field) => field.value !== field.defaultValue;
  if ([...document.querySelectorAll(fields)].some(isEdited)) event.preventDefault();
});
