// Small comforts for every page. Each page works without them.

// <time data-local> is shown in the reader's own time zone.
function localiseTimes(root) {
  const format = new Intl.DateTimeFormat("en-GB", {
    weekday: "long",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });
  for (const time of root.querySelectorAll("time[data-local]")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}
localiseTimes(document);
document.addEventListener("htmx:afterSettle", () => localiseTimes(document));

// A menu closes on Escape, or on a click elsewhere.
document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
});
document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// Back returns to the same place, with the same abstracts open and the same current paper, even if
// the page must be loaded again. The place is kept as a paper and its offset, since newer papers
// may have come above it.
const disclosures = () => [...document.querySelectorAll("details[id]")];

function rememberPlace() {
  const top = (paper) => paper.getBoundingClientRect().top;
  const papers = scrollY > 0 ? [...document.querySelectorAll(".paper[id]")] : [];
  const paper = papers.find((paper) => top(paper) + paper.offsetHeight > 0);
  const open = disclosures().filter((details) => details.open);
  const current = document.activeElement.closest(".paper")?.id;
  const place = { open: open.map(({ id }) => id), current, id: paper?.id, top: paper && top(paper) };
  sessionStorage.setItem(`place ${location.href}`, JSON.stringify(place));
}

function returnToPlace() {
  const place = JSON.parse(sessionStorage.getItem(`place ${location.href}`));
  if (!place) return;
  for (const details of disclosures()) details.open = place.open.includes(details.id);
  const paper = document.getElementById(place.id);
  if (paper) scrollBy(0, paper.getBoundingClientRect().top - place.top);
  const current = document.getElementById(place.current);
  current?.setAttribute("tabindex", "-1");
  current?.focus({ preventScroll: true });
}

addEventListener("pagehide", rememberPlace);
addEventListener("pageshow", ({ persisted }) => persisted && returnToPlace());
if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") {
  returnToPlace();
  addEventListener("load", () => requestAnimationFrame(returnToPlace), { once: true });
}

// A request made in place must not fail in silence.
function complain(text) {
  const toast = document.getElementById("toast");
  toast.textContent = text;
  toast.hidden = false;
  setTimeout(() => (toast.hidden = true), 6000);
}
const wasAskedFor = ({ detail }) => !detail.elt.matches("[hx-trigger^=every], [hx-trigger=load]");
document.addEventListener("htmx:sendError", (event) => {
  if (wasAskedFor(event)) complain("The site cannot be reached. Check your connection and try again.");
});
document.addEventListener("htmx:responseError", (event) => {
  const { xhr } = event.detail;
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  if (wasAskedFor(event)) {
    complain(explained ? xhr.responseText : "That did not work. Reload the page and try again.");
  }
});
