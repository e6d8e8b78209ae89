// The chat panel: opening it, asking, and keeping the conversation from page to page.

import { recall, remember } from "../site/memory.js";
import { answer, Refusal, sendVote } from "./stream.js";
import { directionOf, settings, TurnView } from "./transcript.js";

const panel = document.querySelector(".chat");
const launcher = document.querySelector(".chat-launcher");
const [scroller, log, form, input, send, stop, clear] = [
  ".chat-scroll", ".chat-log", "form", "textarea", "[data-send]", "[data-stop]", "[data-clear]",
].map((selector) => panel.querySelector(selector));
const beside = matchMedia("(min-width: 56rem)"); // else the panel covers the page

let chat; // { conversation, open, turns }
let asking = null; // the AbortController of the answer under way
let following = true; // until the reader scrolls for themselves
let opener = launcher;

const save = () => remember("chat", chat);
// On a phone, a keyboard that nobody asked for would cover the answer or the suggestions.
const focus = () => (beside.matches ? input : scroller).focus();

const handlers = {
  retry() {
    log.lastElementChild.remove();
    askFrom(panel, chat.turns.pop().question);
  },
  write: (turn) => remember("message", turn.question),
  async vote(turn, vote) {
    if (await sendVote({ conversation: turn.conversation, turn: turn.id, vote })) turn.vote = vote;
    save();
  },
};

function showControls() {
  if (document.activeElement === (asking ? send : stop)) focus();
  send.hidden = Boolean(asking);
  stop.hidden = !asking;
  clear.hidden = !chat.turns.length;
}

// The newest question stays at the top, so that its answer is read from the start.
function follow() {
  if (following && log.lastElementChild) scroller.scrollTop = log.lastElementChild.offsetTop;
}

async function ask(question) {
  asking?.abort("halted");
  const controller = (asking = new AbortController());
  const turn = { question, events: [], state: "working", vote: 0 };
  chat.turns.push(turn);
  const view = new TurnView(turn, log, handlers);
  let ending = "failed";
  following = true;
  showControls();
  follow();
  save();
  try {
    const request = { question, lang: settings.lang, conversation: chat.conversation };
    for await (const event of answer(request, controller, () => (ending = "incomplete"))) {
      if (controller.signal.aborted) break;
      if (event.type === "done") {
        Object.assign(turn, { id: event.turn, outcome: event.outcome, conversation: event.conversation });
        chat.conversation = event.conversation;
        ending = "done";
        break;
      }
      turn.events.push(event);
      view.add(event);
      follow();
      save();
    }
  } catch (error) {
    if (error instanceof Refusal) turn.problem = error.message;
  }
  turn.state = controller.signal.reason === "halted" ? "halted" : ending;
  view.finish();
  if (asking === controller) asking = null;
  showControls();
  follow();
  save();
}

function open() {
  if (!panel.open) beside.matches ? panel.show() : panel.showModal();
  focus();
  chat.open = true;
  fit();
  save();
}

function close() {
  panel.close();
  opener.focus({ preventScroll: true });
}

// iOS lays its keyboard over the page, and only the visual viewport tells how much is left.
function fit() {
  const zoomed = visualViewport.scale > 1.01;
  panel.style.setProperty("--seen-height", zoomed ? "" : `${visualViewport.height}px`);
  panel.style.setProperty("--seen-top", zoomed ? "" : `${visualViewport.offsetTop}px`);
  follow();
}

function fitInput() {
  input.dir = directionOf(input.value);
  input.style.height = "";
  if (input.value) input.style.height = `${input.scrollHeight}px`;
}

function askFrom(element, question) {
  if (!panel.contains(element)) opener = element;
  open();
  ask(question);
}

function restore() {
  chat = recall("chat") ?? { turns: [] };
  log.replaceChildren();
  for (const turn of chat.turns) {
    if (turn.state === "working") turn.state = "incomplete";
    new TurnView(turn, log, handlers);
  }
  showControls();
  // Set, not shown: that would take the focus from the page that the reader has just opened.
  if (panel.matches(":modal")) panel.close();
  panel.open = Boolean(chat.open && beside.matches);
  fit();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const question = input.value.trim();
  if (!question || asking) return;
  input.value = "";
  fitInput();
  ask(question);
});

input.addEventListener("input", fitInput);
input.addEventListener("keydown", (event) => {
  // Safari ends the composition before this event, and leaves only key code 229 to tell by.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  form.requestSubmit();
});

launcher.addEventListener("click", () => {
  opener = launcher;
  open();
});
stop.addEventListener("click", () => asking?.abort("halted"));
clear.addEventListener("click", () => {
  asking?.abort("halted");
  chat = { turns: [] };
  log.replaceChildren();
  open();
  showControls();
});

panel.querySelector("[data-close]").addEventListener("click", close);
panel.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing) close();
});
panel.addEventListener("close", () => {
  chat.open = panel.open;
  save();
});
panel.addEventListener("click", (event) => {
  if (event.target.closest("a") && !beside.matches) panel.close();
});
for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  scroller.addEventListener(type, () => (following = false), { passive: true });
}

document.addEventListener("click", (event) => {
  const element = event.target.closest("[data-ask]");
  if (!element) return;
  event.preventDefault();
  askFrom(element, element.dataset.ask);
});
document.querySelector("[data-ask-form]")?.addEventListener("submit", (event) => {
  const field = event.target.elements.q;
  event.preventDefault();
  if (field.value.trim()) askFrom(field, field.value.trim());
  field.value = "";
});

beside.addEventListener("change", () => {
  if (!panel.open) return;
  panel.close();
  open();
});
visualViewport.addEventListener("resize", fit);
visualViewport.addEventListener("scroll", fit);
addEventListener("pageshow", (event) => event.persisted && restore());

document.querySelectorAll("[data-needs-chat]").forEach((element) => (element.hidden = false));
restore();
