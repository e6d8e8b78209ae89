// The pages work without this. It adds a bar for the upload, and follows a job without reloading.
(() => {
  const form = document.getElementById("transfer-form");
  const wait = document.getElementById("transfer-wait");

  function fill(bar, done, total) {
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
  }

  async function follow() {
    const [label, count] = wait.querySelector("p").children;
    for (let pause = 100; ; pause = Math.min(pause * 1.15, 1500)) {
      await new Promise((resume) => setTimeout(resume, pause));
      const reply = await fetch("?progress", { redirect: "manual" }).catch(() => null);
      if (!reply || reply.status >= 500) continue; // the server may be restarting
      const step = await reply.json().catch(() => ({}));
      if (!step.label) return location.reload();
      if (label.textContent !== step.label) label.textContent = step.label;
      count.textContent = step.total ? `${step.done} / ${step.total}` : "";
      fill(wait.querySelector("progress"), step.done, step.total);
      wait.querySelector(".note").hidden = !step.stalled;
    }
  }

  function setBusy(busy, complaint = "") {
    form.querySelector(".progress").hidden = !busy;
    form.querySelector("button").disabled = busy;
    Object.assign(form.querySelector(".errornote"), { hidden: !complaint, textContent: complaint });
  }

  function upload(event) {
    const [file] = form.elements.file.files;
    if (form.elements.way.value === "address") return void (form.elements.file.value = "");
    if (!file) return;
    event.preventDefault();
    if (file.size > Number(form.dataset.limit)) return setBusy(false, form.dataset.tooLarge);
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    request.upload.addEventListener("progress", (sent) => fill(form.querySelector("progress"), sent.loaded, sent.total));
    request.addEventListener("loadend", () => {
      if (request.status === 200 && request.responseURL !== form.action) return location.assign(request.responseURL);
      setBusy(false, request.response?.querySelector(".errorlist")?.textContent || form.dataset.failed);
    });
    request.open("POST", form.action);
    request.responseType = "document";
    setBusy(true);
    request.send(new FormData(form));
  }

  if (wait) follow();
  if (form) {
    form.addEventListener("submit", upload);
    addEventListener("pageshow", () => setBusy(false)); // Back may restore the page as it was left
  }
})();
