// A drawing that the server laid out, in a box that scrolls and zooms.

import { watchGestures } from "./gestures.js";

const LEAST_READABLE = 0.8;
const LARGEST_FIT = 1.2;

export function openViewport(viewport) {
  const svg = viewport.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  let scale;

  const fitting = () => {
    const tallest = parseFloat(getComputedStyle(viewport).maxHeight);
    return Math.min(LARGEST_FIT, (viewport.offsetWidth - 2) / width, (tallest - 2) / height);
  };
  const resize = (wanted) => {
    scale = Math.max(Math.min(fitting(), 0.5), Math.min(3, wanted));
    svg.style.width = `${width * scale}px`;
  };
  const zoom = (factor, x, y) => {
    const [box, before] = [viewport.getBoundingClientRect(), svg.getBoundingClientRect()];
    const still = [(box.left + x - before.left) / scale, (box.top + y - before.top) / scale];
    resize(scale * factor);
    viewport.scrollTo(still[0] * scale - x, still[1] * scale - y);
  };
  const centre = () => {
    // A narrow page may prefer smaller letters to a drawing that is cut.
    const leastWhole = parseFloat(getComputedStyle(viewport).getPropertyValue("--least-whole")) || LEAST_READABLE;
    resize(fitting() >= leastWhole ? fitting() : LEAST_READABLE);
    const [box, focus] = [viewport, svg.querySelector(".is-focus")].map((each) => each.getBoundingClientRect());
    viewport.scrollBy(
      focus.left + focus.width / 2 - box.left - box.width / 2,
      focus.top + focus.height / 2 - box.top - box.height / 2,
    );
  };

  centre();
  // Again when a phone is turned. Its height alone also changes as its address bar comes and goes.
  let windowWidth = innerWidth;
  addEventListener("resize", () => {
    if (innerWidth !== windowWidth) centre();
    windowWidth = innerWidth;
  });
  // A finger that has dragged the drawing to its edge goes on to scroll the page.
  const pan = (dx, dy) => {
    const top = viewport.scrollTop;
    viewport.scrollBy(-dx, -dy);
    if (viewport.scrollTop === top && matchMedia("(pointer: coarse)").matches) window.scrollBy(0, -dy);
  };
  watchGestures(viewport, { pan, zoom, fit: () => resize(fitting()) });
}
