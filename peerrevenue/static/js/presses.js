// Make a repeated press act once, for every button of every POST form, and keep pages up to date
// after a press. peerrevenue/middleware/presses.py covers the pages that a press loads.

const DOUBLE_PRESS_MS = 500;
const GIVE_UP_MS = 15_000; // No event says that the reader has stopped a page from loading.
const BUTTONS = "form[method=post] :is(button:not([type=button]), [type=submit])";

const loadedAt = Date.now();
let pointer = [0, 0];

// Unlike `disabled`, this keeps the focus, and the button's value in the request.
function lock(buttons) {
  for (const button of buttons) button.setAttribute("aria-disabled", "true");
  return () => {
    for (const button of buttons) button.removeAttribute("aria-disabled");
  };
}

// Enter in a field and the keyboard shortcuts click a button too, so they all pass through here.
document.addEventListener(
  "click",
  (event) => {
    pointer = [event.clientX, event.clientY];
    const button = event.target.closest(BUTTONS);
    if (button && (event.detail > 1 || button.hasAttribute("aria-disabled"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

// A form is locked until its reply comes.
function startPress(form) {
  localStorage.setItem("last-press", Date.now());
  return lock(form.querySelectorAll(BUTTONS));
}

document.addEventListener("submit", ({ target, defaultPrevented }) => {
  if (defaultPrevented || !target.matches("[method=post]")) return;
  const unlock = startPress(target);
  setTimeout(unlock, GIVE_UP_MS);
});

document.addEventListener("htmx:beforeSend", ({ target, detail }) => {
  if (detail.requestConfig.verb === "get") return;
  const unlock = startPress(target.closest("form") ?? target);
  detail.xhr.addEventListener("loadend", () => {
    unlock();
    // The reply may have put another button, such as Undo, where the reader is still pressing.
    const exposed = [document.elementFromPoint(...pointer), document.activeElement];
    const buttons = exposed.map((element) => element?.closest(BUTTONS)).filter(Boolean);
    setTimeout(lock(buttons), DOUBLE_PRESS_MS);
  });
});

// Signing in again, perhaps in another tab, replaces the token that this page's forms were given.
document.addEventListener("htmx:configRequest", ({ detail: { parameters } }) => {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token && parameters.csrfmiddlewaretoken) parameters.csrfmiddlewaretoken = token;
});

// Back may revive a page from memory, whatever its Cache-Control says.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && localStorage.getItem("last-press") > loadedAt) location.reload();
});
