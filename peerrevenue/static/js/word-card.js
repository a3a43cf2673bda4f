// A highlight opens its word's card. Hovering or focusing shows it for the moment; a click, a tap
// or Enter steps into it, and then it stays until it is dismissed.

const OPEN_AFTER = 250;
const CLOSE_AFTER = 300;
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

// Below the word if it fits, else above, and always inside the window.
function place() {
  if (card.hidden) return;
  const { left, top, bottom } = word.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = card;
  const within = (at, room) => `${Math.max(GAP, Math.min(at, room - GAP))}px`;
  const fitsBelow = bottom + height + 2 * GAP <= innerHeight || top < innerHeight - bottom;
  card.style.left = within(left - 2 * GAP, document.documentElement.clientWidth - width);
  card.style.top = within(fitsBelow ? bottom + GAP : top - GAP - height, innerHeight - height);
  if ((bottom < 0 || top > innerHeight) && !card.querySelector("input:focus")) close();
}
addEventListener("scroll", place, { passive: true });
addEventListener("resize", place);
addEventListener("pagehide", close);
new ResizeObserver(place).observe(card);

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
