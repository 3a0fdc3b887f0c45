// Each side at a glance above the board, and mini by mini below it.

import { h } from "../js/dom.js";
import { mark, SIDES } from "../js/sides.js";
import { term } from "../js/terms.js";
import { described, portrait } from "./board.js";

const minisOf = (state, side) => Object.values(state.minis).filter((mini) => mini.side === side);
const whereabouts = ({ attack, speed, at, slain, down }) =>
  [attack && `A${attack} S${speed}`, slain ? "slain" : (at ?? "to place"), down && "down"].filter(Boolean).join(" · ");

export function sideSummaries(state) {
  return SIDES.map((side) => {
    const unplaced = minisOf(state, side).filter((mini) => !mini.at && !mini.slain).length;
    const note = unplaced ? `${unplaced} to place` : state.solo?.side === side && `companion, ${state.solo.strength}`;
    const inTurn = state.step && !state.winner;
    return h(
      "div",
      { class: "summary", "data-side": side },
      mark(side),
      h("b", { class: "excerpt" }, state.sides[side].name),
      h("small", {}, inTurn ? term("specials", tokens(state.specials[side])) : note),
      inTurn && state.impetus === side && h("small", {}, term("impetus")),
    );
  });
}

export const points = (state) =>
  SIDES.map((side) => h("b", { role: "img", "aria-label": `${state.sides[side].name} ${state.points[side]}` }, mark(side), state.points[side]));

/** With `onChoose(mini)`, each mini is a button. */
export function warbands(state, onChoose) {
  const entry = (mini) => {
    const says = {
      "aria-label": `Correct ${described(mini, state)}${mini.at ? `, on ${mini.at}` : ""}`,
      "data-key": mini.id,
    };
    const shows = [
      portrait(mini),
      h("span", { class: "grow" }, h("span", { class: "excerpt" }, mini.name), h("small", {}, whereabouts(mini))),
    ];
    const inside = onChoose ? h("button", { ...says, onclick: () => onChoose(mini) }, shows) : h("div", {}, shows);
    return h("li", { class: mini.slain && "slain" }, inside);
  };
  return SIDES.map((side) => h("ul", { "aria-label": state.sides[side].name }, minisOf(state, side).map(entry)));
}

function tokens(count) {
  const label = count === null ? "specials unknown" : `${count} ${count === 1 ? "special" : "specials"}`;
  return h("span", { role: "img", "aria-label": label }, h("span", { class: "token" }), count ?? "?");
}
