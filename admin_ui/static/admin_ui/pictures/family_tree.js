import { openViewport } from "./viewport.js";

document.querySelectorAll(".picture-viewport").forEach(openViewport);
