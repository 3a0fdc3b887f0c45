// @ts-check
// The camera's view of the board, for those who watch. The table sends none unless the players allow it.

import { pause, refreshPicture, repeat } from "./polling.js";

const SHOWN_MS = 1000;
const WITHHELD_MS = 3000;

const view = /** @type {HTMLImageElement} */ (document.getElementById("camera-view"));

repeat(async () => {
  view.hidden = !(await refreshPicture(view, "/watch/board.jpg"));
  if (view.hidden) await pause(WITHHELD_MS);
}, SHOWN_MS);
