"use strict";

// While the owner writes: why the answer would not be used, and which logged questions it would take.
((texts, box) => {
  if (!box) return;
  const PAUSE = 700; // milliseconds after the last key
  const form = box.closest("form");
  const [list, progress, status] = ["ul", "progress", "[role=status]"].map((selector) => box.querySelector(selector));
  const note = Object.assign(document.createElement("p"), { className: "note", id: "obstacle", role: "status", hidden: true });
  form.querySelector(".field-summary").append(note);
  let timer, running, listedFor;

  function show({ question, lang, dir, digest }) {
    let row = [...list.children].find((one) => one.querySelector("input").value === digest);
    if (!row) {
      row = list.appendChild(document.createElement("li"));
      const input = Object.assign(document.createElement("input"), { type: "checkbox", name: "not_for", value: digest });
      Object.assign(input, { disabled: !digest, autocomplete: "off" });
      row.appendChild(document.createElement("label")).append(input, " ", document.createElement("bdi"));
    }
    Object.assign(row.querySelector("bdi"), { textContent: question, lang, dir });
  }

  async function look() {
    const body = new FormData(form);
    const asked = ["title", "original", "overrides_refusal"].map((name) => body.get(name)).join("\n");
    const listing = asked !== listedFor;
    running?.abort();
    const { signal } = (running = new AbortController());
    body.set("record", texts.record);
    if (listing) {
      listedFor = undefined;
      for (const row of list.querySelectorAll("li:not([data-kept]):not(:has(:checked))")) row.remove();
      status.textContent = "";
      progress.removeAttribute("value");
      progress.hidden = false;
    }
    try {
      // Past the log's end, the server tries no question.
      for (let start = listing ? 0 : Number.MAX_SAFE_INTEGER; start !== null; ) {
        body.set("start", start);
        const reply = await (await fetch(texts.url, { method: "POST", body, signal })).json();
        const toldAbove = reply.obstacle && document.querySelector(".messagelist")?.textContent.includes(reply.obstacle);
        Object.assign(note, { textContent: reply.obstacle, hidden: !reply.obstacle || toldAbove });
        reply.taken.forEach(show);
        start = reply.next;
        if (start !== null) Object.assign(progress, { max: reply.total, value: start });
        else status.textContent = list.children.length || reply.total === null ? "" : texts.none;
      }
      listedFor = asked;
    } catch {
      if (signal.aborted) return;
      status.textContent = texts.failed;
    }
    progress.hidden = true;
  }

  form.addEventListener("input", ({ target }) => {
    if (box.contains(target)) return;
    clearTimeout(timer);
    timer = setTimeout(look, PAUSE);
  });
  look();
})(document.currentScript.dataset, document.getElementById("exclusions"));
