// Each side at a glance above the board, and mini by mini below it.

import { h } from "../js/dom.js";
import { mark, SIDES } from "../js/sides.js";
import { described, portrait } from "./board.js";

const MOST_TOKENS = 6;

const minisOf = (state, side) => Object.values(state.minis).filter((mini) => mini.side === side);
const chit = (text, tone = "") => h("span", { class: `chit ${tone}` }, text);

export function sideSummaries(state) {
  return SIDES.map((side) => {
    const slain = minisOf(state, side).filter((mini) => mini.slain).length;
    const unplaced = minisOf(state, side).filter((mini) => !mini.at && !mini.slain).length;
    const note = unplaced ? `${unplaced} to place` : state.solo?.side === side && `companion, ${state.solo.strength}`;
    return h(
      "div",
      { class: "summary", "data-side": side },
      h(
        "div",
        {},
        mark(side),
        h("b", {}, state.sides[side].name),
        state.impetus === side && !state.winner && chit("impetus"),
      ),
      h(
        "div",
        {},
        state.step && !state.winner ? tokens(state.specials[side]) : h("small", {}, note),
        slain > 0 && chit(`${slain} slain`, "bad"),
      ),
    );
  });
}

/** With `onChoose(mini)`, each mini is a button. */
export function warbands(state, onChoose) {
  const entry = (mini) => {
    const says = {
      "aria-label": `Correct ${described(mini, state)}${mini.at ? `, on ${mini.at}` : ""}`,
      "data-key": mini.id,
    };
    const shows = [
      portrait({ ...mini, down: false, acted: false }),
      !onChoose && h("span", { class: "visually-hidden" }, `Attack ${mini.attack} Speed ${mini.speed}`),
      mini.slain ? chit("slain", "bad") : (mini.at ?? h("small", {}, "to place")),
      mini.down ? chit("down", "warn") : mini.at && mini.acted && chit("acted"),
    ];
    const inside = onChoose ? h("button", { ...says, onclick: () => onChoose(mini) }, shows) : h("div", {}, shows);
    return h("li", { class: mini.slain && "slain" }, inside);
  };
  return SIDES.map((side) => h("ul", { "aria-label": state.sides[side].name }, minisOf(state, side).map(entry)));
}

function tokens(count) {
  if (count === null) return h("small", {}, "specials unknown");
  if (!count) return h("small", {}, "no specials");
  const token = () => h("span", { class: "token" });
  const heap = count > MOST_TOKENS ? [token(), `×${count}`] : Array.from({ length: count }, token);
  return h(
    "span",
    { class: "tokens", role: "img", "aria-label": `${count} ${count === 1 ? "special" : "specials"}` },
    heap,
  );
}
