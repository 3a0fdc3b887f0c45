// @ts-check
// What this match adds to the usual rules: a line under the board, and entries in the sheet of rules.

import { h } from "../js/dom.js";
import { mark, SIDES } from "../js/sides.js";
import { term, termId } from "../js/terms.js";

/**
 * @typedef {{ name: string, sentence: string }} Special
 * @typedef {{ name?: string, blocked?: string[], cover?: string[], objectives?: string[], turns?: number,
 *   zones?: Record<string, string[]>, specials?: Special[] }} Scenario
 * @typedef {{ scenario?: Scenario | null, points?: Record<string, number>, sides: Record<string, { name: string }>,
 *   switches: { tie: string, dash: string, six_saves: boolean } }} State
 */

/**
 * A home-made special may be called anything, even "Dash", so its entry goes by its place.
 * @param {number} index
 */
export const specialTerm = (index) => `special ${index + 1}`;

/** @param {State} state */
function entries({ scenario, switches }) {
  const { blocked, cover, objectives, turns, zones, specials } = scenario ?? {};
  const ending = `The match ends after turn ${turns}. More ${objectives?.length ? "points wins, then more minis" : "minis wins"}.`;
  /** @type {[unknown, string, string, string?][]} */
  const all = [
    [blocked?.length, "Blocked", "Nobody enters a square with a rock. Attacks pass over it."],
    [cover?.length, "Cover", "A mini on a hedged square adds 1 to each save."],
    [objectives?.length, "Objectives", "As a turn ends, each flag scores a point for a mini on it that is not down."],
    [zones?.A?.length || zones?.B?.length, "Zones", "A side with squares in its colour starts on them."],
    [turns, "Turn limit", ending],
    [switches.tie === "swap", "Ties", "A tied roll for the turn stands, and impetus changes hands."],
    [switches.dash === "once", "One Dash", "A mini may Dash once in its go, and not with Focus."],
    [switches.six_saves, "Sixes", "A 6 always saves."],
  ];
  specials?.forEach(({ name, sentence }, index) => all.push([true, name, sentence, specialTerm(index)]));
  return all.filter(([applies]) => applies).map(([, word, meaning, key = word]) => ({ word, meaning, key }));
}

/** @param {State} state */
export const matchRules = (state) =>
  entries(state).map(({ word, meaning, key }) => h("div", { id: termId(key) }, h("dt", {}, word), h("dd", {}, meaning)));

/**
 * The points, and a word to tap for each thing in the scenario.
 * @param {State} state
 */
export function scenarioLine(state) {
  const { scenario, points, sides } = state;
  if (!scenario) return [];
  /** @param {string} side */
  const score = (side) => {
    const label = `${sides[side].name}'s points: ${points?.[side]}`;
    return h("b", { role: "img", "aria-label": label }, mark(side), points?.[side]);
  };
  return [
    Boolean(scenario.objectives?.length) && h("span", { class: "points" }, "Points", SIDES.map(score)),
    scenario.name && h("i", {}, scenario.name),
    entries(state).map(({ word, key }) => h("span", {}, term(key, word))),
  ];
}
