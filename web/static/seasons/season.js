// @ts-check
// A season's page: a tap on a pairing plays it, or enters its result.

import { post, request } from "../js/api.js";
import { ask, attempt } from "../js/overlays.js";
import { remember } from "../js/remember.js";
import { followSeason, refreshSeason, seasonPath } from "./following.js";

const PATIENCE_MS = 60000;

/** @param {string} path */
async function play(path) {
  const { id } = await post(`${path}/match`, {}, { patience: PATIENCE_MS });
  remember("playing", id);
  location.assign(`/matches/${id}`);
}

/**
 * @param {string} path
 * @param {string | undefined} title
 * @param {DOMStringMap} offer
 */
async function enterResult(path, title, { result = "", names = "", seen, entered }) {
  /** @type {[string[], string[]]} */
  const [ids, players] = [JSON.parse(result), JSON.parse(names)];
  const answers = [...ids.map((id, side) => [`${players[side]} won`, id]), ["A draw", "draw"]];
  const winner = await ask(title, "For a game that was played on paper.", ...answers, ...(entered === undefined ? [] : [["Not played", null]]));
  if (winner !== undefined) await request("PUT", `${path}/result`, { winner, seen }).finally(refreshSeason);
}

document.addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("button");
  const pairing = /** @type {HTMLElement | undefined} */ (button?.closest("[data-pairing]"))?.dataset;
  if (!button || !pairing) return;
  const path = `${seasonPath()}/pairings/${pairing.pairing}`;
  attempt(() => ("play" in button.dataset ? play(path) : enterResult(path, pairing.title, button.dataset)));
});

followSeason();
