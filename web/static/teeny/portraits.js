// @ts-check
// The addresses of a match's portraits. They are not in the table's updates, which they would make larger for nothing.

import { get, Trouble } from "../js/api.js";

/** The camera cuts a portrait a moment after the table has taken the placement. */
const CUT_WITHIN_MS = 3000;

let shown = { match: "", stage: "", urls: /** @type {Record<string, string>} */ ({}) };
let lookAgain = 0;

/**
 * Gives at once what is known, by mini id, and calls `redraw` if the table turns out to have others.
 *
 * @param {string} matchId
 * @param {{ turn: number, minis: Record<string, { at: string | null }> }} state
 * @param {() => void} redraw
 * @returns {Record<string, string>}
 */
export function portraitsOf(matchId, state, redraw) {
  const stage = String(state.turn > 1 ? state.turn : Object.values(state.minis).map((mini) => mini.at));
  if (matchId !== shown.match || stage !== shown.stage) {
    shown = { match: matchId, stage, urls: matchId === shown.match ? shown.urls : {} };
    clearTimeout(lookAgain);
    lookAgain = setTimeout(() => refresh(matchId, redraw), CUT_WITHIN_MS);
    refresh(matchId, redraw);
  }
  return shown.urls;
}

/**
 * @param {string} matchId
 * @param {() => void} redraw
 */
async function refresh(matchId, redraw) {
  try {
    const urls = await get(`/api/matches/${matchId}/portraits`);
    if (matchId !== shown.match || JSON.stringify(urls) === JSON.stringify(shown.urls)) return;
    shown.urls = urls;
    redraw();
  } catch (error) {
    if (!(error instanceof Trouble)) throw error; // a match is played just as well without faces
  }
}
