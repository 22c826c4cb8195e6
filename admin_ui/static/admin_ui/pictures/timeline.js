import { Timeline } from "../../lore_pictures/timeline.js";

function start(data) {
  const frame = document.getElementById("timeline");
  const timeline = new Timeline(frame, { ...data, view: history.state?.span ?? data.view });
  // So that coming back from an article finds the same view.
  frame.addEventListener("click", () => history.replaceState({ span: [timeline.left, timeline.right] }, ""));
}

const data = document.getElementById("timeline-data");
if (data) document.fonts.ready.then(() => start(JSON.parse(data.textContent)));
