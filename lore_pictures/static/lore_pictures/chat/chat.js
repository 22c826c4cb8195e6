// Shows each result of the tool `show`. A link's query holds the arguments with which it calls the tool anew.

import { listen, notify, request } from "./host.js";
import { OPENERS } from "./openers.js";

const PROTOCOL = "2026-01-26";
const USUAL_ROOM = 440; // The height of a picture, in pixels.
const LEAST_ROOM = 240;
const AROUND = 190; // What the heading and the controls take.

const byId = (id) => document.getElementById(id);
const [root, header, main] = ["html", "header", "main"].map((tag) => document.querySelector(tag));
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const textOf = (result) => result.content?.[0]?.text ?? "There is no picture.";
const drawingOf = (result) => result._meta?.["lore/show"];

const context = {};
const shown = []; // Each result so far, for the way back.
const images = new Map();
let capabilities = {};
let date = null;
let close = null;
let turn = 0; // A reply that comes after a later click is dropped.

const icons = new FontFace("Material Symbols Outlined", bytesOf(byId("icons").textContent));
document.fonts.add(icons);

function say(text, isBad = false) {
  Object.assign(byId("notice"), { textContent: text ?? "", hidden: !text }).classList.toggle("lore-bad", isBad);
}

function follow(changes) {
  const before = context.displayMode;
  const { theme, styles, displayMode, availableDisplayModes, containerDimensions } = Object.assign(context, changes);
  root.style.colorScheme = theme ?? "";
  for (const [name, value] of Object.entries(styles?.variables ?? {})) root.style.setProperty(name, value ?? "");
  const most = containerDimensions?.height ?? containerDimensions?.maxHeight ?? Infinity;
  const isFull = displayMode === "fullscreen";
  const inline = `${Math.max(LEAST_ROOM, Math.min(USUAL_ROOM, most - AROUND))}px`;
  root.style.setProperty("--room", isFull ? `max(${LEAST_ROOM}px, 100vh - ${AROUND}px)` : inline);
  byId("enlarge").hidden = !availableDisplayModes?.includes("fullscreen");
  byId("enlarge").setAttribute("aria-pressed", isFull);
  // A map does not notice that its box has changed.
  if (displayMode !== before) dispatchEvent(new Event("resize"));
}

async function fetchImage(uri) {
  if (images.has(uri)) return;
  const [{ mimeType, blob }] = (await request("resources/read", { uri })).contents;
  const src = `data:${mimeType};base64,${blob}`;
  // A host may be stricter than the specification, and allow no image at all.
  await Object.assign(new Image(), { src }).decode().catch(() => Promise.reject(new Error("it allows no images.")));
  images.set(uri, src);
}

async function markupOf({ html }) {
  const inflated = new Blob([bytesOf(html)]).stream().pipeThrough(new DecompressionStream("deflate"));
  // The server's templates have escaped every word in it.
  return Object.assign(document.createElement("template"), { innerHTML: await new Response(inflated).text() }).content;
}

function head({ title }, { picture, viewer, has_map: hasMap }) {
  header.hidden = false;
  header.querySelector("h1").textContent = title;
  byId("back").hidden = shown.length < 2;
  byId("viewer").textContent = viewer.audience === "gm" ? "GM’s view" : "Player’s view";
  byId("viewer").classList.toggle("lore-secret", viewer.audience === "gm");
  for (const tab of header.querySelectorAll("nav a")) {
    const own = tab.getAttribute("href").split("=")[1];
    tab.ariaCurrent = own === picture ? "page" : null;
    tab.hidden = !capabilities.serverTools || (own === "map" && !hasMap);
  }
}

async function draw() {
  const [result, mine] = [shown.at(-1), ++turn];
  const [said, drawing] = [result.structuredContent, drawingOf(result)];
  const [markup] = await Promise.all([markupOf(drawing), icons.load()]);
  const layers = JSON.parse(markup.getElementById("map-data")?.textContent ?? "{}").layers ?? [];
  const fetched = await Promise.allSettled(layers.map(({ url }) => fetchImage(url)));
  if (mine !== turn) return;
  for (const portrait of markup.querySelectorAll("image")) {
    const uri = portrait.getAttribute("href");
    portrait.removeAttribute("href");
    // A picture is whole without its portraits.
    fetchImage(uri).then(() => portrait.setAttribute("href", images.get(uri)), () => portrait.remove());
  }
  const failed = fetched.find(({ reason }) => reason);
  say(failed ? `This chat did not load the map’s image: ${failed.reason.message}` : said.note, Boolean(failed));
  head(said, drawing);
  close?.();
  date = said.at_time;
  main.replaceChildren(markup);
  close = main.firstElementChild && OPENERS[drawing.picture]({ images, moved: (text) => (date = text) });
}

function take(result) {
  if (result.isError) return say(textOf(result), true);
  if (!drawingOf(result)) return say("This chat did not pass the picture on. Ask for its link.", true);
  // A host may also announce the result of a call that this page made.
  if (JSON.stringify(result.structuredContent) === JSON.stringify(shown.at(-1)?.structuredContent)) shown.pop();
  shown.push(result);
  return draw();
}

// So that the model knows what "this one" means after a click.
function tellModel() {
  const { title, at_time: at } = shown.at(-1).structuredContent;
  const content = [{ type: "text", text: `The user is now looking at: ${title}${at ? `, at ${at}` : ""}.` }];
  if (capabilities.updateModelContext) request("ui/update-model-context", { content }).catch(() => {});
}

async function go(query) {
  const [result, mine] = [shown.at(-1), ++turn];
  const [{ world_id, entity }, { picture, viewer }] = [result.structuredContent, drawingOf(result)];
  const { page, ...asked } = Object.fromEntries(new URLSearchParams(query));
  const given = { world_id, picture, entity: entity?.id, at_time: date || undefined, ...viewer, ...asked, page: Number(page ?? 1) };
  const next = await request("tools/call", { name: "show", arguments: JSON.parse(JSON.stringify(given)) });
  if (mine !== turn) return;
  await take(next);
  tellModel();
}

const report = (error) => say(error.message, true);

document.addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (!href?.startsWith("?") || event.defaultPrevented) return;
  event.preventDefault();
  go(href).catch(report);
});
byId("back").addEventListener("click", () => {
  if (shown.length > 1) shown.pop();
  draw().then(tellModel, report);
});
byId("enlarge").addEventListener("click", () => {
  const mode = context.displayMode === "fullscreen" ? "inline" : "fullscreen";
  request("ui/request-display-mode", { mode }).then((given) => follow({ displayMode: given.mode }), report);
});
listen({
  "ui/notifications/tool-result": (result) => take(result)?.catch(report),
  "ui/notifications/tool-cancelled": () => shown.length || say("The picture was cancelled."),
  "ui/notifications/host-context-changed": follow,
});

request("ui/initialize", {
  protocolVersion: PROTOCOL,
  appInfo: { name: "Lore Engine", version: "1" },
  appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
}).then((host) => {
  capabilities = host.hostCapabilities ?? {};
  follow(host.hostContext);
  notify("ui/notifications/initialized");
  new ResizeObserver(() => {
    notify("ui/notifications/size-changed", { height: Math.ceil(document.body.getBoundingClientRect().height) });
  }).observe(document.body);
}, report);
