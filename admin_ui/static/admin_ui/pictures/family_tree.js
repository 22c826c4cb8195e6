import { openViewport } from "../../lore_pictures/viewport.js";

document.querySelectorAll(".picture-viewport").forEach(openViewport);
