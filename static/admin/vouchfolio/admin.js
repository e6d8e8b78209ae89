"use strict";

document.querySelector(".language-switch select")?.addEventListener("change", (event) => event.target.form.requestSubmit());

const LARGE_FORM = 50_000; // bytes; encoded, it is still under MAX_FORM_BODY
const expired = document.getElementById("sign-in-expired");
let signedIn = false;

// Signing in again in another tab changes the token that every open form must send.
function renewToken(form) {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  if (token) form.elements.csrfmiddlewaretoken.value = token;
}

const size = (form) => new Blob([...new FormData(form).values()]).size;

// The server reads no large request from someone who is signed out, so it could not give these words back.
async function checkSignIn(event) {
  event.preventDefault();
  const reply = await fetch(expired.querySelector("a").href, { method: "HEAD", redirect: "manual" }).catch(() => null);
  expired.hidden = signedIn = Boolean(reply?.ok);
  if (signedIn) event.target.requestSubmit(event.submitter);
  else expired.scrollIntoView({ block: "center" });
}

// Leaving a page with unsaved words asks first. A form that came back with errors is unsaved too.
for (const form of document.querySelectorAll(".change-form #content-main form, form.plain[method=post]:not(.unguarded)")) {
  let unsaved = Boolean(document.querySelector(".errornote"));
  form.addEventListener("input", () => (unsaved = true));
  form.addEventListener("submit", (event) => {
    renewToken(form);
    if (!signedIn && size(form) > LARGE_FORM) return void checkSignIn(event);
    unsaved = signedIn = false;
  });
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}

// A code is good once, so the second click of a double click would be refused.
for (const form of document.querySelectorAll("form.once")) {
  let sent = 0;
  form.addEventListener("submit", (event) => {
    if (Date.now() - sent < 2000) event.preventDefault();
    else sent = Date.now();
  });
}
