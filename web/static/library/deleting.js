// @ts-check
// Deleting a match, which only hides it, and erasing one, which cannot be taken back.

import { request } from "../js/api.js";
import { ask } from "../js/overlays.js";
import { askIfInPlay } from "../js/start.js";

/** @param {string} id */
export async function deleteMatch(id) {
  const warning = "Deleting it takes it off both phones. It can be brought back from the library.";
  const send = (/** @type {string} */ query) => request("PATCH", `/library/${id}?${query}`, { deleted: true });
  if (await askIfInPlay(send, warning, "Delete it anyway")) location.assign(`/library?deleted=${id}`);
}

/** @param {string} id */
export async function eraseMatch(id) {
  const warning = "The match, its note and its pictures cannot be brought back, except from a backup.";
  if (!(await ask("Erase it for good?", warning, ["Erase it", true], ["Keep it", false]))) return;
  await request("DELETE", `/library/${id}`, undefined, { patience: 60000 });
  location.assign("/library?show=deleted");
}
