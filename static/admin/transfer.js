// Sends the form without leaving the page, so that there is a bar to watch and the file stays chosen after a dry run.
(() => {
  const form = document.getElementById("transfer-form");
  if (!form) return;
  const report = document.getElementById("transfer-report");
  const progress = document.getElementById("transfer-progress");
  const [label, bar] = progress.children;

  function show(text, done, total) {
    label.textContent = text;
    Object.assign(bar, { max: total || 1, value: done });
  }

  function complain(text) {
    report.replaceChildren(Object.assign(document.createElement("p"), { className: "errornote", textContent: text }));
  }

  function setBusy(busy) {
    progress.hidden = !busy;
    for (const button of form.querySelectorAll("[type=submit]")) button.disabled = busy;
  }

  async function follow(request) {
    while (request.readyState !== XMLHttpRequest.DONE) {
      const step = await fetch("?progress").then((reply) => reply.json()).catch(() => ({}));
      if (step.label) show(step.label, step.done, step.total);
      await new Promise((resume) => setTimeout(resume, 400));
    }
  }

  function finish(page) {
    setBusy(false);
    const fresh = page?.getElementById("transfer-report");
    if (fresh) {
      report.replaceChildren(...fresh.childNodes);
      document.getElementById("transfer-demo").replaceWith(page.getElementById("transfer-demo"));
    } else {
      complain(form.dataset.failed);
    }
    report.focus();
  }

  form.addEventListener("change", () => report.replaceChildren()); // the review was of another file, or other choices
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.elements.file.files[0].size > Number(form.dataset.limit)) return complain(form.dataset.tooLarge);
    const data = new FormData(form, event.submitter);
    data.set("ticked", data.getAll("ticked").join(" ")); // a big site has more items than a form may have fields
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    request.upload.addEventListener("progress", (sent) => show(form.dataset.uploading, sent.loaded, sent.total));
    request.upload.addEventListener("load", () => follow(request));
    request.addEventListener("loadend", () => finish(request.response));
    request.open("POST", location.pathname);
    request.responseType = "document";
    report.replaceChildren();
    show(form.dataset.uploading, 0, 1);
    setBusy(true);
    request.send(data);
  });
})();
