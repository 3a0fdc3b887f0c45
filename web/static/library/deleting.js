// @ts-check
// Deleting a match, which only hides it, and erasing one, which cannot be taken back.

import { request, Trouble } from "../js/api.js";
import { ask } from "../js/overlays.js";

/**
 * Asks first if the match is being played. The table is the judge of that, since this page may be stale.
 * @param {string} id
 */
export async function deleteMatch(id) {
  const send = (/** @type {string} */ replacing) => request("PATCH", `/library/${id}?replacing=${replacing}`, { deleted: true });
  try {
    await send("");
  } catch (error) {
    if (!(error instanceof Trouble && error.answer?.in_play)) throw error;
    const text = `${error.message} Deleting it takes it off both phones. It can be brought back from the library.`;
    if (!(await ask("A match is in play", text, ["Delete it anyway", true], ["Keep playing it", false]))) return;
    await send(id);
  }
  location.assign(`/library?deleted=${id}`);
}

/** @param {string} id */
export async function eraseMatch(id) {
  const warning = "The match, its note and its pictures cannot be brought back, except from a backup.";
  if (!(await ask("Erase it for good?", warning, ["Erase it", true], ["Keep it", false]))) return;
  await request("DELETE", `/library/${id}`, undefined, { patience: 60000 });
  location.assign("/library?show=deleted");
}
