// Puts each label beside its pin, where it touches no pin and no other label.

const DOT = 8; // From a pin's middle to its edge.
const REACH = DOT + 2;

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const boxAt = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });

// Below, above, right and left, and then the corners.
function placesAround({ x, y }, { width, height }) {
  const [left, centre, right] = [x - REACH - width, x - width / 2, x + REACH];
  const [above, level, below] = [y - REACH - height, y - height / 2, y + REACH];
  const corners = [[centre, below], [centre, above], [right, level], [left, level], [right, y], [left, y], [right, y - height], [left, y - height]];
  return corners.map((corner) => boxAt(...corner, width, height));
}

// The labels that tell most choose first. One that finds no room is hidden until the map is zoomed in.
export function placeLabels(container) {
  const frame = container.getBoundingClientRect();
  const isInside = (box) => box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
  const pins = [...container.querySelectorAll(".map-pin")].map((icon) => {
    const [box, label] = [icon.getBoundingClientRect(), icon.querySelector(".map-label")];
    return { box, label, size: label?.getBoundingClientRect(), x: box.left + box.width / 2, y: box.top + box.height / 2 };
  });
  const taken = pins.map(({ x, y }) => boxAt(x - DOT, y - DOT, 2 * DOT, 2 * DOT));
  for (const pin of pins.filter(({ label }) => label).sort((a, b) => b.label.children.length - a.label.children.length)) {
    const places = placesAround(pin, pin.size);
    const free = [...places.filter(isInside), ...places].find((place) => !taken.some((other) => overlap(place, other)));
    const { left, top } = free ?? places[0];
    pin.label.style.translate = `${left - pin.box.left}px ${top - pin.box.top}px`;
    pin.label.classList.toggle("is-crowded", !free);
    if (free) taken.push(free);
  }
}
