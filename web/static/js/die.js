// The die pad: six faces to tap, with what each would do written beneath.

import { h, svg } from "./dom.js";

/** Which places of a three by three grid have a pip, counted in reading order. */
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

/** For when no die in particular is awaited. */
export const ANY_DIE = {
  purpose: "that you rolled",
  faces: [1, 2, 3, 4, 5, 6].map((value) => ({ value, outcome: "the die that you rolled" })),
};

/**
 * `odds` gives each outcome's chance, if it is to be shown. `onRoll` is given the face that was tapped, or none if the
 * table is to roll. Without it the pad is only to look at.
 */
export function diePad(die, odds, onRoll) {
  const button = (face) => {
    const label = `${face.value}: ${face.outcome}`;
    const marks = { "data-tap": true, "data-face": face.value, "data-key": `face ${face.value}` };
    return h(
      "button",
      { ...marks, "aria-label": label, disabled: !onRoll, onclick: () => onRoll(face) },
      pips(face.value),
    );
  };
  const caption = ({ outcome, faces }) =>
    h("span", { style: { "grid-column": `span ${faces}` } }, outcome, odds && [" ", h("b", {}, odds[outcome])]);
  const pad = h(
    "div",
    { class: "die", role: "group", "aria-label": `The die ${die.purpose}`, "data-side": die.side },
    die.faces.map(button),
    runs(die.faces).map(caption),
  );
  const forMe = { id: "roll-for-me", "data-tap": true, "data-key": "roll", onclick: () => onRoll() };
  return [pad, onRoll && h("button", forMe, "Roll for me")];
}

export function pips(value) {
  const pip = (place) => svg("circle", { cx: 14 + 11 * (place % 3), cy: 14 + 11 * Math.floor(place / 3), r: 4 });
  return svg("svg", { viewBox: "0 0 50 50", "aria-hidden": true }, PIPS[value].map(pip));
}

/** Neighbouring faces that do the same thing share a caption. */
function runs(faces) {
  const found = [];
  for (const { outcome } of faces) {
    if (found.at(-1)?.outcome === outcome) found.at(-1).faces += 1;
    else found.push({ outcome, faces: 1 });
  }
  return found;
}
