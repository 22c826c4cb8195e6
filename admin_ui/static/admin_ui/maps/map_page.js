// The admin's page around a map: its date slider, and the saving of pins.

import { openMap } from "../../lore_pictures/map_view.js";
import { openSlider } from "../../lore_pictures/slider.js";
import { dated, keepDate } from "../pictures/addresses.js";

const byId = (id) => document.getElementById(id);
const container = byId("map");
const dateForm = byId("map-date");

const view = openMap(container, {
  articleOf: (id) => dated(container.dataset.article.replace("/-id-/", `/${encodeURIComponent(id)}/`), dateForm),
  mapOf: (id) => dated(`${container.dataset.maps}&entity=${encodeURIComponent(id)}`, dateForm),
  move: byId("map-pin") && ((pin, place) => save(pin.pin, place)),
});

function show(stop) {
  view.show(stop);
  byId("map-words").replaceChildren(...view.words());
}

function draw() {
  const data = JSON.parse(byId("map-data").textContent);
  dateForm.hidden = !data.stops.length;
  view.draw(data);
  return data;
}

const resetSlider = openSlider(dateForm, draw(), show, {
  moved: (text) => (dateForm.elements.at.value = text),
  settled: () => keepDate(dateForm),
});

// One at a time, each with the form that the last one brought. The page is not loaded anew, as the image is large.
let saving = Promise.resolve();
function save(pin, place) {
  saving = saving.then(async () => {
    const body = new FormData(byId("map-pin"));
    for (const [name, value] of Object.entries({ pin, lat: place?.lat, long: place?.lng })) body.set(name, value ?? "");
    const reply = await fetch(dated(location.href, dateForm), { method: "POST", body }).then((sent) => sent.text()).catch(() => "");
    const panel = new DOMParser().parseFromString(reply, "text/html").getElementById("map-panel");
    if (panel) byId("map-panel").replaceWith(panel);
    else alert("That was not saved. Check that you are still signed in, and try again.");
    resetSlider(draw());
  });
}

document.addEventListener("submit", (event) => {
  if (event.target.id !== "map-pin") return;
  event.preventDefault();
  save(null, view.middle());
}, { capture: true });
