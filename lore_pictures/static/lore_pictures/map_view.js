// Draws a map with Leaflet from the data of `maps.py`.

import { placeLabels } from "./map_labels.js";
import { verdictAt } from "./slider.js";

const NAMES_SHOWN = 3;
const NAMES_LISTED = 40;
const DOUBTS = { maybe: "maybe", partly: "for a part of it", unknown: "maybe" };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// `host` says where things lead: `articleOf(id)` and `mapOf(id)` give addresses. For those who may edit it
// also has `move(pin, place)`, where no place removes the pin.
export function openMap(container, host) {
  const map = L.map(container, { crs: L.CRS.Simple, zoomSnap: 0, minZoom: -50, attributionControl: false });
  const markers = L.layerGroup().addTo(map);
  const caption = Object.assign(L.control({ position: "bottomleft" }), { onAdd: () => element("div", "map-caption") });
  let data = null;
  let stop = null;
  caption.addTo(map);
  container.classList.add("map-view");

  const verdictOf = ({ changes }) => verdictAt(changes, stop);
  const now = (people) => people.filter((one) => verdictOf(one) !== "no");
  const link = (text, href) => Object.assign(element("a", "", text), { href });

  function sentence(lead, people) {
    const names = now(people).slice(0, NAMES_LISTED).flatMap((one, index) => {
      const marks = [DOUBTS[verdictOf(one)], one.inferred && "inferred", one.secret && "secret"].filter(Boolean);
      return [index ? ", " : "", link(one.name, host.articleOf(one.id)), marks.length ? ` (${marks.join(", ")})` : ""];
    });
    const more = now(people).length - NAMES_LISTED;
    return names.length ? element("p", "", `${lead} `, ...names, more > 0 ? ` and ${more} more` : "") : "";
  }

  function inWords(pin) {
    const marks = [verdictOf(pin) === "no" && "did not exist then", pin.secret && "secret"].filter(Boolean);
    return [
      element("p", "", element("b", "", pin.id ? link(pin.name, host.articleOf(pin.id)) : pin.name || "A pin"), marks.length ? ` (${marks.join(", ")})` : ""),
      pin.words && element("p", "", pin.words),
      sentence("Ruled by", pin.rulers),
      sentence("Here:", pin.present),
      pin.hasMap ? element("p", "", link("Open its map", host.mapOf(pin.id))) : "",
    ];
  }

  function popup(pin) {
    const remove = element("button", "map-remove", "Remove pin");
    remove.addEventListener("click", () => host.move(pin, null));
    return element("div", "", ...inWords(pin), host.move ? remove : "");
  }

  function fewNames(className, sign, people) {
    const names = now(people).map((one) => one.name + (DOUBTS[verdictOf(one)] ? "?" : ""));
    const more = names.length > NAMES_SHOWN ? ` +${names.length - NAMES_SHOWN}` : "";
    return names.length ? element("small", className, sign + names.slice(0, NAMES_SHOWN).join(", ") + more) : "";
  }

  function label(marker) {
    const { pin } = marker.options;
    const people = stop === null ? [] : [fewNames("map-ruler", "♛ ", pin.rulers), fewNames("", "", pin.present)];
    const icon = marker.getElement();
    icon.replaceChildren(pin.name ? element("span", "map-label", pin.name, ...people) : "");
    icon.dataset.verdict = verdictOf(pin);
    icon.setAttribute("aria-label", pin.name || "A pin");
    marker.getPopup().update();
  }

  function drawLayers({ layers, bounds }) {
    const overlays = layers.map((one) => L.imageOverlay(one.url, one.bounds, { alt: one.name }));
    if (overlays.length) overlays[0].addTo(map);
    else L.rectangle(bounds, { className: "map-blank", interactive: false }).addTo(map);
    if (overlays.length > 1) {
      const control = L.control.layers().addTo(map);
      // Leaflet takes a layer's name for HTML.
      overlays.forEach((overlay, index) => control.addBaseLayer(overlay, element("i", "", layers[index].name).innerHTML));
    }
    const whole = L.latLngBounds(bounds);
    map.fitBounds(whole, { animate: false });
    map.setMinZoom(map.getZoom() - 1).setMaxZoom(map.getZoom() + 7);
  }

  function drawPin(pin) {
    const className = ["map-pin", pin.secret && "is-secret", pin.hasMap && "has-map"].filter(Boolean).join(" ");
    const icon = L.divIcon({ className, iconSize: [28, 28], popupAnchor: [0, -8] });
    const marker = L.marker(pin.at, { icon, pin, draggable: Boolean(host.move), riseOnHover: true });
    marker.bindPopup(() => popup(pin), { maxWidth: 260, maxHeight: 240 }).addTo(markers);
    marker.on("dragend", () => host.move(pin, marker.getLatLng()));
  }

  map.on("zoomend", () => placeLabels(container));
  return {
    // Called again after an edit, it keeps the view.
    draw(given) {
      if (!data) drawLayers(given);
      data = given;
      markers.clearLayers();
      data.pins.forEach(drawPin);
    },
    // `at` is an index of `stops`, or null for all times.
    show(at) {
      stop = at;
      markers.eachLayer(label);
      caption.getContainer().replaceChildren(stop === null ? "" : element("b", "", data.stops[stop]), stop === null ? "" : sentence("Ruled by", data.rulers));
      placeLabels(container);
    },
    close: () => map.remove(),
    middle: () => map.getCenter(),
    words: () => data.pins.map((pin) => element("li", "", ...inWords(pin))),
  };
}
