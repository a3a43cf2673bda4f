// Pointing at a chart, or pressing the arrow keys on it, reads out that day's row of its table.

function enliven(plot) {
  const chart = plot.closest(".chart");
  const rows = [...chart.querySelector("tbody").rows].reverse();
  const heads = [...chart.querySelector("thead tr").cells].map((cell) => cell.textContent.trim());
  const cursor = plot.querySelector(".cursor");
  const last = rows.length - 1;
  let at = last;

  function describe() {
    const cells = [...rows[at].cells].map((cell, n) => `${heads[n]} ${cell.textContent.trim()}`);
    plot.setAttribute("aria-valuenow", at);
    plot.setAttribute("aria-valuetext", cells.join(", "));
  }

  function show(position) {
    at = Math.max(0, Math.min(last, position));
    for (const slot of chart.querySelectorAll("[data-column]")) {
      slot.innerHTML = rows[at].cells[slot.dataset.column].innerHTML;
      htmx.process(slot);
    }
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${last ? (100 * at) / last : 50}%`);
    cursor.removeAttribute("visibility");
    describe();
  }

  function follow({ clientX }) {
    const { left, width } = plot.getBoundingClientRect();
    show(Math.round((last * (clientX - left)) / width));
  }

  const choose = () => rows[at].querySelector("a")?.click();

  plot.tabIndex = 0;
  plot.setAttribute("role", "slider");
  plot.setAttribute("aria-label", plot.dataset.label);
  plot.setAttribute("aria-valuemin", 0);
  plot.setAttribute("aria-valuemax", last);
  plot.classList.toggle("is-choosable", Boolean(chart.querySelector("tbody a")));
  describe();

  let byTouch = false;
  plot.addEventListener("pointermove", follow);
  plot.addEventListener("pointerdown", (event) => {
    byTouch = event.pointerType === "touch";
    follow(event);
  });
  // A finger cannot hover, so a tap only reads out, and the read-out links to the papers.
  plot.addEventListener("click", () => byTouch || choose());
  plot.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: at - 1, ArrowDown: at - 1, ArrowRight: at + 1, ArrowUp: at + 1, Home: 0, End: last }[event.key];
    if (event.key === "Enter") choose();
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    show(to);
  });
}

const enlivenAll = () => document.querySelectorAll(".plot:not([role])").forEach(enliven);
enlivenAll();
document.addEventListener("htmx:afterSettle", enlivenAll);
