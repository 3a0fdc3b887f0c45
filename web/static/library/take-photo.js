// @ts-check
// The match menu's "Take a photo".

import { byId } from "../js/dom.js";
import { toast } from "../js/overlays.js";
import { pickPhotos } from "./photos.js";

const button = /** @type {HTMLElement} */ (byId("take-photo"));

button.addEventListener("click", () => {
  pickPhotos(`/library/${button.dataset.id}/photos`, { capture: "environment" }, (turn) =>
    toast(`The photo is in the battle report, ${turn ? `under turn ${turn}` : "at the start"}.`),
  );
});
