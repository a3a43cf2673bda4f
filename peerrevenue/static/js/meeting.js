// The left and right arrows turn to the previous and the next paper.

const LINKS = { ArrowLeft: "prev", ArrowRight: "next" };

document.addEventListener("keydown", ({ key, altKey, ctrlKey, metaKey, shiftKey }) => {
  if (!LINKS[key] || altKey || ctrlKey || metaKey || shiftKey) return;
  document.querySelector(`.meeting-bar [rel=${LINKS[key]}]`)?.click();
});
