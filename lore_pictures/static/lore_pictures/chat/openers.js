// Sets each picture moving once its markup is in the page.

import { openGraph } from "../graph.js";
import { openMap } from "../map_view.js";
import { openSlider } from "../slider.js";
import { Timeline } from "../timeline.js";
import { openViewport } from "../viewport.js";

const dataOf = (id) => JSON.parse(document.getElementById(id).textContent);
const linkTo = (picture) => (entity) => `?${new URLSearchParams({ picture, entity })}`;

function slide(data, show, moved) {
  const controls = document.getElementById("dates");
  if (controls) openSlider(controls, data, show, { moved });
  else show(data.chosen);
}

// `moved(text)` follows the date slider, and `images` has the images by their addresses.
// One that must be closed returns the function that closes it.
export const OPENERS = {
  family_tree() {
    openViewport(document.querySelector(".picture-viewport"));
  },
  timeline() {
    new Timeline(document.getElementById("timeline"), dataOf("timeline-data"));
  },
  graph({ moved }) {
    const data = dataOf("graph-data");
    slide(data, openGraph(data), moved);
  },
  map({ moved, images }) {
    const data = dataOf("map-data");
    const view = openMap(document.getElementById("map"), { articleOf: linkTo("graph"), mapOf: linkTo("map") });
    view.draw({ ...data, layers: data.layers.map((layer) => ({ ...layer, url: images.get(layer.url) })).filter(({ url }) => url) });
    slide(data, view.show, moved);
    return view.close;
  },
};
