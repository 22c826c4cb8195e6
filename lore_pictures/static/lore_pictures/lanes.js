// Packs one group of the timeline into lanes. What finds no room is gathered into crowds.

const GAP = 8;
const CROWD_WIDTH = 84;
const LEAST_BAR = 10;
export const TAIL = 36; // The length over which an unknown end fades.

// `view` has `left`, `scale` and `width`. `fitted(item)` gives a label and its width in pixels.
export function pack(items, view, { few, mostLanes }, fitted) {
  const pixel = (x) => (x - view.left) * view.scale;
  const visible = items.filter((item) => pixel(item.to) > 0 && pixel(item.from) < view.width);
  // A few are always shown in full, even if they all fall on one day.
  const limit = visible.length <= few ? Infinity : mostLanes;
  const lanes = [];
  const placed = [];
  const crowds = new Map();
  for (const item of visible) {
    const shape = shapeOf(item, pixel(item.from), pixel(item.to), view.width, fitted);
    const isFree = (lane) => lane.every((other) => other.right + GAP <= shape.left || shape.right + GAP <= other.left);
    let lane = lanes.findIndex(isFree);
    if (lane < 0 && lanes.length < limit) lane = lanes.push([]) - 1;
    if (lane >= 0) {
      lanes[lane].push(shape);
      placed.push({ ...shape, item, lane });
      continue;
    }
    const middle = (Math.max(0, pixel(item.from)) + Math.min(view.width, pixel(item.to))) / 2;
    const columns = Math.max(1, Math.floor(view.width / CROWD_WIDTH));
    const column = Math.min(columns - 1, Math.floor((middle / view.width) * columns));
    if (!crowds.has(column)) crowds.set(column, { x: ((column + 0.5) * view.width) / columns, items: [] });
    crowds.get(column).items.push(item);
  }
  return { placed, lanes: lanes.length, crowds: [...crowds.values()].sort((a, b) => a.x - b.x) };
}

// The bar, its label, and the room that both take. A label goes in the bar, else after it, else before it.
function shapeOf(item, from, to, width, fitted) {
  const slack = Math.max(0, LEAST_BAR - (to - from)) / 2;
  const start = Math.max(-TAIL, from - slack - (item.open === "start" ? TAIL : 0));
  const end = Math.min(width + TAIL, to + slack + (item.open === "end" ? TAIL : 0));
  const { label, size } = fitted(item);
  const inside = Math.max(start, 0) + 7;
  let labelX = Math.min(inside, width - size - 4);
  if (inside + size + 7 > Math.min(end, width)) {
    if (end + 5 + size < width) labelX = end + 5;
    else if (start - 5 - size > 0) labelX = start - 5 - size;
  }
  const isPoint = slack > 0 && !item.open;
  return { start, end, isPoint, label, labelX, left: Math.min(start, labelX), right: Math.max(end, labelX + size) };
}
