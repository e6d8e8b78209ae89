// Fields that take a paste whole. `maxlength` would cut it short and say nothing.

import { place } from "../chat/place.js";

// Says so under the field when its text is too long. Characters are counted as the server counts them.
function tooLong(field) {
  const over = [...field.value.trim().slice(0, 2 * field.dataset.longest + 1)].length > field.dataset.longest;
  const box = field.closest(".query") ?? field;
  if (box.nextElementSibling?.matches(".problem")) box.nextElementSibling.remove();
  field.ariaInvalid = over ? "true" : null;
  if (over) box.after(Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: field.dataset.tooLong }));
  return over;
}

export function fitToText(field) {
  field.style.height = "";
  if (field.value) field.style.height = `${field.scrollHeight}px`;
}

for (const field of place.root.querySelectorAll("[data-longest]")) {
  field.addEventListener("input", () => tooLong(field));
  field.form.addEventListener("submit", (event) => {
    if (!tooLong(field)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    field.focus();
  });
}

// A question's field grows with its text, and Enter sends it.
for (const field of place.root.querySelectorAll(".query textarea")) {
  field.addEventListener("input", () => fitToText(field));
  field.addEventListener("keydown", (event) => {
    // Safari ends the composition before this event, and leaves only key code 229 to tell by.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    field.form.requestSubmit();
  });
}
