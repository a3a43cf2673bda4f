// Keys for reading: see templates/accounts/_keyboard.html. The focus marks the current paper.
// A paper that is left with `j` is sent the bubbling event `paper:passed`.
// `j` also stops at a link or button that has `data-stop`.

const help = document.getElementById("keys");
const toggle = help.querySelector("[type=checkbox]");
const opener = document.getElementById("keys-opener");

const visible = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
const papers = () => visible("main .paper");
const follows = (element, other) => other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 60 && top < innerHeight;
}

// The current paper, or the link or button between papers that has the focus. What the reader
// has scrolled away from is no longer what they mean.
function cursor() {
  const focused = document.activeElement;
  const element = focused.closest(".paper") ?? (focused.matches("main *:not(.rail *)") ? focused : null);
  return element && isInView(element) ? element : null;
}

function select(paper) {
  if (!paper) return;
  paper.tabIndex = -1;
  paper.focus({ preventScroll: true });
  paper.scrollIntoView({ block: "start" });
}

function start() {
  const all = papers();
  select(all.find(isInView) ?? all.findLast((paper) => paper.getBoundingClientRect().top < 0) ?? all[0]);
}

function forward() {
  const from = cursor();
  if (!from) return start();
  const next = visible("main .paper, [data-stop]").find((stop) => follows(stop, from));
  if (from.matches(".paper")) from.dispatchEvent(new Event("paper:passed", { bubbles: true }));
  if (next?.matches(".paper")) select(next);
  else (next ?? document.querySelector(".pager [rel=next]"))?.focus();
}

function back() {
  const from = cursor();
  if (!from) return start();
  select(papers().findLast((paper) => follows(from, paper)));
}

// Clicks what the first selector that matches finds in the current paper, or on a paper's own page.
function press(...selectors) {
  const paper = cursor()?.closest(".paper") ?? document.querySelector(".article");
  selectors
    .map((selector) => paper?.querySelector(selector))
    .find(Boolean)
    ?.click();
}

let beforeSearch = null;

function search() {
  const fields = [...document.querySelectorAll("[type=search]")];
  const field = fields.findLast((field) => field.offsetParent);
  if (!field) return location.assign("/search/");
  beforeSearch = cursor()?.closest(".paper");
  field.focus();
  field.select();
}

function leaveSearch(event) {
  event.preventDefault(); // The browser would empty the field.
  event.target.blur();
  select(beforeSearch);
  beforeSearch = null;
}

const actions = new Map([
  ["j", forward],
  ["k", back],
  ["o", () => press(".paper-title a")],
  ["a", () => press(".unclamp summary", "summary:not(.all-authors > *, .menu > *)")],
  ["s", () => press(".save button")],
  ["x", () => press(".dismiss button")],
  ["/", search],
  ["?", () => help.showModal()],
]);

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Escape" && target.matches("[type=search]") && !event.isComposing) return leaveSearch(event);
  const isTyping = target.isContentEditable || target.matches("input, textarea, select");
  // Some layouts need AltGr for / or ?, and Windows reports it as Ctrl and Alt.
  const isChord =
    (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (!toggle.checked || isTyping || isChord || document.querySelector("dialog:modal")) return;
  const action = actions.get(key === "Enter" && target.matches(".paper") ? "o" : key);
  if (!action || (event.repeat && !"jk".includes(key))) return;
  event.preventDefault();
  action();
});

opener.hidden = false;
opener.addEventListener("click", () => help.showModal());
toggle.checked = localStorage.getItem("keys") !== "off";
toggle.addEventListener("change", () => localStorage.setItem("keys", toggle.checked ? "on" : "off"));
