// Lays out a quotation's blocks. Everything goes in as text, never as markup.

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value != null) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const bare = (text) => text.replace(/[|\s]/g, "");

// `marked` holds the lines of the words that support an answer.
export function layOut(blocks, marked = []) {
  const words = (text) => {
    const held = marked.filter((line) => line && text.includes(line));
    if (!held.length) return [text];
    const [start, end] = [text.indexOf(held[0]), text.lastIndexOf(held.at(-1)) + held.at(-1).length];
    return [text.slice(0, start), make("mark", {}, text.slice(start, end)), text.slice(end)];
  };
  const parts = (texts) => {
    const whole = marked.some((line) => bare(line) === bare(texts.join("")));
    return texts.map((text) => (whole && text ? make("mark", {}, text) : text));
  };
  const row = (tag, cells) => make("tr", {}, ...parts(cells).map((cell) => make(tag, {}, cell)));
  const draw = {
    entry({ title, facts }) {
      const [name, ...rest] = parts([title, ...facts]);
      const line = rest.flatMap((fact) => [make("bdi", {}, fact), " "]);
      return make("p", { class: "record" }, make("strong", {}, name), " ", make("small", {}, ...line));
    },
    paragraph: ({ text }) => make("p", {}, ...words(text)),
    code: ({ text }) => make("pre", { dir: "ltr" }, ...words(text)),
    list: ({ start, items }) => make(start == null ? "ul" : "ol", { start }, ...items.map((item) => make("li", {}, ...words(item)))),
    table({ header, rows }) {
      const head = header.length ? [make("thead", {}, row("th", header))] : [];
      const table = make("table", {}, ...head, make("tbody", {}, ...rows.map((cells) => row("td", cells))));
      return make("div", { class: "grid", tabindex: 0 }, table);
    },
  };
  return blocks.map((block) => draw[block.type](block));
}
