// Draws a turn. Everything from the visitor or the server goes in as text, never as markup.

import { layOut, make } from "./blocks.js";
import { place } from "./place.js";

export const settings = place.settings ?? JSON.parse(document.getElementById("chat_settings").textContent);
const { words } = settings;
const LONG_QUESTION = 240; // characters
const SEARCHED = 200; // characters
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `${settings.icons}#${name}`);
  svg.append(use);
  return svg;
}

function button(attributes, onClick, ...children) {
  const element = make("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

const writtenIn = ({ lang, dir }) => ({ lang, dir, "data-script": settings.scripts[lang] });

// dir="auto" goes by the first letter, and so turns round a Persian sentence that opens with "Django".
export function directionOf(typed) {
  const typedWords = typed.match(/[\p{L}\p{M}]+/gu) ?? [];
  const share = typedWords.filter((word) => RIGHT_TO_LEFT.test(word)).length / typedWords.length;
  if (!typedWords.length) return place.dir;
  return share >= 0.5 || (share > 0 && place.dir === "rtl") ? "rtl" : "ltr";
}

const onServer = (url) => (url.startsWith("/") ? place.server + url : url);
// The reader keeps their own menus, whatever language the text is in.
const forReader = (url) => onServer(url.replace(/^\/[^/]+/, `/${settings.lang}`));

// A CV entry has an anchor of its own. In a document, site/page.js finds the passage by its words.
// The address of a page on another site is whole as it comes.
function sourceLink(citation, names = [citation.title, citation.section]) {
  const [before, text] = citation.excerpt;
  const passage = new URLSearchParams({ passage: text, after: before.slice(-40) });
  const version = citation.lang === settings.lang ? "" : `?text=${citation.lang}`;
  const href = forReader(citation.url) + (/^http|#/.test(citation.url) ? "" : `${version}#${passage}`);
  const parts = [...new Set(names)].filter(Boolean).map((name) => make("bdi", {}, name));
  return make("a", { href, lang: citation.lang }, ...parts.flatMap((name, index) => (index ? [" › ", name] : [name])));
}

const pageOf = (url) => url.replace(/#?:~:.*/, "");
const placeOf = ({ url, part, start }) => `${pageOf(url)} ${part} ${start}`;

function passage(citation) {
  const blocks = layOut(citation.blocks, citation.excerpt[1].split("\n"));
  const quotation = make("blockquote", writtenIn(citation), ...blocks);
  return make("figure", { class: "passage" }, quotation, make("figcaption", {}, sourceLink(citation)));
}

// Only an address that opens a page or a mail program becomes a link.
const opens = ({ url }) => /^(https?:|mailto:|\/)/i.test(url);
const link = (url, attributes, ...children) => make("a", { href: onServer(url), rel: "noopener", ...attributes }, ...children);

// A notice's links stand in its text, at offsets that count code points.
function withLinks(text, links = []) {
  const [letters, parts] = [[...text], []];
  let done = 0;
  for (const { title, url, start, end } of links.filter(opens)) {
    parts.push(letters.slice(done, start).join(""), link(url, {}, make("bdi", {}, title)));
    done = end;
  }
  return [...parts, letters.slice(done).join("")];
}

function linkList(links = []) {
  const items = links.filter(opens).map(({ title, url }) => make("li", {}, link(url, {}, make("bdi", {}, title || url), icon("arrow"))));
  return items.length ? [make("ul", { class: "reach-links" }, ...items)] : [];
}

export class TurnView {
  #places = [];
  #evidence = null;
  #paragraph = null;
  #shown = null;
  #factMarks = new Map(); // the marks of the last sentence, if it is a computed fact, and what each cites
  #quoted = new Set();
  #enquire = null; // the ways to reach the owner, which come after all that the site does say
  #working = make("p", { class: "working" }, words.working);

  constructor(turn, handlers) {
    this.turn = turn;
    this.handlers = handlers;
    const question = make("p", { class: "question", dir: directionOf(turn.question) }, turn.question);
    this.element = make("div", { class: turn.state === "working" ? "turn live" : "turn" }, question, this.#working);
    // A pasted advert would push its own answer off the screen.
    if (turn.question.length > LONG_QUESTION || turn.question.split("\n", 6).length > 5) question.tabIndex = 0;
    turn.events.forEach((event) => this.add(event));
    if (turn.state !== "working") this.finish();
  }

  add(event) {
    if (event.type !== "quote") this.#evidence = null;
    if (event.requirement) this.#requirement(event);
    else if (event.type === "sentence") this.#sentence(event);
    else if (event.type === "quote") this.#quote(event);
    else if (event.type === "notice") this.#notice(event);
    else return;
    if (event.type !== "notice") this.#working.before(...linkList(event.links));
    // Only a model's sentences run on in one paragraph.
    if (event.type !== "sentence" || event.by || event.links?.length) this.#paragraph = null;
  }

  finish() {
    const { question, state, outcome, problem, code, links, id, events, next } = this.turn;
    if (state !== "done") this.#working.before(make("p", { class: "mishap-note" }, ...withLinks(problem ?? words[state], links)));
    if (code === "busy") {
      const url = `/${settings.lang}/search/?${new URLSearchParams({ q: question.slice(0, SEARCHED) })}`;
      this.#working.before(link(url, { class: "onward" }, words.search, icon("arrow")));
    }
    if (this.#enquire) this.#working.before(this.#enquire);
    // So that the contact form can offer to send the conversation, even from another origin.
    for (const way of id ? this.element.querySelectorAll("a[href$='/contact/']") : []) {
      if (way.origin === (place.server || location.origin)) way.setAttribute("href", `${way.getAttribute("href")}?turn=${id}`);
    }
    const actions = make("div", { class: "actions", "aria-live": "off" });
    if (state !== "done" || ["unavailable", "truncated"].includes(outcome)) {
      actions.append(button({ class: "tool retry" }, this.handlers.retry, words.retry));
    }
    if (id && events[0]?.kind !== "courtesy") actions.append(...this.#thumbs());
    if (events.some((event) => event.by === "records")) actions.append(make("small", {}, words.from_records));
    this.#working.replaceWith(actions);
    if (state !== "done" || !next?.length) return;
    const questions = next.map((text) => make("li", {}, make("button", { type: "button", "data-ask": text, dir: directionOf(text) }, text, icon("arrow"))));
    const list = make("ul", { class: "suggestions" }, ...questions);
    actions.after(make("div", { class: "next", "aria-live": "off" }, make("p", { class: "label" }, words.next), list));
  }

  #sentence(event) {
    if (event.by || this.#paragraph?.lang !== event.lang) {
      this.#paragraph = make("p", { class: event.by ? "answer fact" : "answer", ...writtenIn(event) });
      this.#working.before(this.#paragraph);
    }
    const marks = event.citations.map((citation) => this.#citeButton(citation, this.#paragraph));
    this.#factMarks = new Map(event.by ? marks.map((mark, index) => [mark, event.citations[index]]) : []);
    this.#paragraph.append(make("span", { class: "sentence" }, event.text, ...marks, " "));
  }

  // One line each, with its evidence folded away, so that the whole advert is seen at once.
  #requirement(event) {
    const { text, found } = event.requirement;
    const verdict = make("span", { class: "verdict" }, words[`found_${found}`]);
    const summary = make("summary", {}, verdict, make("span", { dir: directionOf(text) }, text));
    this.#evidence = make("details", { class: "requirement", "data-found": found }, summary, make("p", writtenIn(event), event.text));
    this.#working.before(this.#evidence);
  }

  #citeButton(citation, below) {
    const cited = placeOf(citation);
    if (!this.#places.includes(cited)) this.#places.push(cited);
    const value = this.#places.indexOf(cited) + 1;
    const number = String(value).replace(/\d/g, (digit) => settings.digits[digit]);
    const label = `${words.source} ${number}: ${citation.title}`;
    const toggle = () => {
      const closing = this.#shown?.mark === mark;
      this.#shown?.figure.remove();
      this.#shown?.mark.setAttribute("aria-expanded", false);
      this.#shown = closing ? null : { mark, figure: passage(citation) };
      if (closing) return;
      mark.setAttribute("aria-expanded", true);
      below.after(this.#shown.figure);
      this.#shown.figure.scrollIntoView({ block: "nearest" });
    };
    const mark = button({ class: "cite", value, "aria-label": label, "aria-expanded": false }, toggle, number);
    return mark;
  }

  #quote(event) {
    // A model's doubted sentences may rest on the same words, which are shown once.
    const said = [event.text, ...event.citations.map(placeOf)].join("\n");
    if (this.#quoted.has(said) && !this.#evidence) return;
    this.#quoted.add(said);
    this.#dropMarksOn(event.citations);

    const quotation = make("blockquote", writtenIn(event), ...layOut(event.blocks));
    const caption = make("figcaption", {}, event.in_place ? words.in_place : words.quoted);
    const figure = make("figure", { class: event.in_place ? "quote in-place" : "quote" }, quotation, caption);
    const [name, [cited]] = [quotation.querySelector(".record strong"), event.citations];
    if (name && cited) name.replaceChildren(sourceLink(cited, [name.textContent]));
    else caption.append(...event.citations.flatMap((citation) => [" · ", sourceLink(citation)]));
    figure.classList.toggle("card", Boolean(name) && !event.in_place);
    // A passage is worth opening only where it holds more than was quoted.
    const fuller = event.citations.filter(({ part, excerpt }) => part === "body" && (excerpt[0] || excerpt[2]));
    (quotation.querySelector(":scope > p:last-child") ?? caption).append(...fuller.map((citation) => this.#citeButton(citation, figure)));
    if (this.#evidence) this.#evidence.append(figure);
    else this.#working.before(figure);
  }

  // A fact needs no mark for a record that is quoted right under it. "Articles: 6" and six numbers would read as one figure.
  #dropMarksOn(citations) {
    for (const [mark, cited] of this.#factMarks) {
      if (citations.some(({ url, part }) => pageOf(url) === pageOf(cited.url) && part === cited.part)) mark.remove();
    }
    const marks = [...this.element.querySelectorAll(".cite")];
    this.#places = this.#places.slice(0, Math.max(0, ...marks.map((mark) => Number(mark.value))));
  }

  #notice(event) {
    this.#working.before(make("p", { class: event.kind === "courtesy" ? "notice courtesy" : "notice", ...writtenIn(event) }, ...withLinks(event.text, event.links)));
    if (event.pages?.length) {
      const pages = event.pages.map(({ title, url }) => make("li", {}, make("a", { href: forReader(url) }, make("bdi", {}, title))));
      this.#working.before(make("div", { class: "nearest" }, make("p", { class: "label" }, words.nearest), make("ul", {}, ...pages)));
    }
    if (!event.contact) return;
    const way = (url, label) => link(url, { class: event.code === "unknown" ? "onward" : "button" }, label, icon("arrow"));
    const write = way(event.contact, words.write);
    write.addEventListener("click", () => this.handlers.write(this.turn));
    const book = event.booking && opens({ url: event.booking }) ? [way(event.booking, words.book)] : [];
    this.#enquire = make("div", { class: "enquire" }, write, ...book);
  }

  #thumbs() {
    const failure = make("p", { class: "mishap-note", role: "alert" }, words.vote_failed);
    const thumbs = [[1, words.helpful, "tool"], [-1, words.unhelpful, "tool down"]].map(([vote, label, style]) => {
      const cast = async () => {
        failure.remove();
        const counted = await this.handlers.vote(this.turn, this.turn.vote === vote ? 0 : vote);
        if (!counted) thumbs[0].parentElement.after(failure);
        if (!counted) failure.scrollIntoView({ block: "nearest" });
        show();
      };
      return button({ class: style, value: vote, "aria-label": label, title: label }, cast, icon("thumb"));
    });
    const show = () => thumbs.forEach((thumb) => thumb.setAttribute("aria-pressed", Number(thumb.value) === this.turn.vote));
    show();
    return thumbs;
  }
}
