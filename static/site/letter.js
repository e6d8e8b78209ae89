// The contact form keeps its words in the tab until they are sent, whatever the visitor opens meanwhile.

import { recall, remember } from "./memory.js";

const form = document.querySelector("[data-contact]");
const fields = form ? ["name", "email", "text"].map((name) => form.elements[name]) : [];
const keep = () => remember("letter", fields.map((field) => field.value));

// The question that the assistant could not answer joins the message.
function addQuestion() {
  const [question, { text }] = [recall("message"), form.elements];
  if (!question) return;
  if (!text.value.includes(question)) text.value = [text.value.trimEnd(), question].filter(Boolean).join("\n\n");
  remember("message", null);
  keep();
}

// The visitor may send the conversation that this turn belongs to. Only they tick the box.
function offerConversation(turn) {
  if (!turn) return;
  form.elements.turn.value = turn;
  form.querySelector(".choice").hidden = false;
}

if (document.querySelector("[data-sent]")) remember("letter", null);
if (form) {
  recall("letter")?.forEach((value, index) => (fields[index].value ||= value));
  addQuestion();
  if (!form.elements.turn.value && !form.querySelector(".problem")) offerConversation(recall("chat")?.turns.findLast(({ id }) => id)?.id);
  form.addEventListener("input", keep);
  addEventListener("pageshow", (event) => event.persisted && addQuestion());
  addEventListener("click", (event) => {
    const link = event.target.closest(".chat a");
    if (link?.href.split("?")[0] !== form.action) return;
    event.preventDefault();
    offerConversation(new URLSearchParams(link.search).get("turn"));
    addQuestion();
    form.elements.text.focus();
  });
}
