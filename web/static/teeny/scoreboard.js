// @ts-check
// What stands above the board: whose go it is, and how each side stands.

/** @import { Match, Mini, Side, State } from "./types.js" */
import { h } from "../js/dom.js";
import { mark } from "../js/sides.js";
import { term } from "../js/terms.js";
import { called, portrait } from "./minis.js";

/** @type {Side[]} */
const SIDES = ["A", "B"];
const MAX_COINS = 6;
/** Of a choice of minis, such as "Grik or Odo". */
const MAX_CHOICE_LETTERS = 16;

/** @param {string} words Words that are cut short rather than wrapped, so that the board never moves. */
const excerpt = (words, kind = "") => h("span", { class: `excerpt ${kind}` }, words);

/**
 * Who is up, and with which mini.
 * @param {Match} match
 * @param {State} state As it is shown.
 * @param {Mini} [selected] The mini that this phone has picked.
 */
export function headline({ prompt, lost }, state, selected) {
  const saving = state.waiting === "save" && state.target;
  const minis = selected ? [selected] : (saving ? [saving] : prompt.up).map((id) => state.minis[id]);
  const [first] = minis;
  if (lost) return excerpt("Whose go is it?");
  if (!first) {
    const side = state.winner ?? prompt.side;
    return [side && side !== "draw" && mark(side), excerpt(prompt.headline)];
  }
  const isKnown = selected || prompt.die || prompt.pending.length > 0 || !minis.some((mini) => mini.unsure);
  const names = minis.map(called).join(" or ");
  const which = isKnown && (minis.length === 1 || names.length <= MAX_CHOICE_LETTERS) ? names : `any Speed ${first.speed}`;
  const player = state.sides[first.side].name;
  const hasFace = minis.length === 1 && first.portrait && !first.unsure;
  return [
    hasFace ? portrait(first) : mark(first.side),
    (saving || !which.startsWith(`${player} `)) && excerpt(`${player}:`, "player"),
    excerpt(saving ? `save ${which}` : which),
  ];
}

/** @param {State} state Each side's name and specials, and between them who has impetus. */
export function standings(state) {
  const inTurn = state.step && !state.winner;
  /** @param {Side} side */
  function summary(side) {
    const own = Object.values(state.minis).filter((mini) => mini.side === side);
    const unplaced = own.filter((mini) => !mini.at && !mini.slain).length;
    const left = `${own.filter((mini) => mini.at).length} of ${own.length} left`;
    const note = state.solo?.side === side && !state.turn ? `${state.solo.strength} opponent` : unplaced ? `${unplaced} to place` : left;
    return h(
      "div",
      { class: "summary", "data-side": side },
      h("b", {}, mark(side), excerpt(state.sides[side].name)),
      h("small", {}, inTurn ? specials(state.specials[side]) : note),
    );
  }
  const holder = inTurn && state.impetus;
  const impetus = holder && term("impetus", [h("span", { class: "visually-hidden" }, `${state.sides[holder].name} has `), "impetus"]);
  return [summary("A"), h("small", { class: "impetus", "data-side": holder }, impetus), summary("B")];
}

/** @param {State} state */
export const points = ({ sides, points }) =>
  SIDES.map((side) => h("b", { role: "img", "aria-label": `${sides[side].name} ${points?.[side]}` }, mark(side), points?.[side]));

/** @param {number | null} count It is null if nobody gave the roll-off. */
function specials(count) {
  const coins = Array.from({ length: Math.min(count ?? 0, MAX_COINS) }, () => h("span", { class: "token" }));
  const words = count === 1 ? "1 special" : `${count === null ? "?" : count || "no"} specials`;
  return [coins.length > 0 && h("span", { class: "coins" }, coins), h("span", {}, term("specials", words))];
}
