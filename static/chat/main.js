// Wires up the chat. Every form and link also works without it.
import { ask, askTyped, stop } from "./asking.js";
import { byId, complain, fieldsOf, fitQuestion, parse } from "./page.js";
import { openPanel } from "./panel.js";
import { embeddedChat, explain, request } from "./server.js";
import { copyTurn, printTurn } from "./takeaway.js";

const IME_KEY = 229; // Safari ends the composition before it reports the Enter that did so
let pressed = null; // older browsers don't say which button submitted a form

function showLatestTurn() {
  const latest = document.querySelector(".turn:last-child");
  if (latest && !location.hash) latest.scrollIntoView({ block: "start" });
}

// The frame's own query holds the region that its site gave.
async function fetchMain(url, options) {
  const html = await (await request(url + location.search, options)).text();
  return new DOMParser().parseFromString(html, "text/html").querySelector("main");
}

function showMain(main) {
  byId("main").replaceWith(main);
  scrollTo(0, 0);
  showLatestTurn();
}

// A frame cannot send its token by following a link, so it fetches the page and shows that.
async function openInside(url, options) {
  stop();
  showMain(await fetchMain(url, options));
  byId("main").focus({ preventScroll: true });
}

// A conversation begun under another region of the same site is not resumed.
function regionHasChanged() {
  try {
    const before = localStorage.getItem("govqa-region");
    localStorage.setItem("govqa-region", location.search);
    return before !== null && before !== location.search;
  } catch (refused) {
    return false;
  }
}

async function resumeInside() {
  if (regionHasChanged()) return;
  const main = await fetchMain(embeddedChat);
  const isUntouched = byId("question") && !byId("question").value && !document.querySelector(".turn");
  if (isUntouched && main.querySelector(".turn")) showMain(main);
}

async function sendFeedback(form, body) {
  const updated = parse(await (await request(form.action, { method: "POST", body })).text()).firstElementChild;
  form.replaceWith(updated);
  updated.querySelector(".thanks").focus();
}

const showFailure = (error) => complain(explain(error));

document.addEventListener("submit", (event) => {
  const form = event.target;
  const body = fieldsOf(form, event.submitter || pressed);
  if (form.id === "composer" && body.has("option")) ask(body.get("option"));
  else if (form.id === "composer") askTyped();
  else if ("ask" in form.dataset) ask(body.get("question"));
  else if ("feedback" in form.dataset) sendFeedback(form, body).catch(showFailure);
  else if ("inside" in form.dataset && embeddedChat) openInside(form.action, { method: "POST", body }).catch(showFailure);
  else return;
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  if (event.target.id === "panel") return event.target.close();
  const counter = document.querySelector(".help details[open]");
  if (counter && !counter.contains(event.target)) counter.open = false;
  const target = event.target.closest("a, button");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const turn = target.closest(".turn");
  pressed = target;
  // 停止 takes the place of 发送, so the second click of a double click lands on it.
  if (target.id === "stop" && event.detail < 2) stop();
  else if ("copy" in target.dataset) copyTurn(target);
  else if ("print" in target.dataset) printTurn(target);
  else if ("retry" in target.dataset) ask(turn.querySelector(".question").textContent, turn);
  else if ("source" in target.dataset && openPanel(target)) event.preventDefault();
  else if ("inside" in target.dataset && embeddedChat) {
    event.preventDefault();
    openInside(target.href).catch(showFailure);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === IME_KEY) return;
  if (event.key === "Enter" && !event.shiftKey && event.target.id === "question") {
    event.preventDefault();
    askTyped();
  } else if (event.key === "Enter" && event.target.type === "radio") {
    // The form's first button, which Enter would press, is 有帮助.
    event.preventDefault();
    event.target.form.querySelector('[value="no"]').click();
  } else if (event.key === "Escape" && document.querySelector(".help details[open]")) {
    document.querySelector(".help details[open]").open = false;
  } else if (event.key === "Escape" && embeddedChat && !byId("panel").open) {
    parent.postMessage("govqa:close", "*");
  }
});

document.addEventListener("input", (event) => event.target.id === "question" && fitQuestion());

if (embeddedChat) resumeInside().catch(showFailure);
else showLatestTurn();
