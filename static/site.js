// Large type. Loaded before the page is drawn, so that the size never jumps.
(function () {
  "use strict";
  const KEY = "govqa-large-type";
  const classes = document.documentElement.classList;
  classes.add("has-script");
  try {
    classes.toggle("large-type", localStorage.getItem(KEY) === "true");
  } catch (refused) {
    // Where storage is blocked, the choice lasts until the page is left.
  }
  document.addEventListener("DOMContentLoaded", () => {
    const button = document.querySelector("[data-large-type]");
    button.setAttribute("aria-pressed", classes.contains("large-type"));
    button.addEventListener("click", () => {
      const large = classes.toggle("large-type");
      button.setAttribute("aria-pressed", large);
      try {
        localStorage.setItem(KEY, large);
      } catch (refused) {
        // As above.
      }
    });
  });
})();
