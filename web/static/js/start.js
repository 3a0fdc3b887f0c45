// @ts-check
// Putting a match on the table, which asks first if another is being played there.

import { post, Trouble } from "./api.js";
import { ask } from "./overlays.js";

const PATIENCE_MS = 60000;

/**
 * Sends a request that may take an unfinished match off the table. If the table says that it would, asks the player,
 * and sends it again. The table is the judge of that, since this page may be stale.
 * @param {(query: string) => Promise<object | null>} send
 * @param {string} warning what would become of that match
 * @param {string} consent the label of the button that goes ahead
 * @param {string} replacing the id of a match that the players have already agreed to put aside
 * @returns {Promise<object | null>} the table's answer, or null if the players keep the match that they have
 */
export async function askIfInPlay(send, warning, consent, replacing = "") {
  for (;;) {
    try {
      return (await send(String(new URLSearchParams({ replacing })))) ?? {};
    } catch (error) {
      if (!(error instanceof Trouble && error.answer?.in_play)) throw error;
      const text = `${error.message} ${warning}`;
      if (!(await ask("A match is in play", text, [consent, true], ["Keep playing it", false]))) return null;
      replacing = error.answer.in_play;
    }
  }
}

/**
 * Posts to a route that puts a match on the table.
 * @param {string} path
 * @param {object} [body]
 * @param {string} [replacing] as for `askIfInPlay`
 * @returns {Promise<object | null>} as `askIfInPlay`
 */
export function takeTable(path, body = {}, replacing = "") {
  const send = (/** @type {string} */ query) => post(`${path}?${query}`, body, { patience: PATIENCE_MS });
  return askIfInPlay(send, "It is kept, and can be resumed from the library.", "Put it aside", replacing);
}

/**
 * Starts a match from a record, and goes to the table.
 * @param {object} record
 * @returns {Promise<boolean>} whether it was started
 */
export async function startMatch(record) {
  const started = await takeTable("/api/matches", record);
  if (started) location.assign("/");
  return Boolean(started);
}
