// What a page gains from JavaScript. Every page reads without it.

import "./fields.js";
import "./letter.js";

const LETTER = /[\p{L}\p{M}\p{N}]/gu;
const EDGE = 24; // letters that are enough to find a passage's start or end
const UNSAID = ".kicker, .margin, s, del, strike, rt, rp, .footnote-ref"; // a passage holds none of their words

// Letters and digits alone are compared, so markup, spacing and a table's bars make no difference, and 10⁶ meets
// 10<sup>6</sup>. NFKD equates what NFKC does, and can be applied to one character at a time.
const lettersOf = (text) => [...(text ?? "")].flatMap((sign) => sign.normalize("NFKD").match(LETTER) ?? []).join("");

function lettersIn(root) {
  const places = [];
  let letters = "";
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentElement.closest(UNSAID)) continue;
    for (const { 0: sign, index } of node.data.matchAll(/\S/gu)) {
      letters += lettersOf(sign);
      while (places.length < letters.length) places.push({ node, index, end: index + sign.length });
    }
  }
  return { letters, places };
}

function locate(letters, passage, before) {
  const inContext = letters.indexOf(before + passage);
  const exact = inContext < 0 ? letters.indexOf(passage) : inContext + before.length;
  if (exact >= 0) return [exact, exact + passage.length];
  // A footnote's number or a picture may stand inside it.
  const start = letters.indexOf(passage.slice(0, EDGE));
  if (start < 0) return null;
  const end = letters.indexOf(passage.slice(-EDGE), start) + EDGE;
  return [start, end > start && end - start < passage.length * 2 ? end : start + EDGE];
}

function mark(places) {
  const spans = new Map();
  for (const { node, index, end } of places) spans.set(node, [spans.get(node)?.[0] ?? index, end]);
  const [first, last] = [places[0].node, places.at(-1).node];
  return [...spans].map(([node, [start, end]]) => {
    const range = new Range();
    range.setStart(node, node === first ? start : 0);
    range.setEnd(node, node === last ? end + node.data.slice(end).match(/^[\p{P}\p{S}]*/u)[0].length : node.length);
    const element = Object.assign(document.createElement("mark"), { className: "passage-mark" });
    range.surroundContents(element);
    return element;
  });
}

// A citation links to #passage=<its words>. Words, unlike offsets, cannot point at the wrong text after an edit.
function showPassage() {
  const article = document.querySelector(".document, .opening");
  const wanted = new URLSearchParams(location.hash.slice(1));
  const passage = wanted.get("passage");
  if (!article || !passage) return;
  article.querySelectorAll(".passage-mark").forEach((old) => old.replaceWith(...old.childNodes));
  article.normalize();
  const { letters, places } = lettersIn(article);
  // A document's card opens with a line of title and facts, which the page sets apart.
  const found = [passage, passage.split("\n")[1], passage.split(" | ")[0]]
    .map(lettersOf)
    .filter(Boolean)
    .map((words) => locate(letters, words, lettersOf(wanted.get("after"))))
    .find(Boolean);
  if (!found) return;
  const [first] = mark(places.slice(...found));
  first.closest("details")?.setAttribute("open", "");
  first.tabIndex = -1;
  first.focus({ preventScroll: true });
  first.scrollIntoView({ block: "center" });
}

// By then the chat, if it is open, has taken its share of the width.
addEventListener("DOMContentLoaded", showPassage);
addEventListener("hashchange", showPassage);
// The same citation again changes no address. The wait lets the chat close first, where it covers the page.
addEventListener("click", (event) => event.target.closest("a")?.href === location.href && setTimeout(showPassage));

const languages = document.querySelector(".languages");
addEventListener("click", (event) => languages.contains(event.target) || (languages.open = false));
languages.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  languages.open = false;
  languages.firstElementChild.focus();
});

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("main details:not([open])");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

const printButton = document.querySelector("[data-print]");
printButton?.removeAttribute("hidden");
printButton?.addEventListener("click", () => print());

for (const button of document.querySelectorAll("[data-copy]")) {
  const [entry, label] = [button.previousElementSibling, button.textContent];
  button.hidden = !navigator.clipboard; // only a secure page has one
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(entry.textContent);
    button.textContent = button.dataset.copy;
    setTimeout(() => (button.textContent = label), 2000);
  });
}
