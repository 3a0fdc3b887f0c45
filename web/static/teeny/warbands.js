// @ts-check
// Both warbands, mini by mini.

/** @import { Mini, State } from "./types.js" */
import { h } from "../js/dom.js";
import { described, icon, portrait } from "./minis.js";

/**
 * @param {State} state
 * @param {((mini: Mini) => void) | false} [onChoose] With this, each mini is a button.
 */
export function warbands(state, onChoose) {
  /** @param {Mini} mini */
  function entry(mini) {
    const says = { "aria-label": `Correct ${described(mini, state)}${mini.at ? `, on ${mini.at}` : ""}`, "data-key": mini.id };
    const stats = mini.attack > 0 && [h("span", {}, icon("attack"), `Attack ${mini.attack}`), " ", h("span", {}, icon("speed"), `Speed ${mini.speed}`)];
    const words = [h("span", { class: "excerpt" }, mini.name), h("small", {}, stats), h("small", {}, whereabouts(mini))];
    // The list says who is in the warband, which is never in doubt.
    const shows = [portrait({ ...mini, unsure: false }), h("span", { class: "grow" }, words)];
    const inside = onChoose ? h("button", { ...says, onclick: () => onChoose(mini) }, shows) : h("div", {}, shows);
    return h("li", { class: mini.slain && "slain" }, inside);
  }
  return Object.entries(state.sides).map(([side, { name }]) =>
    h("ul", { "aria-label": name }, Object.values(state.minis).filter((mini) => mini.side === side).map(entry)),
  );
}

/** @param {Mini} mini */
const whereabouts = ({ at, slain, down, unsure }) =>
  `${unsure ? "perhaps " : ""}${slain ? "slain" : at ? `${down ? "down " : ""}on ${at}` : "to place"}`;
