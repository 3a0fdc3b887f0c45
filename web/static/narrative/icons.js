// @ts-check
// A small drawing for each trait. The rules choose which, and a list of traits shows it beside the name.

import { h, svg } from "../js/dom.js";

/** @typedef {{ name: string, icon: string, advantage: boolean }} Trait */

/** @type {Record<string, string>} Strokes within 16 by 16. */
const STROKES = {
  bow: "M4 1.5c9 1.5 9 11.5 0 13zM1.5 8h13M12.5 6l2 2-2 2",
  aim: "M8 3.5a4.5 4.5 0 1 0 .01 0M8 1v5m0 4v5M1 8h5m4 0h5",
  sword: "M14 2v3l-7 6-2-2 6-7zM3 8l5 5M5.5 10.5 2 14",
  swords: "M2 2l12 12M14 2 2 14M2 10l4 4m8-4-4 4",
  shield: "M2.5 3 8 1.5 13.5 3v5c0 3.5-3 5.5-5.5 6.5C5.5 13.5 2.5 11.5 2.5 8z",
  heart: "M8 14C-3 6.5 4-1 8 5c4-6 11 1.5 0 9z",
  speed: "M2.5 3l5 5-5 5M8.5 3l5 5-5 5",
  healing: "M6 2h4v4h4v4h-4v4H6v-4H2V6h4z",
  strength: "M8 14V2M3 7l5-5 5 5",
  weakness: "M8 2v12M3 9l5 5 5-5",
  ability: "M9.5 1.5 3 9h4.5l-1 5.5L13 7H8.5z",
  "special-weakness": "M8 2l6.5 12h-13zM8 7v2.5M8 12v0",
  boon: "M8 1.5l2 4.5 4.5.5L11 9.5l1 5-4-2.5-4 2.5 1-5-3.5-3L6 6z",
  flaw: "M8 1.5a6.5 6.5 0 1 0 .01 0L6.5 6l3 3L8 14.5",
};

/**
 * A disadvantage is underlined, so that nobody needs to see its colour.
 *
 * @param {Trait} trait
 */
export const traitIcon = ({ icon, advantage }) =>
  svg("svg", { class: `trait ${advantage ? "good" : "bad"}`, viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: STROKES[icon] }));

/**
 * A unit's traits at a glance: the advantages first, and no drawing twice.
 *
 * @param {Trait[]} traits
 */
export function traitIcons(traits) {
  const unlike = [...new Map(traits.map((trait) => [`${trait.icon} ${trait.advantage}`, trait])).values()];
  const icons = unlike.sort((one, other) => Number(other.advantage) - Number(one.advantage)).map(traitIcon);
  const title = traits.map(({ name }) => name).join(", ");
  return traits.length > 0 && h("span", { class: "icons", role: "img", title }, icons);
}
