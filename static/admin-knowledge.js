"use strict";

document.addEventListener("click", (event) => {
  const question = event.target.dataset?.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

async function followImports() {
  const shown = document.querySelector("#imports[data-pending]");
  if (!shown) return;
  try {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#imports");
    if (fresh) shown.replaceWith(fresh);
  } finally {
    setTimeout(followImports, 2000); // also after a failure: the server may be restarting
  }
}

setTimeout(followImports, 1000);
