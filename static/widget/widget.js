// The button on another site's page. assistant/web/widget.py puts `widget`, its settings, before this.

const { src, dataset: options } = document.currentScript ?? document.querySelector('script[src$="/widget.js"]');
const server = new URL(src).origin;
const html = document.documentElement;
const asked = (html.lang || navigator.language).toLowerCase().split(/[-_]/)[0];
const lang = asked in widget.languages ? asked : widget.original;
const [dir, script, label, failure] = widget.languages[lang];

const host = document.createElement("vouchfolio-chat");
const root = host.attachShadow({ mode: "open" });
const frame = Object.assign(document.createElement("div"), { className: "widget", lang, dir });
const launcher = Object.assign(document.createElement("button"), { className: "chat-launcher", type: "button", ariaHasPopup: "dialog" });
const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
let loading = null;

// A sheet made by a script needs no 'unsafe-inline' in the page's security policy.
function sheet(css) {
  const made = new CSSStyleSheet();
  made.replaceSync(css);
  return made;
}

// Of colours laid over one another, in whatever form CSS gives them: 0 is black and 1 is white.
function luminance(...colours) {
  for (const colour of colours) {
    pixel.fillStyle = colour;
    pixel.fillRect(0, 0, 1, 1);
  }
  const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data].map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

// Themes switch in too many ways to list, but all of them end by making the text light.
function followScheme() {
  const text = document.querySelector("main, article") ?? document.body;
  const dark = luminance("#000", getComputedStyle(text).color) > 0.3;
  frame.classList.toggle("dark", dark);
  const accent = CSS.supports("color", options.accent) ? options.accent : widget.accent;
  frame.style.setProperty("--launcher", accent);
  frame.style.setProperty("--on-launcher", luminance("#fff", accent) > 0.18 ? "#000" : "#fff");
  if (accent !== options.accent) return;
  // In the panel it is the colour of links, so it is darkened or lightened until they can be read.
  const shades = [100, 85, 70, 55, 40, 25, 10].map((share) => `color-mix(in srgb, ${accent} ${share}%, ${dark ? "#fff" : "#000"})`);
  frame.style.setProperty("--accent", shades.find((shade) => (dark ? luminance("#000", shade) > 0.3 : luminance("#fff", shade) < 0.12)));
}

async function loadPanel() {
  const [reply, { place }] = await Promise.all([fetch(`${server}/${lang}/widget.json`, { credentials: "omit" }), import(`${server}${widget.chat}place.js`)]);
  if (!reply.ok) throw new Error(`${server} answered ${reply.status}.`);
  const { markup, styles, settings } = await reply.json();
  root.adoptedStyleSheets = [sheet(styles), sheet(widget.styles)];
  frame.replaceChildren(launcher);
  frame.insertAdjacentHTML("beforeend", markup);
  for (const link of frame.querySelectorAll('a[href^="/"]')) link.href = server + link.getAttribute("href");
  Object.assign(place, { root, server, dir, settings });
  return import(`${server}${widget.chat}panel.js`);
}

async function load() {
  try {
    const panel = await (loading ??= loadPanel());
    launcher.textContent = options.label || label;
    return panel;
  } catch (error) {
    loading = null;
    launcher.textContent = failure;
    console.error(`Vouchfolio: is ${location.origin} in WIDGET_ORIGINS, and does this page's security policy allow ${server}?`, error);
  }
}

function wasOpen() {
  try {
    return JSON.parse(sessionStorage.getItem("vouchfolio.chat")).open;
  } catch {
    return false;
  }
}

function start() {
  if (document.querySelector(host.localName)) return;
  document.body.append(host);
  followScheme();
  const watcher = new MutationObserver(() => [0, 500].forEach((wait) => setTimeout(followScheme, wait))); // after a fade too
  for (const element of [html, document.body]) watcher.observe(element, { attributes: true });
  if (wasOpen()) load();
}

launcher.textContent = options.label || label;
launcher.addEventListener("click", async () => (await load())?.open());
frame.dataset.script = script;
frame.classList.add(...(options.corner?.match(/left|right/) ?? []));
frame.append(launcher);
root.adoptedStyleSheets = [sheet(widget.styles)];
root.append(frame);
// Outside the shadow root a key seems to be pressed in no field, and the page would take it for a shortcut.
for (const type of ["keydown", "keyup", "keypress"]) frame.addEventListener(type, (event) => event.stopPropagation());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", followScheme);
if (document.body) start();
else addEventListener("DOMContentLoaded", start);
