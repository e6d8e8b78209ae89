// The chat panel: opening it, asking, and keeping the conversation from page to page.

import { fitToText } from "../site/fields.js";
import { recall, remember } from "../site/memory.js";
import { followHistory, onChatEntry } from "./back.js";
import { place } from "./place.js";
import { begin, eventsOf, Refusal, sendVote } from "./stream.js";
import { directionOf, settings, TurnView } from "./transcript.js";

const { root } = place;
const panel = root.querySelector(".chat");
const launcher = root.querySelector(".chat-launcher");
const [scroller, log, form, input, send, stop, clear] = [
  ".chat-scroll", ".chat-log", "form", "textarea", "[data-send]", "[data-stop]", "[data-clear]",
].map((selector) => panel.querySelector(selector));
const beside = matchMedia("(min-width: 56rem)"); // else the panel covers the page
const DOUBLE_TAP_MS = 700;
const TAKING_MS = 5000; // a request that hangs holds the next one up no longer

let chat; // { conversation, open, turns }
let asking = null; // the answer under way: { question, end(state) }
let taken = null; // settles once the server has taken the last question, and so named the conversation
let sendTapped = -Infinity;
let leaving = false;
let following = true; // until the reader scrolls for themselves
let opener = launcher;

const covers = () => panel.matches(":modal");
const settleHistory = followHistory({ covers, open, close });
const save = () => remember("chat", chat);
// On a phone, a keyboard that nobody asked for would cover the answer or the suggestions.
const focus = () => (beside.matches ? input : scroller).focus();

const handlers = {
  retry() {
    open();
    ask(chat.turns.at(-1).question, chat.turns.pop());
  },
  write: (turn) => remember("message", turn.question),
  async vote(turn, vote) {
    const counted = await sendVote({ conversation: turn.conversation, turn: turn.id, vote });
    if (counted) turn.vote = vote;
    save();
    return counted;
  },
};

function showControls() {
  if (root.activeElement === (asking ? send : stop)) focus();
  send.hidden = Boolean(asking);
  stop.hidden = !asking;
  clear.hidden = !chat.turns.length;
}

// The newest question stays at the top, so that its answer is read from the start.
function follow() {
  if (following && log.lastElementChild) scroller.scrollTop = log.lastElementChild.offsetTop;
}

function draw(turn, replacing) {
  const view = new TurnView(turn, handlers);
  if (replacing) log.lastElementChild.remove();
  log.append(view.element);
  return view;
}

function changed() {
  showControls();
  follow();
  save();
}

// What an `earlier` attempt showed stays until this one has something to put in its place.
async function ask(question, earlier) {
  asking?.end("halted");
  const own = chat; // Clear may replace it meanwhile
  const turn = { question, events: earlier?.events ?? [], state: "working", vote: 0 };
  let [view, stream, stale] = [draw(turn, earlier), null, turn.events.length > 0];
  const end = (state) => {
    if (turn.state !== "working") return;
    turn.state = state;
    if (state !== "done") stream?.connection.abort();
    asking = null;
    view.finish();
    changed();
  };
  own.turns.push(turn);
  [asking, following, leaving] = [{ question, end }, true, false];
  changed();
  // Even a question that is stopped at once waits for the conversation's id, which its follow-up needs.
  const beginning = Promise.resolve(taken).then(async () => {
    stream = await begin({ question, lang: settings.lang, conversation: own.conversation, page: (place.server && location.origin) + location.pathname });
    own.conversation = stream.conversation;
    if (turn.state !== "working") stream.connection.abort();
    save();
  });
  taken = Promise.race([beginning.catch(() => {}), new Promise((resolve) => setTimeout(resolve, TAKING_MS))]);
  try {
    await beginning;
    for await (const event of eventsOf(stream)) {
      if (turn.state !== "working") break;
      if (event.type === "done") {
        Object.assign(turn, { id: event.turn, outcome: event.outcome, conversation: event.conversation, next: event.next });
        own.conversation = event.conversation;
        return end("done");
      }
      if (stale) {
        const failedAgain = ["unavailable", "over-budget"].includes(event.code);
        turn.events = turn.events.filter(({ type }) => failedAgain && type === "sentence");
        [view, stale] = [draw(turn, true), false];
      }
      turn.events.push(event);
      view.add(event);
      changed();
    }
  } catch (error) {
    if (error instanceof Refusal && turn.state === "working") Object.assign(turn, { problem: error.message, code: error.code, links: error.links });
  }
  end(leaving ? "left" : stream ? "incomplete" : "failed");
}

export function open() {
  if (!panel.open) beside.matches ? panel.show() : panel.showModal();
  focus();
  chat.open = true;
  fit();
  save();
  settleHistory();
}

// A dialog that is taken out of the document stops being modal, and forgets how far it was scrolled.
export function reattached() {
  if (panel.open && !beside.matches) panel.close();
  if (onChatEntry()) open();
  follow();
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

function askFrom(element, question) {
  if (!panel.contains(element)) opener = element;
  open();
  if (question !== asking?.question) ask(question);
}

function restore() {
  chat = recall("chat") ?? { turns: [] };
  log.replaceChildren();
  for (const turn of chat.turns) {
    if (turn.state === "working") turn.state = "left";
    draw(turn);
  }
  showControls();
  // Set, not shown: that would take the focus from the page that the reader has just opened.
  if (covers()) panel.close();
  panel.open = Boolean(chat.open && beside.matches);
  fit();
  if (onChatEntry()) open(); // reloaded while it covered the page
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const question = input.value.trim();
  if (!question || asking) return;
  input.value = "";
  input.dir = place.dir;
  fitToText(input);
  ask(question);
});
input.addEventListener("input", () => (input.dir = directionOf(input.value)));

for (const control of root.querySelectorAll("[data-open-chat]")) {
  control.addEventListener("click", (event) => {
    event.preventDefault();
    opener = control;
    open();
  });
}
// Stop takes the place of Send, where the second tap of a double one lands. A key press has no `detail`.
send.addEventListener("click", (event) => event.detail && (sendTapped = event.timeStamp));
stop.addEventListener("click", (event) => {
  if (!event.detail || event.timeStamp - sendTapped > DOUBLE_TAP_MS) asking?.end("halted");
});
clear.addEventListener("click", () => {
  asking?.end("halted");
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
  settleHistory();
});
panel.addEventListener("click", async (event) => {
  const link = event.target.closest("a");
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || !panel.open || elsewhere || !(covers() || place.hidesText())) return;
  panel.close();
  chat.open = false;
  save(); // the page may be gone before the dialog's event comes
  if (!onChatEntry() || !link.protocol.startsWith("http")) return;
  // The chat's entry goes first, or it would stay between this page and the next.
  event.preventDefault();
  event.stopPropagation();
  await settleHistory();
  link.click();
});
for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  scroller.addEventListener(type, () => (following = false), { passive: true });
}

root.addEventListener("click", (event) => {
  const element = event.target.closest("[data-ask]");
  if (!element) return;
  event.preventDefault();
  askFrom(element, element.dataset.ask);
});
const invitation = root.querySelector("[data-ask-form]");
// A one-line field would run an advert's lines together, so such a paste goes on in the panel.
invitation?.addEventListener("paste", (event) => {
  const [field, pasted] = [event.target, event.clipboardData.getData("text").trim()];
  if (!pasted.includes("\n")) return;
  event.preventDefault();
  input.value += field.value.slice(0, field.selectionStart) + pasted + field.value.slice(field.selectionEnd);
  field.value = "";
  opener = field;
  open();
  input.dispatchEvent(new Event("input"));
});
invitation?.addEventListener("submit", (event) => {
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
// Firefox and Safari break the stream off as soon as another page is asked for, well before this one is hidden.
addEventListener("beforeunload", () => {
  leaving = true;
});
addEventListener("pagehide", () => asking?.end("left"));
addEventListener("pageshow", (event) => event.persisted && restore());

root.querySelectorAll("[data-needs-chat]").forEach((element) => (element.hidden = false));
restore();
