// Keeps the page's copy of the OLED up to date. The table draws it; this only asks whether it has changed.

import { get } from "../js/api.js";
import { byId, show } from "../js/dom.js";
import { repeat } from "../js/polling.js";

const GLANCE_MS = 300;

export function showScreen({ headline, lines, picture }) {
  show(byId("oled-trouble"));
  if (byId("oled").getAttribute("src") === picture) return;
  byId("oled").src = picture;
  byId("oled-words").textContent = [headline, ...lines].join("\n");
}

/** Returns a function that stops it. */
export function followOled() {
  let isStopped = false;
  const complain = (trouble) => show(byId("oled-trouble"), trouble.message);
  repeat(async () => isStopped || get("/panel/screen").then(showScreen, complain), GLANCE_MS);
  return () => (isStopped = true);
}
