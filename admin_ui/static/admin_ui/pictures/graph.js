import { openGraph } from "../../lore_pictures/graph.js";
import { openSlider } from "../../lore_pictures/slider.js";
import { dated, keepDate } from "./addresses.js";

function start(data) {
  const form = document.getElementById("graph-date");
  const show = openGraph(data);
  if (!form.elements.at) return;
  const moved = (text) => {
    form.elements.at.value = text;
    for (const link of document.querySelectorAll("[data-keeps-date]")) link.setAttribute("href", dated(link.getAttribute("href"), form));
  };
  openSlider(form, data, show, { moved, settled: () => keepDate(form) });
  document.querySelector(".picture-find").addEventListener("formdata", ({ formData }) => formData.set("at", form.elements.at.value));
}

const data = document.getElementById("graph-data");
if (data) start(JSON.parse(data.textContent));
