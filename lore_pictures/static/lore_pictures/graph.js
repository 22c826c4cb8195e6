// The graph that `graph.html` wrote: its highlights, and its state at a date.

import { verdictAt } from "./slider.js";
import { openViewport } from "./viewport.js";

// It returns `show(stop)`, for a slider.
export function openGraph({ stops, nodes, lines }) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const [circles, curves, sentences] = [".graph-node", ".graph-line", "#graph-words li"].map(all);

  function show(stop) {
    circles.forEach((circle, index) => (circle.dataset.verdict = verdictAt(nodes[index], stop)));
    lines.forEach(({ changes }, index) => {
      const now = (curves[index].dataset.verdict = verdictAt(changes, stop));
      const badge = sentences[index].querySelector("[data-verdict-words]");
      sentences[index].hidden = now === "no";
      badge.hidden = !["maybe", "partly"].includes(now);
      badge.textContent = now;
    });
    document.getElementById("graph-when").value = stops[stop] ?? "";
  }

  function light(index) {
    const touching = lines.map(({ ends }, line) => ends.includes(index) && curves[line].dataset.verdict !== "no");
    const near = new Set([index, ...lines.flatMap(({ ends }, line) => (touching[line] ? ends : []))]);
    curves.forEach((curve, line) => curve.classList.toggle("is-lit", touching[line]));
    circles.forEach((circle, node) => circle.classList.toggle("is-lit", near.has(node)));
  }

  circles.forEach((circle, index) => {
    for (const type of ["pointerenter", "focusin"]) circle.addEventListener(type, () => light(index));
    for (const type of ["pointerleave", "focusout"]) circle.addEventListener(type, () => light(null));
  });
  // A finger cannot hover.
  document.querySelector(".graph").addEventListener("click", ({ target }) => {
    document.getElementById("graph-tie").value = target.closest(".graph-line")?.querySelector("title").textContent ?? "";
  });
  openViewport(document.querySelector(".picture-viewport"));
  return show;
}
