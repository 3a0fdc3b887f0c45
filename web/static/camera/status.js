// @ts-check
// On the Table page: a small live view that leads to the large one, and what to do when the camera cannot see.

import { get, Trouble } from "../js/api.js";
import { show } from "../js/dom.js";
import { refreshPicture, repeat } from "../js/polling.js";

const PAUSE_MS = 1500;
const SIGHTS = {
  none: ["No camera", "bad"],
  searching: ["No board", "warn"],
  hidden: ["Watching", "good"],
  clear: ["Watching", "good"],
};

const link = /** @type {HTMLAnchorElement} */ (document.getElementById("camera-status"));
const advice = /** @type {HTMLElement} */ (document.getElementById("camera-advice"));
const [picture, label] = /** @type {[HTMLImageElement, HTMLElement]} */ ([...link.children]);

/** A table that is played without its camera is not nagged about it. */
let hasSeenBoard = false;

async function refresh() {
  /** @type {import("./adjusting.js").Status} */
  const { sight, camera, rows, advice: [pressing] } = await get("/camera/status");
  hasSeenBoard ||= Boolean(rows);
  [label.textContent, link.className] = SIGHTS[sight];
  show(advice, hasSeenBoard && pressing);
  picture.hidden = sight === "none" || !(await refreshPicture(picture, "/camera/thumbnail.jpg"));
  link.hidden = sight === "none" && !hasSeenBoard && !camera?.startsWith("phone:");
}

document.querySelector(".bar > nav")?.before(link);
document.getElementById("trouble")?.before(advice);
// The page already says when it is out of touch.
repeat(() => refresh().catch((error) => error instanceof Trouble || Promise.reject(error)), PAUSE_MS);
