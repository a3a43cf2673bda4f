// A highlight opens its word's card. Hovering or focusing shows it for the moment; a click, a tap
// or Enter steps into it, and then it stays until it is dismissed.

const OPEN_AFTER = 250;
const CLOSE_AFTER = 500;
const GAP = 8;

const card = Object.assign(document.createElement("div"), { id: "word-card", tabIndex: -1, hidden: true });
card.setAttribute("role", "dialog");
document.body.append(card);

let word = null; // The highlight that the card belongs to.
let loaded, timer;
let pinned = false;
let returning = false;

const wordAt = (target) => target.closest?.("a.word");

function later(action, delay) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

// Resolves to whether the card is showing this word.
function open(link) {
  clearTimeout(timer);
  if (link !== word) {
    close();
    word = link;
    loaded = load(link);
  }
  return loaded;
}

async function load(link) {
  const html = await fetch(`${link.pathname}card/`)
    .then((response) => response.ok && response.text())
    .catch(() => false);
  if (link !== word || !html) return false;
  card.innerHTML = html;
  htmx.process(card);
  card.setAttribute("aria-label", `${link.textContent} on the market`);
  card.classList.toggle("by-keyboard", link.matches(":focus-visible"));
  card.hidden = false;
  link.setAttribute("aria-expanded", "true");
  place();
  return true;
}

function close() {
  clearTimeout(timer);
  if (card.contains(document.activeElement)) {
    returning = true;
    word.focus({ preventScroll: true });
    returning = false;
  }
  word?.setAttribute("aria-expanded", "false");
  card.hidden = true;
  word = null;
  pinned = false;
}

// The card goes in the first space that holds it and leaves the paper's title clear: below the
// word, between the title and the word, above the title, or to the left of the paper. If none does,
// it scrolls within the tallest. It is placed once, and keeps its corner whatever it comes to hold.
function place() {
  card.style.minHeight = card.style.maxHeight = "";
  const { offsetWidth: width, offsetHeight: height } = card;
  const { left, top, bottom } = word.getBoundingClientRect();
  const heading = word.closest(".paper")?.querySelector(".paper-title") ?? document.querySelector("h1");
  const title = heading.getBoundingClientRect();
  const byWord = Math.max(GAP, Math.min(left - 2 * GAP, document.documentElement.clientWidth - width - GAP));
  const between = (from, to, x = byWord) => ({ from: Math.max(from, 0) + GAP, to: to - GAP, x });
  const room = ({ from, to }) => to - from;
  const spaces = [between(bottom, innerHeight), between(title.bottom, top), between(0, Math.min(title.top, top))];
  if (title.left >= width + 2 * GAP) spaces.push(between(0, innerHeight, title.left - width - GAP));
  const space = spaces.find((space) => room(space) >= height) ?? spaces.toSorted((a, b) => room(b) - room(a))[0];
  const y = Math.max(space.from, Math.min(top - height / 2, space.to - height));
  card.style.maxHeight = `${space.to - y}px`;
  card.style.top = `${scrollY + y}px`;
  card.style.left = `${scrollX + space.x}px`;
}

// A phone's keyboard changes only the window's height, and must not move the card.
let windowWidth = innerWidth;
addEventListener("resize", () => {
  if (windowWidth !== innerWidth && !card.hidden) place();
  windowWidth = innerWidth;
});
addEventListener("pagehide", close);
// Nor does the card shrink from under the pointer when an order takes the place of its ticket.
card.addEventListener("htmx:beforeSwap", () => (card.style.minHeight = getComputedStyle(card).height));

document.addEventListener("pointerover", ({ target, pointerType }) => {
  if (pointerType === "touch" || pinned) return;
  const link = wordAt(target);
  if (link) later(() => open(link), OPEN_AFTER);
  else if (card.contains(target) || word?.matches(":focus-visible")) clearTimeout(timer);
  else later(close, CLOSE_AFTER);
});

document.addEventListener("focusin", ({ target }) => {
  const link = wordAt(target);
  if (card.contains(target)) {
    clearTimeout(timer);
    pinned = true;
  } else if (link && !returning) {
    link.setAttribute("aria-haspopup", "dialog");
    open(link);
  } else if (!link) close();
});

document.addEventListener("click", async (event) => {
  const link = wordAt(event.target);
  if (!link) {
    if (event.target.closest(".card-close") || !event.composedPath().includes(card)) close();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  // An abstract that the keyboard has unclamped must not fold up as the focus leaves it.
  if (link.matches(":focus-visible")) link.closest(".paper")?.querySelector(".unclamp")?.setAttribute("open", "");
  if (await open(link)) card.focus({ preventScroll: true });
  else if (link === word) location.assign(link.href);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") close();
  if (event.key !== "Tab" || !card.contains(event.target)) return;
  // Tabbing off either end carries on from the word, not from the foot of the page.
  const stops = [...card.querySelectorAll("a, button:enabled, input:not([type=hidden])")];
  if (event.shiftKey && [card, stops[0]].includes(event.target)) {
    event.preventDefault();
    close();
  } else if (!event.shiftKey && event.target === stops.at(-1)) close();
});

card.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target === card) card.querySelector("[role=status]")?.focus({ preventScroll: true });
});

// A quote cannot be confirmed once its ticket has changed. The next one brings a new button.
document.addEventListener("input", ({ target }) => {
  target.closest(".ticket")?.querySelector(".quote button")?.setAttribute("disabled", "");
});
