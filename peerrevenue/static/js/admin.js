// Django's two-box picker names its search icons, but a name counts only on an element with a role.
// It draws them on "load", in a listener that may come after this one.
addEventListener("load", () =>
  setTimeout(() => {
    for (const icon of document.querySelectorAll(".search-label-icon")) icon.role = "img";
  }),
);
