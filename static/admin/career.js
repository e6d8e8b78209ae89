// The review of a CV. A field lights up its words in the document, those words lead back to it.
// Entries can be swapped and merged.
const form = document.getElementById("career-form");
const paper = document.querySelector(".paper");
const offersIn = (part) => [...part.querySelectorAll(".offer")];
const fieldsOf = (offer) => [...offer.querySelectorAll("[data-name]")];
const named = (offer, name) => offer.querySelector(`[data-name="${name}"]`);
const tick = (offer) => offer.querySelector("[type=checkbox]");
const spansOf = (field) => JSON.parse(field.dataset.spans);

// The server counts characters, and a range counts UTF-16 units.
const documents = [...paper.querySelectorAll("[data-document]")].map((part) =>
  [...part.querySelectorAll("[data-start]")].map((line) => {
    const characters = [...line.textContent];
    const start = Number(line.dataset.start);
    const offset = (at) => characters.slice(0, Math.max(0, at - start)).join("").length;
    return { text: line.firstChild, start, end: start + characters.length, offset };
  }),
);

function rangesOf(field) {
  const lines = documents[field.closest(".offer").dataset.document];
  return spansOf(field).flatMap(([from, to]) =>
    lines
      .filter((line) => from < line.end && to > line.start)
      .map((line) => {
        const range = new Range();
        range.setStart(line.text, line.offset(from));
        range.setEnd(line.text, line.offset(to));
        return range;
      }),
  );
}

function paint(name, ranges) {
  CSS.highlights?.set(name, new Highlight(...ranges));
}

function lightUp(target) {
  const offer = target.closest(".offer");
  if (!offer) return;
  const whole = fieldsOf(offer).flatMap(rangesOf);
  const own = target.dataset.spans ? rangesOf(target) : [];
  paint("entry", whole);
  paint("field", own);
  const box = (own[0] ?? whole[0])?.getBoundingClientRect();
  const frame = paper.getBoundingClientRect();
  const height = Math.min(frame.bottom, innerHeight) - frame.top;
  // The lines below the words should be in view too.
  if (box && (box.top < frame.top || box.bottom > frame.top + height * 0.8)) {
    paper.scrollBy({ top: box.top - frame.top - height / 4 });
  }
}

function fieldAt({ clientX: x, clientY: y, target }) {
  const covers = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  const isHit = (range) => range.startContainer === target.firstChild && [...range.getClientRects()].some(covers);
  return fieldsOf(form).find((field) => rangesOf(field).some(isHit));
}

function swap(offer) {
  const [one, other] = [named(offer, "title"), named(offer, "organisation")];
  [one.value, other.value] = [other.value, one.value];
  [one.dataset.spans, other.dataset.spans] = [other.dataset.spans, one.dataset.spans];
  one.focus();
}

function keptAbove(offer) {
  let above = offer.previousElementSibling;
  while (above?.matches(".offer") && !tick(above).checked) above = above.previousElementSibling;
  return above?.matches(".offer") ? above : null;
}

function append(field, text, joint = field.matches("textarea:not([data-name=tags])") ? "\n" : ", ") {
  field.value = [field.value, text].filter(Boolean).join(joint);
}

// Dates widen, lists grow, and an empty field is filled. The other names become one line of the last text box.
function merge(offer) {
  const above = keptAbove(offer);
  const notes = fieldsOf(above).findLast((field) => field.matches("textarea"));
  const goesOn = [above, offer].some((one) => named(one, "start")?.value && !named(one, "end").value);
  let namesSoFar = 0;
  for (const field of fieldsOf(offer).filter((field) => field.value)) {
    const name = field.dataset.name;
    const twin = named(above, name);
    const isDate = ["start", "end", "date"].includes(name);
    const fits = twin && (isDate || !twin.value || twin.matches("textarea"));
    const into = fits ? twin : (notes ?? twin);
    if (!into || twin?.value === field.value) continue;
    if (fits && isDate) into.value = [into.value, field.value].filter(Boolean).sort().at(name === "end" ? -1 : 0);
    else if (!fits && field.matches("input") && namesSoFar++) append(into, field.value, ", ");
    else append(into, field.value);
    if (above.dataset.document === offer.dataset.document) {
      into.dataset.spans = JSON.stringify([...spansOf(into), ...spansOf(field)]);
    }
  }
  if (goesOn) named(above, "end").value = "";
  tick(offer).checked = false;
  named(above, "title").focus();
}

function refresh() {
  const kept = offersIn(form).filter((offer) => tick(offer).checked);
  form.querySelector("output").value = `(${kept.length})`;
  paint("read", kept.flatMap(fieldsOf).flatMap(rangesOf));
  for (const button of form.querySelectorAll("[data-swap], [data-merge]")) {
    const offer = button.closest(".offer");
    button.hidden = !tick(offer).checked || (button.matches("[data-merge]") && !keptAbove(offer));
  }
  for (const all of form.querySelectorAll("[data-all]")) {
    const ticks = offersIn(all.closest(".group")).map((offer) => tick(offer).checked);
    all.hidden = false;
    all.checked = ticks.every(Boolean);
    all.indeterminate = !all.checked && ticks.some(Boolean);
  }
}

paper.addEventListener("click", (event) => {
  if (getSelection().isCollapsed) fieldAt(event)?.focus(); // words may be selected to be copied
});
form.addEventListener("focusin", (event) => lightUp(event.target));
form.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) {
    for (const offer of offersIn(target.closest(".group"))) tick(offer).checked = target.checked;
  }
  refresh();
});
form.addEventListener("click", (event) => {
  const button = event.target.closest("[data-swap], [data-merge]");
  if (!button) return;
  (button.matches("[data-swap]") ? swap : merge)(button.closest(".offer"));
  refresh();
});
addEventListener("pageshow", refresh);
form.querySelector("[aria-invalid]")?.focus();
