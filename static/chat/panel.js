// The panel that shows a badge's article with the supporting words marked.
import { byId } from "./page.js";

// Returns false where the browser has no dialogs, so that the badge works as the link it is.
export function openPanel(badge) {
  const panel = byId("panel");
  const source = badge.closest(".turn").querySelector(`[data-panel="${badge.dataset.source}"]`);
  if (!source || !panel.showModal) return false;
  const body = panel.querySelector(".panel-body");
  const spans = badge.dataset.words.split(",").map((span) => span.split("-").map(Number));
  body.textContent = "";
  body.append(source.content.cloneNode(true));
  for (const mark of body.querySelectorAll("mark")) {
    const at = Number(mark.dataset.at);
    if (!spans.some(([start, end]) => start <= at && at < end)) mark.replaceWith(mark.textContent);
  }
  panel.showModal();
  body.scrollTop = 0;
  const first = body.querySelector("mark");
  if (first && first.getBoundingClientRect().bottom > innerHeight) first.scrollIntoView({ block: "center" });
  return true;
}
