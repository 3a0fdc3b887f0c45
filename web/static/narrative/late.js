// @ts-check
// A Slow or a Flaw stays on offer to a player who was typing when the other side said Done, until play goes on.

import { post } from "../js/api.js";
import { attempt } from "../js/overlays.js";

/** @typedef {{ kind: string, piece?: string, label: string, commands: object[] }} Choice */
/** @typedef {{ id: string, revision: number, state: { turn: number, phase: string, side: string | null }, prompt: { choices: Choice[] } }} Match */

/** @type {Match | undefined} */
let latest;
/** @type {Choice[]} */
let overtaken = [];

/**
 * Notes which objections a Done has just taken away from under an open sheet. Call it at each change.
 *
 * @param {Match} match
 */
export function followObjections(match) {
  const before = latest;
  latest = match;
  if (!before || JSON.stringify(before.state) === JSON.stringify(match.state)) return; // narration changes nothing
  const done = partOf(before) !== partOf(match) && document.querySelector("dialog[open] form.stack");
  overtaken = done ? before.prompt.choices.filter(({ kind }) => kind === "slow" || kind === "flaw") : [];
}

/** @param {string} kind */
export const overtakenOffers = (kind) => overtaken.filter((choice) => choice.kind === kind);

/**
 * Plays a Slow or a Flaw before the Done that overtook it. Gives whether it was taken.
 *
 * @param {object | undefined} command
 */
export async function sendLate(command) {
  const taken = await attempt(() => post(`/api/narrative/battles/${latest?.id}/late`, { command, revision: latest?.revision }));
  if (taken) overtaken = [];
  return taken;
}

/** @param {Match} match */
const partOf = ({ state }) => `${state.turn} ${state.phase} ${state.side}`;
