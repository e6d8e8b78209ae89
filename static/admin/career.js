// The review of a CV. A field lights up its words in the document, and entries can be swapped and merged.
const form = document.getElementById("career-form");
const paper = document.querySelector(".paper");
const fieldsOf = (offer) => [...offer.querySelectorAll("[data-name]")];
const named = (offer, name) => offer.querySelector(`[data-name="${name}"]`);
const tick = (offer) => offer.querySelector("[type=checkbox]");
const spansOf = (field) => JSON.parse(field.dataset.spans);

function ranges(offer, spans) {
  const found = [];
  for (const line of paper.querySelectorAll(`[data-document="${offer.dataset.document}"] [data-start]`)) {
    // The server counts characters, and a range counts UTF-16 units.
    const start = Number(line.dataset.start);
    const characters = [...line.textContent];
    const offset = (at) => characters.slice(0, Math.max(0, at - start)).join("").length;
    for (const [from, to] of spans.filter(([from, to]) => from < start + characters.length && to > start)) {
      const range = new Range();
      range.setStart(line.firstChild, offset(from));
      range.setEnd(line.firstChild, offset(to));
      found.push(range);
    }
  }
  return found;
}

function lightUp(target) {
  const offer = target.closest(".offer");
  if (!offer) return;
  const whole = ranges(offer, fieldsOf(offer).flatMap(spansOf));
  const own = target.dataset.spans ? ranges(offer, spansOf(target)) : [];
  CSS.highlights?.set("entry", new Highlight(...whole)).set("field", new Highlight(...own));
  const box = (own[0] ?? whole[0])?.getBoundingClientRect();
  const frame = paper.getBoundingClientRect();
  if (box && (box.top < frame.top || box.bottom > Math.min(frame.bottom, innerHeight))) {
    paper.scrollBy({ top: box.top - frame.top - frame.height / 4 });
  }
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

// Dates widen, an empty field is filled, and all other words are added to the longest text.
function merge(offer) {
  const above = keptAbove(offer);
  const notes = fieldsOf(above).findLast((field) => field.matches("textarea"));
  const goesOn = [above, offer].some((one) => named(one, "start")?.value && !named(one, "end").value);
  for (const field of fieldsOf(offer).filter((field) => field.value)) {
    const name = field.dataset.name;
    const twin = named(above, name);
    const isDate = ["start", "end", "date"].includes(name);
    const into = twin && (isDate || !twin.value || twin.matches("textarea")) ? twin : (notes ?? twin);
    if (!into || twin?.value === field.value) continue;
    const both = [into.value, field.value].filter(Boolean);
    const joint = into.matches("textarea") && into.dataset.name !== "tags" ? "\n" : ", ";
    into.value = isDate ? both.sort().at(name === "end" ? -1 : 0) : both.join(joint);
    if (above.dataset.document === offer.dataset.document) {
      into.dataset.spans = JSON.stringify([...spansOf(into), ...spansOf(field)]);
    }
  }
  if (goesOn) named(above, "end").value = "";
  tick(offer).checked = false;
  named(above, "title").focus();
}

function refresh() {
  form.querySelector("output").value = `(${form.querySelectorAll("[type=checkbox]:checked").length})`;
  for (const button of form.querySelectorAll("[data-swap], [data-merge]")) {
    const offer = button.closest(".offer");
    button.hidden = !tick(offer).checked || (button.matches("[data-merge]") && !keptAbove(offer));
  }
}

form.addEventListener("focusin", (event) => lightUp(event.target));
form.addEventListener("change", refresh);
form.addEventListener("click", (event) => {
  const button = event.target.closest("[data-swap], [data-merge]");
  if (!button) return;
  (button.matches("[data-swap]") ? swap : merge)(button.closest(".offer"));
  refresh();
});
addEventListener("pageshow", refresh);
form.querySelector("[aria-invalid]")?.focus();
