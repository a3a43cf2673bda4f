// Today: tell the site what has been read, and have Back return to the same list.

const page = document.querySelector(".today");

function markRead(paper) {
  if (!paper || paper.matches(".is-read")) return;
  paper.classList.add("is-read");
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";
  const body = new URLSearchParams({ paper: paper.id, csrfmiddlewaretoken: token });
  // Like htmx's own requests, it is refused and not redirected once the session has ended.
  const options = { method: "POST", body, keepalive: true, headers: { "HX-Request": "true" } };
  const showUnread = () => paper.classList.remove("is-read");
  fetch(page.dataset.readUrl, options).then((reply) => reply.ok || showUnread(), showUnread);
}

page.addEventListener("paper:passed", ({ target }) => markRead(target));
page.addEventListener(
  "toggle",
  ({ target }) => target.matches(".unclamp[open]") && markRead(target.closest(".paper")),
  { capture: true },
);
for (const type of ["click", "auxclick"]) {
  page.addEventListener(type, ({ target, button }) => {
    if (button < 2 && target.closest(".paper-title a, .pdf, .save button")) markRead(target.closest(".paper"));
  });
}

// The plain address always ranks afresh. Before the reader leaves, it becomes this list's own.
function holdList() {
  const address = new URL(location);
  const at = new URL(page.dataset.here, location).searchParams.get("at");
  if (!at || address.searchParams.has("watch")) return;
  address.searchParams.set("at", at);
  const opened = [...page.querySelectorAll("[data-opened]")].slice(-10).map((section) => {
    const rows = Math.min(section.querySelectorAll(".paper").length, 999);
    return `${section.id.replace("section-", "")}:${rows}`;
  });
  if (opened.length) address.searchParams.set("opened", opened);
  history.replaceState(history.state, "", address);
}

// The link is about to be replaced by its papers, so the keys carry on from the one above it.
function openRest(line) {
  line.closest("section").dataset.opened = "";
  line.previousElementSibling.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  if (target.closest(".group-rest a")) openRest(target.closest(".group-rest"));
  else if (target.closest("a[href]:not([href^='#'])")) holdList();
});
document.addEventListener("submit", ({ defaultPrevented }) => defaultPrevented || holdList());
