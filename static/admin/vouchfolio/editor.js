"use strict";

const tools = document.getElementById("markdown-tools");

function addEditor(textarea) {
  const editor = tools.content.firstElementChild.cloneNode(true);
  const [toggle, add, picker, problem, preview] = [".preview-toggle", ".add-image", "input", ".problem", ".preview"].map(
    (selector) => editor.querySelector(selector),
  );
  textarea.replaceWith(editor);
  preview.before(textarea);

  async function send(url, name, value) {
    const body = new FormData();
    body.set("csrfmiddlewaretoken", textarea.form.elements.csrfmiddlewaretoken.value);
    body.set(name, value);
    const reply = await fetch(url, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ error: tools.dataset.failed }));
    problem.textContent = reply.error ?? "";
    return reply.error ? null : reply;
  }

  async function show(previewing) {
    if (previewing) {
      const reply = await send(tools.dataset.preview, "text", textarea.value);
      if (!reply) return;
      preview.innerHTML = reply.html; // sanitised by the renderer that the public pages use
      Object.assign(preview, { dir: textarea.dir, lang: textarea.lang });
    }
    preview.hidden = !previewing;
    textarea.hidden = previewing;
    toggle.setAttribute("aria-pressed", previewing);
  }

  async function insert(file) {
    const reply = await send(tools.dataset.image, "image", file);
    if (!reply) return;
    await show(false);
    const at = textarea.selectionEnd;
    const [opening, words, closing] = reply.url.endsWith(".pdf") ? ["[", "PDF", ""] : ["\n\n![", tools.dataset.alt, "\n\n"];
    textarea.setRangeText(`${opening}${words}](${reply.url})${closing}`, at, at);
    textarea.focus();
    textarea.setSelectionRange(at + opening.length, at + opening.length + words.length);
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  }

  toggle.addEventListener("click", () => show(preview.hidden));
  add.addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    if (picker.files.length) await insert(picker.files[0]);
    picker.value = "";
  });
  textarea.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    insert(event.dataTransfer.files[0]);
  });
}

document.querySelectorAll("textarea.markdown").forEach(addEditor);

document.getElementById("id_original")?.addEventListener("change", ({ target }) => {
  const dir = JSON.parse(document.getElementById("directions").textContent)[target.value];
  for (const input of target.form.querySelectorAll("input[lang], textarea[lang], .preview")) {
    Object.assign(input, { dir, lang: target.value });
  }
});
