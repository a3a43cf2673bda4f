// Keep "Select all" and the count in step with a list's boxes. The form works without this.

document.addEventListener("change", ({ target }) => {
  const { form } = target;
  if (form?.id !== "selection" || target.type !== "checkbox") return;
  const all = form.elements["select-all"];
  const boxes = [...document.querySelectorAll(".select-paper input")];
  if (target === all) for (const box of boxes) box.checked = all.checked;
  const count = boxes.filter((box) => box.checked).length;
  all.checked = count === boxes.length;
  all.indeterminate = count > 0 && !all.checked;
  form.querySelector("output").value = `${count} selected`;
});

// A download leaves the page as it is, so presses.js must not lock the form and wait for another.
document.addEventListener(
  "submit",
  (event) => {
    if (event.submitter?.matches("#selection [name=export]")) event.stopPropagation();
  },
  { capture: true },
);
