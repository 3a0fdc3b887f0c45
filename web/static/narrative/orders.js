// @ts-check
// Orders given on the map itself: several units moved at once, and a target picked with one tap.

import { h } from "../js/dom.js";
import { playing, redraw, send } from "../js/match.js";
import { battle, offers, unitName } from "./battle.js";

/** @typedef {{ kind: string, label: string, piece: string, target: string, commands: { unit?: string }[] }} Choice */

/** @type {Set<string>} The units that this phone has picked to move together. */
export const picked = new Set();

/** @type {(...kinds: string[]) => Choice[]} */
const choicesOf = offers;
/** @type {{ match: any, state: any }} */
const current = battle;

/** @param {string} id */
export const canMove = (id) => playing && choicesOf("move", "engage").some(({ piece }) => piece === id);

/** Whom Engage is for while no unit is picked: the first that pairing off would send in. */
export const nextToEngage = () => choicesOf("pair-off")[0]?.commands.find(({ unit }) => unit)?.unit;

/** Drops the units that can no longer move, as when the other phone has moved them. Call it at each change. */
export function followPicks() {
  for (const id of picked) if (!canMove(id)) picked.delete(id);
}

/** @param {string} id */
export function togglePick(id) {
  if (!picked.delete(id)) picked.add(id);
  redraw();
}

/**
 * The moves to a place of the picked units or, if none is picked, of all that are out of melee and have not set out.
 *
 * @param {string} place
 */
export function movesTo(place) {
  const isIdle = (/** @type {string} */ id) => !current.state.units[id].engaged.length && !current.state.units[id].moves.length;
  return choicesOf("move").filter(({ piece, target }) => target === place && (picked.size ? picked.has(piece) : isIdle(piece)));
}

/**
 * Sends several choices as one tap. Whatever leads up to them is the same for each, and is sent once.
 *
 * @param {Choice[]} choices
 */
export async function sendTogether(choices) {
  const commands = [...choices[0].commands.slice(0, -1), ...choices.map((choice) => choice.commands.at(-1))];
  if (!(await send(commands))) return;
  for (const { piece } of choices) picked.delete(piece);
  redraw();
}

/** @param {string} place */
export function moveButton(place) {
  const moves = playing ? movesTo(place) : [];
  if (!moves.length) return null;
  const who = picked.size ? "Move" : moves.length > 1 ? `All ${moves.length}` : unitName(moves[0].piece);
  return orderButton(`${who} here`, `${who} to ${place}`, () => sendTogether(moves), { "data-move": place });
}

/**
 * Beside a unit: has the picked units, or the next, engage it, or makes it the target of whoever is to roll next.
 *
 * @param {string} id
 * @param {(id: string) => void} openUnit For a roller with several things that it could do to this one.
 */
export function aimButton(id, openUnit) {
  const [roller] = current.match.prompt.suggested ?? [];
  const engagers = picked.size ? [...picked] : [nextToEngage()];
  const aimed = choicesOf("engage", current.match.prompt.phase === "special" ? "special" : "attack").filter(
    ({ kind, piece, target }) => target === id && (kind === "engage" ? engagers.includes(piece) : piece === roller),
  );
  if (!playing || !aimed.length) return null;
  const [{ kind, label }] = aimed;
  const marks = { "data-aim": id };
  if (kind !== "special") return orderButton(kind === "engage" ? "Engage" : "Attack", label, () => sendTogether(aimed), marks);
  return orderButton("Use", `Use ${label} on ${unitName(id)}`, () => (aimed.length > 1 ? openUnit(roller) : sendTogether(aimed)), marks);
}

/** @type {(face: string, label: string, onclick: () => void, marks: object) => HTMLElement} */
const orderButton = (face, label, onclick, marks) =>
  h("button", { class: "order", "data-tap": true, "data-key": label, "aria-label": label, onclick, ...marks }, face);
