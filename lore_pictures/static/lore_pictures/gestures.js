// Dragging, pinching, the wheel, the keyboard and the zoom buttons, as calls to `pan`, `zoom` and `fit`.

const STEP = 1.5;
const SLACK = 5; // A pointer that moves fewer pixels than this is still clicking.
const KEY_PANS = { ArrowLeft: [80, 0], ArrowRight: [-80, 0] };

// `pan(dx, dy)` moves the picture. `zoom(factor, x, y)` keeps that point of the element still.
export function watchGestures(element, { pan, zoom, fit }) {
  const zoomAt = (factor, point) => {
    const box = element.getBoundingClientRect();
    if (point) zoom(factor, point.clientX - box.left, point.clientY - box.top);
    else zoom(factor, box.width / 2, box.height / 2);
  };
  const commands = { in: () => zoomAt(STEP), out: () => zoomAt(1 / STEP), fit };
  for (const button of document.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", commands[button.dataset.zoom]);
  }
  element.addEventListener("keydown", (event) => {
    const command = commands[{ "+": "in", "=": "in", "-": "out", 0: "fit" }[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(command || KEY_PANS[event.key])) return;
    event.preventDefault();
    if (command) command();
    else pan(...KEY_PANS[event.key]);
  });
  element.addEventListener("dblclick", (event) => zoomAt(2, event));
  element.addEventListener("wheel", (event) => {
    const isZoom = event.ctrlKey || event.metaKey;
    if (!isZoom && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    if (isZoom) zoomAt(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 100), event);
    else pan(-event.deltaX, 0);
  }, { passive: false });
  watchPointers(element, pan, zoomAt);
}

function watchPointers(element, pan, zoomAt) {
  const pointers = new Map();
  let isDragging = false;
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  element.addEventListener("dragstart", (event) => event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (!pointers.size) isDragging = false;
    pointers.set(event.pointerId, event);
  });
  element.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before || (!isDragging && apart(before, event) < SLACK)) return;
    isDragging = true;
    // Captured only now, or a plain click would never reach its link.
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((each) => each !== event);
    if (other) zoomAt(apart(event, other) / (apart(before, other) || 1), other);
    else pan(event.clientX - before.clientX, event.clientY - before.clientY);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    window.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
}
