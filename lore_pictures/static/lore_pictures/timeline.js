// Draws the timeline afresh whenever it moves or zooms. Names only ever become text nodes.

import { watchGestures } from "./gestures.js";
import { pack, TAIL } from "./lanes.js";
import { daysInYear, marks } from "./ruler.js";

const ROW = 24;
// Up to `few` in view are all drawn. More are given `mostLanes`, and the rest fold into crowds.
const USUAL_ROOM = { few: 200, mostLanes: 30 };
const ROOM = { events: { few: 36, mostLanes: 10 }, others: { few: 12, mostLanes: 6 } };
const MOST_PIXELS_A_DAY = 60;
const LONGEST_LIST = 300;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Gives `fitted(text, room)`: as much of the text as fits, and its width.
function measurer(svg) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `500 12px ${getComputedStyle(svg).fontFamily}`;
  const widths = new Map();
  const measure = (text) => widths.get(text) ?? widths.set(text, pen.measureText(text).width).get(text);
  return (text, room) => {
    let [label, letters] = [text, null];
    while (label && measure(label) > room) {
      letters = (letters ?? [...text].slice(0, 80)).slice(0, -1);
      label = letters.length > 2 ? `${letters.join("")}…` : "";
    }
    return { label, size: measure(label) };
  };
}

const marksOf = (item) => [item.secret && "secret", item.guess && "guess"].filter(Boolean);
const detailsOf = (item) => [item.when, ...marksOf(item)].join(", ");

// Labels are measured, so their font must have arrived.
export class Timeline {
  constructor(frame, data) {
    Object.assign(this, data, { frame, width: frame.clientWidth });
    [this.ruler, this.svg] = frame.querySelectorAll("svg");
    this.panel = document.getElementById("timeline-panel");
    this.fitted = measurer(this.svg);
    this.show(...data.view);
    watchGestures(frame, {
      pan: (dx) => this.show(this.left - dx / this.scale, this.right - dx / this.scale),
      zoom: (factor, x) => this.zoom(factor, this.left + x / this.scale),
      fit: () => this.show(0, this.axis.length),
    });
    new ResizeObserver(() => {
      if (!frame.isConnected || frame.clientWidth === this.width) return;
      this.width = frame.clientWidth;
      this.show(this.left, this.right);
    }).observe(frame);
    frame.addEventListener("pointerdown", (event) => (this.canHover = event.pointerType === "mouse"));
    this.panel.querySelector("button").addEventListener("click", () => this.close());
    document.addEventListener("keydown", (event) => event.key === "Escape" && !this.panel.hidden && this.close());
  }

  get narrowest() {
    return Math.max(this.width / MOST_PIXELS_A_DAY / daysInYear(this.axis.months), this.axis.length / 1e12);
  }

  zoom(factor, still) {
    const share = Math.max(1 / factor, this.narrowest / (this.right - this.left));
    this.show(still - (still - this.left) * share, still + (this.right - still) * share);
  }

  show(left, right) {
    const span = Math.min(this.axis.length, Math.max(this.narrowest, right - left));
    this.left = Math.max(0, Math.min(this.axis.length - span, (left + right - span) / 2));
    this.right = this.left + span;
    this.scale = this.width / span;
    this.pending ??= requestAnimationFrame(() => this.draw());
  }

  pixel(x) {
    return Math.max(-1, Math.min(this.width + 1, (x - this.left) * this.scale));
  }

  draw() {
    this.pending = null;
    if (this.svg.contains(document.activeElement)) this.frame.focus({ preventScroll: true });
    this.svg.replaceChildren();
    this.ruler.replaceChildren();
    const backdrop = add(this.svg, "g");
    this.ruler.setAttribute("height", this.drawRuler(backdrop, this.drawEras(backdrop)));
    let y = 0;
    for (const group of this.groups) y = this.drawGroup(group, y);
    this.svg.setAttribute("height", Math.max(y + 8, 240));
  }

  drawEras(backdrop) {
    this.axis.eras.forEach((era, index) => {
      const [x, end] = [this.pixel(era.from), this.pixel(era.to)];
      const hue = `timeline-era-${index % 5}`;
      const band = add(this.ruler, "g", { class: `timeline-era ${hue}` });
      const y = era.depth * ROW;
      add(band, "title", {}, era.name);
      add(backdrop, "rect", { class: `timeline-wash ${hue}`, x, width: end - x, height: "100%" });
      add(band, "rect", { x, y, width: end - x, height: ROW });
      add(band, "text", { x: x + 8, y: y + 16 }, this.fitted(era.name, end - x - 14).label);
    });
    return ROW * Math.max(0, ...this.axis.eras.map((era) => era.depth + 1));
  }

  drawRuler(backdrop, y) {
    let free = 0;
    for (const mark of marks(this.axis, this.left, this.right, this.scale)) {
      const [x, { size }] = [this.pixel(mark.x), this.fitted(mark.label, Infinity)];
      if (x < free || x + size + 4 > this.width) continue;
      add(backdrop, "line", { class: "timeline-rule", x1: x, x2: x, y2: "100%" });
      add(this.ruler, "line", { class: "timeline-rule", x1: x, x2: x, y1: y, y2: "100%" });
      add(this.ruler, "text", { class: "timeline-mark", x: x + 4, y: y + 17 }, mark.label);
      free = x + size + 14;
    }
    if (this.present !== null) {
      const x = this.pixel(this.present);
      add(add(backdrop, "line", { class: "timeline-now", x1: x, x2: x, y2: "100%" }), "title", {}, this.presentWords);
    }
    return y + ROW;
  }

  drawGroup(group, top) {
    const room = Math.min(260, this.width * 0.55);
    const labelled = (item) => {
      const mark = marksOf(item).length ? ` (${marksOf(item).join(", ")})` : "";
      return this.fitted(this.fitted(item.label, room).label + mark, Infinity);
    };
    const { placed, lanes, crowds } = pack(group.items, this, ROOM[group.kind] ?? USUAL_ROOM, labelled);
    if (!placed.length) return top;
    const layer = add(this.svg, "g", { class: `timeline-group timeline-${group.kind}` });
    add(layer, "line", { class: "timeline-rule", x1: 0, x2: "100%", y1: top, y2: top });
    if (group.heading) add(layer, "text", { class: "timeline-heading", x: 10, y: top + 17 }, group.heading);
    const y = top + (group.heading ? ROW : 8);
    for (const shape of placed) this.drawItem(layer, shape, y + shape.lane * ROW);
    for (const crowd of crowds) this.drawCrowd(layer, crowd, group, y + lanes * ROW + 2);
    return y + (lanes + Math.sign(crowds.length)) * ROW + 8;
  }

  drawItem(layer, { item, start, end, isPoint, label, labelX }, y) {
    const title = `${item.label} (${detailsOf(item)})`;
    const classes = ["timeline-item", item.vague && "is-vague", item.secret && "is-secret", item.guess && "is-guess", isPoint && "is-point"];
    const link = add(layer, "a", { href: item.url, class: classes.filter(Boolean).join(" "), "aria-label": title });
    add(link, "title", {}, title);
    // A finger cannot hover, so its tap shows the dates. A click by the keyboard has no count.
    link.addEventListener("click", (event) => {
      if (this.canHover || !event.detail) return;
      event.preventDefault();
      this.list([item], "Dates");
    });
    const height = isPoint ? 10 : 19;
    const bar = add(link, "rect", { x: start, y: y + (19 - height) / 2, width: end - start, height, rx: 5 });
    const toward = { start: "right", end: "left" }[item.open];
    if (toward) bar.style.maskImage = `linear-gradient(to ${toward}, transparent, #000 ${TAIL}px)`;
    add(link, "text", { x: labelX, y: y + 14 }, label);
  }

  drawCrowd(layer, { x, items }, group, y) {
    const count = items.length.toLocaleString("en");
    const name = `${count} more ${group.heading.toLowerCase()}`;
    const button = add(layer, "g", { class: "timeline-crowd", role: "button", tabindex: 0, "aria-label": name });
    add(button, "rect", { x: x - 28, y, width: 56, height: 20, rx: 10 });
    add(button, "text", { x, y: y + 14 }, `+${count}`);
    button.addEventListener("click", () => this.open(items, name));
    button.addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      this.open(items, name);
    });
  }

  // Zooms in on a crowd, and lists it too: no zoom parts those who lived at the same time.
  open(items, name) {
    const [from, to] = [Math.min(...items.map((item) => item.from)), Math.max(...items.map((item) => item.to))];
    const margin = (to - from) / 4;
    if (to - from + 2 * margin < 0.8 * (this.right - this.left)) this.show(from - margin, to + margin);
    this.list(items, name);
  }

  close() {
    this.panel.hidden = true;
    this.frame.focus({ preventScroll: true });
  }

  list(items, name) {
    const { panel } = this;
    const list = panel.querySelector("ul");
    panel.querySelector("h2").textContent = name;
    list.replaceChildren();
    const extend = (done) => {
      for (const item of items.slice(done, done + LONGEST_LIST)) {
        const row = add(list, "li");
        add(row, "a", { href: item.url }, item.label);
        add(row, "span", { class: "lore-muted" }, ` ${detailsOf(item)}`);
      }
      const rest = items.length - done - LONGEST_LIST;
      if (rest <= 0) return;
      const more = add(add(list, "li"), "button", { class: "lore-button" }, `and ${rest.toLocaleString("en")} more`);
      more.addEventListener("click", () => {
        more.parentElement.remove();
        extend(done + LONGEST_LIST);
      });
    };
    extend(0);
    panel.hidden = false;
    panel.focus({ preventScroll: true });
  }
}
