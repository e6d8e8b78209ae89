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
const STARTED = Symbol.for("vouchfolio.widget"); // a page that swaps its body may run this script again
let loading = null;

// A sheet made by a script needs no 'unsafe-inline' in the page's security policy.
function sheet(css) {
  const made = new CSSStyleSheet();
  made.replaceSync(css);
  return made;
}

// Elements are built one by one, since a page that requires Trusted Types lets no markup be parsed.
function build(node, namespace = html.namespaceURI) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...children] = node;
  const element = document.createElementNS(tag === "svg" ? "http://www.w3.org/2000/svg" : namespace, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.map((child) => build(child, element.namespaceURI)));
  return element;
}

// The page narrows while the panel stands beside it. The sizes are those of launcher.css.
const side = options.corner?.match(/left|right/)?.[0] ?? (dir === "rtl" ? "left" : "right");
const room = sheet(`@media screen and (min-width: 896px) {
  html { width: auto !important; margin-${side}: clamp(352px, 31vw, 448px) !important; }
}`);
function makeRoom(wanted) {
  const theirs = document.adoptedStyleSheets.filter((one) => one !== room);
  document.adoptedStyleSheets = wanted ? [...theirs, room] : theirs;
}

// A layout of a fixed width cannot narrow.
function hidesText() {
  const panel = root.querySelector(".chat").getBoundingClientRect();
  return [...(document.querySelector("main, article") ?? document.body).querySelectorAll("p, li")].some((text) => {
    const { left, right, width } = text.getBoundingClientRect();
    return width > 0 && left < panel.right - 1 && right > panel.left + 1;
  });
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
  const { elements, styles, settings } = await reply.json();
  root.adoptedStyleSheets = [sheet(styles), sheet(widget.styles)];
  frame.replaceChildren(launcher, ...elements.map((node) => build(node)));
  const dialog = frame.querySelector(".chat");
  new MutationObserver(() => makeRoom(dialog.open)).observe(dialog, { attributeFilter: ["open"] });
  for (const link of frame.querySelectorAll('a[href^="/"]')) link.href = server + link.getAttribute("href");
  Object.assign(place, { root, server, dir, settings, hidesText });
  return import(`${server}${widget.chat}panel.js`);
}

async function load() {
  try {
    const panel = await (loading ??= loadPanel());
    launcher.textContent = options.label || label;
    return panel;
  } catch (error) {
    loading = null;
    makeRoom(false);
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

const schemeWatcher = new MutationObserver(() => [0, 500].forEach((wait) => setTimeout(followScheme, wait))); // after a fade too

// Routers such as Turbo's and Astro's replace the body, or all that it holds, on each navigation.
function attach() {
  if (host.isConnected || !document.body) return;
  for (const copy of document.querySelectorAll(host.localName)) copy.remove(); // from a router's cache, and empty
  document.body.append(host);
  followScheme();
  schemeWatcher.disconnect();
  for (const element of [document.documentElement, document.body]) schemeWatcher.observe(element, { attributes: true });
  loading?.then((panel) => panel.reattached(), () => {});
}

function start() {
  if (window[STARTED]) return;
  window[STARTED] = true;
  attach();
  new MutationObserver(attach).observe(document, { childList: true, subtree: true });
  if (!wasOpen()) return;
  makeRoom(true); // at once, before the browser scrolls to a cited passage
  load().then(() => makeRoom(Boolean(root.querySelector(".chat[open]"))));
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
