"use strict";

document.querySelector(".language-switch select")?.addEventListener("change", (event) => event.target.form.requestSubmit());

// Leaving a page with unsaved words asks first. A form that came back with errors is unsaved too.
for (const form of document.querySelectorAll(".change-form #content-main form, form.plain[method=post]:not(.unguarded)")) {
  let unsaved = Boolean(document.querySelector(".errornote"));
  form.addEventListener("input", () => (unsaved = true));
  form.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}
