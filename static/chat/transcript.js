// Draws a turn. Everything from the visitor or the server goes in as text, never as markup.

export const settings = JSON.parse(document.getElementById("chat_settings").textContent);
const { words } = settings;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value != null) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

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
  if (!typedWords.length) return document.dir;
  return share >= 0.5 || (share > 0 && document.dir === "rtl") ? "rtl" : "ltr";
}

// The reader keeps their own menus, whatever language the text is in.
const forReader = (url) => url.replace(/^\/[^/]+/, `/${settings.lang}`);

// A CV entry has an anchor of its own. In a document, site/page.js finds the passage by its words.
function sourceLink(citation, names = [citation.title, citation.section]) {
  const [before, text] = citation.excerpt;
  const passage = new URLSearchParams({ passage: text, after: before.slice(-40) });
  const version = citation.lang === settings.lang ? "" : `?text=${citation.lang}`;
  const href = forReader(citation.url) + (citation.url.includes("#") ? "" : `${version}#${passage}`);
  const place = [...new Set(names)].filter(Boolean).map((name) => make("bdi", {}, name));
  return make("a", { href, lang: citation.lang }, ...place.flatMap((name, index) => (index ? [" › ", name] : [name])));
}

function passage(citation) {
  const [before, text, after] = citation.excerpt;
  const quotation = make("blockquote", writtenIn(citation), before && `${before} `, make("mark", {}, text), ` ${after}`);
  return make("figure", { class: "passage" }, quotation, make("figcaption", {}, sourceLink(citation)));
}

// A record's first line is its name, then its facts, with " | " between them.
function record({ text, citations }) {
  const [first, ...rest] = text.split("\n");
  const [name, ...facts] = first.split(" | ");
  if (citations[0]?.part !== "card" || citations[0].start > 0) return null;
  const line = facts.flatMap((fact) => [make("span", {}, fact), " "]);
  return [make("strong", {}, name), make("small", {}, ...line), rest.join("\n")];
}

export class TurnView {
  #places = [];
  #paragraph = null;
  #shown = null;
  #working = make("p", { class: "working" }, words.working);

  constructor(turn, log, handlers) {
    this.turn = turn;
    this.handlers = handlers;
    const question = make("p", { class: "question", dir: directionOf(turn.question) }, turn.question);
    this.element = make("div", { class: turn.state === "working" ? "turn live" : "turn" }, question, this.#working);
    turn.events.forEach((event) => this.add(event));
    if (turn.state !== "working") this.finish();
    log.append(this.element);
  }

  add(event) {
    if (event.type === "sentence") return this.#sentence(event);
    if (event.type === "quote") this.#quote(event);
    else if (event.type === "notice") this.#notice(event);
    else return;
    this.#paragraph = null;
  }

  finish() {
    const { state, outcome, problem, id } = this.turn;
    if (state !== "done") this.#working.before(make("p", { class: "mishap-note" }, problem ?? words[state]));
    const actions = make("div", { class: "actions", "aria-live": "off" });
    if (state !== "done" || ["unavailable", "truncated"].includes(outcome)) {
      actions.append(button({ class: "tool retry" }, this.handlers.retry, words.retry));
    }
    if (id) actions.append(...this.#thumbs());
    this.#working.replaceWith(actions);
  }

  #sentence(event) {
    if (this.#paragraph?.lang !== event.lang) {
      this.#paragraph = make("p", { class: "answer", ...writtenIn(event) });
      this.#working.before(this.#paragraph);
    }
    const marks = event.citations.map((citation) => this.#citeButton(citation, this.#paragraph));
    this.#paragraph.append(make("span", { class: "sentence" }, event.text, ...marks, " "));
  }

  #citeButton(citation, below) {
    const place = `${citation.url} ${citation.part} ${citation.start}`;
    if (!this.#places.includes(place)) this.#places.push(place);
    const number = String(this.#places.indexOf(place) + 1).replace(/\d/g, (digit) => settings.digits[digit]);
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
    const mark = button({ class: "cite", "aria-label": label, "aria-expanded": false }, toggle, number);
    return mark;
  }

  #quote(event) {
    const card = record(event);
    const quotation = make("blockquote", writtenIn(event), ...(card ?? [event.text]));
    const figure = make("figure", { class: "quote" }, quotation);
    // A passage is worth opening only where it holds more than was quoted.
    const fuller = event.citations.filter(({ part, excerpt }) => part === "body" && (excerpt[0] || excerpt[2]));
    quotation.append(...fuller.map((citation) => this.#citeButton(citation, figure)));
    // A record has just given its own name, so its link names only the place.
    const links = event.citations.map((cited) => sourceLink(cited, card && cited.section ? [cited.section] : undefined));
    figure.append(make("figcaption", {}, words.quoted, ...links.flatMap((link) => [" · ", link])));
    this.#working.before(figure);
  }

  #notice(event) {
    this.#working.before(make("p", { class: "notice", ...writtenIn(event) }, event.text));
    if (event.pages?.length) {
      const pages = event.pages.map(({ title, url }) => make("li", {}, make("a", { href: forReader(url) }, make("bdi", {}, title))));
      this.#working.before(make("div", { class: "nearest" }, make("p", { class: "label" }, words.nearest), make("ul", {}, ...pages)));
    }
    const contact = event.contact ?? (event.code === "unknown" && `/${settings.lang}/contact/`);
    if (contact) {
      const link = make("a", { class: event.contact ? "button" : "onward", href: contact }, words.write, icon("arrow"));
      link.addEventListener("click", () => this.handlers.write(this.turn));
      this.#working.before(link);
    }
  }

  #thumbs() {
    const thumbs = [[1, words.helpful, "tool"], [-1, words.unhelpful, "tool down"]].map(([vote, label, style]) => {
      const cast = async () => {
        await this.handlers.vote(this.turn, this.turn.vote === vote ? 0 : vote);
        show();
      };
      return button({ class: style, value: vote, "aria-label": label, title: label }, cast, icon("thumb"));
    });
    const show = () => thumbs.forEach((thumb) => thumb.setAttribute("aria-pressed", Number(thumb.value) === this.turn.vote));
    show();
    return thumbs;
  }
}
