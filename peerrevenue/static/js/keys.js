// Keys for reading: see templates/accounts/_keyboard.html. The focus marks the current paper.

const help = document.getElementById("keys");
const toggle = help.querySelector("[type=checkbox]");
const opener = document.getElementById("keys-opener");

const papers = () => [...document.querySelectorAll("main .paper")];

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 80 && top < innerHeight;
}

// A paper that the reader has scrolled away from is no longer the one they mean.
function current() {
  const paper = document.activeElement.closest(".paper");
  return paper && isInView(paper) ? paper : null;
}

function move(step) {
  const all = papers();
  const paper = current() ? all[all.indexOf(current()) + step] : (all.find(isInView) ?? all[0]);
  if (paper) {
    paper.tabIndex = -1;
    paper.focus({ preventScroll: true });
    paper.scrollIntoView({ block: "start" });
  } else if (step > 0 && current()) {
    document.querySelector(".pager [rel=next]")?.focus();
  }
}

function press(selector) {
  (current() ?? document.querySelector(".article"))?.querySelector(selector)?.click();
}

function search() {
  const fields = [...document.querySelectorAll("[type=search]")];
  const field = fields.findLast((field) => field.offsetParent);
  if (!field) return location.assign("/search/");
  field.focus();
  field.select();
}

const actions = new Map([
  ["j", () => move(1)],
  ["k", () => move(-1)],
  ["o", () => press(".paper-title a")],
  ["a", () => press(".unclamp summary")],
  ["s", () => press(".save button")],
  ["/", search],
  ["?", () => help.showModal()],
]);

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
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
