// @ts-check
// Keeps a season's pairings and standings up to date.

import { get, Trouble } from "../js/api.js";
import { repeat } from "../js/polling.js";
import { swap } from "../library/swap.js";

const POLL_MS = 2000;

const shown = () => /** @type {HTMLElement} */ (document.getElementById("season")).dataset;

export const seasonPath = () => `/api/seasons/${shown().key}`;

/** Draws the season again only if it has changed, so that nothing moves under a finger for no reason. */
export async function refreshSeason() {
  try {
    if ((await get(seasonPath())).revision !== shown().revision) await swap(location.pathname, ["season"]);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    if (error.status === 404) location.reload();
  }
}

export const followSeason = () => repeat(refreshSeason, POLL_MS);
