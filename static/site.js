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
      const passages = Array.from(document.querySelectorAll("main p, main h2"));
      const reading = scrollY > 0 && passages.find((passage) => passage.getBoundingClientRect().top > 60);
      const top = reading && reading.getBoundingClientRect().top;
      const large = classes.toggle("large-type");
      if (reading) scrollBy(0, reading.getBoundingClientRect().top - top);
      button.setAttribute("aria-pressed", large);
      try {
        localStorage.setItem(KEY, large);
      } catch (refused) {
        // As above.
      }
    });
  });
})();
