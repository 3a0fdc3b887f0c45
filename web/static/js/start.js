// @ts-check
// Starting a match. It goes beside any that are in play, unless this phone's player would rather put their own aside.

import { get, post } from "./api.js";
import { ask } from "./overlays.js";
import { recall, remember } from "./remember.js";

const PATIENCE_MS = 60000;

/** Names this page's request, so that one that arrives twice starts one match. */
const KEY = crypto.getRandomValues(new Uint32Array(2)).join("");

/** @returns {Promise<string | undefined>} the id of the match to put aside, "" for none, or nothing to start none */
async function askWhichToReplace() {
  const id = recall("playing", "");
  const { match } = id ? await get(`/api/table?${new URLSearchParams({ match: id })}`) : { match: null };
  if (!match || match.outline.winner) return "";
  const { A, B } = match.outline.names;
  const text = `${A} v ${B} is not over. If you put it aside, it can be resumed from the library.`;
  return ask("Your match is in play", text, ["Put it aside", id], ["Play both", ""]);
}

/**
 * Posts to a route that starts or resumes a match.
 * @param {string} path
 * @param {object} [body]
 * @param {string} [replacing] the id of a match that the players have already agreed to put aside
 * @returns {Promise<{ id: string } | null>} the table's answer, or null if the player has thought better of it
 */
export async function takeTable(path, body = {}, replacing = undefined) {
  replacing ??= await askWhichToReplace();
  if (replacing === undefined) return null;
  const started = await post(`${path}?${new URLSearchParams({ beside: KEY, replacing })}`, body, { patience: PATIENCE_MS });
  remember("playing", started.id);
  return started;
}

/**
 * As `takeTable`, and then goes to the match.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<boolean>} whether it was started
 */
export async function startMatch(path, body) {
  const started = await takeTable(path, body);
  if (started) location.assign(`/matches/${started.id}`);
  return Boolean(started);
}
