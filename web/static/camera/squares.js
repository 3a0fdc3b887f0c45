// A still's board seen from above, with a button on each square.

import { fill, h } from "../js/dom.js";
import { SQUARES } from "../teeny/board.js";

const LETTERS = ".ABab";

const occupant = (letter, sides) =>
  letter === "." ? "empty" : `${sides[letter.toUpperCase()].name}${letter < "a" ? "" : ", lying"}`;

/** A position in words, for a screen reader. */
export function spoken(rows, sides) {
  const minis = [...rows.join("")].flatMap((letter, at) => (letter === "." ? [] : `${SQUARES[at]} ${occupant(letter, sides)}`));
  return minis.length ? `${minis.join("; ")}.` : "The board is empty.";
}

/** `letters` has one for each square, in reading order. `onTap` is given the square's index. */
export function squares(still, sides, letters, onTap) {
  const read = still.rows.join("");
  const picture = h("img", { src: `${still.path}/board.jpg`, alt: "" });
  const element = h("div", { class: "squares", role: "group", "aria-label": "The board" });
  const button = (square, at) => {
    const letter = letters[at];
    const state = letter !== read[at] ? "changed" : still.unsure.includes(square) && "unsure";
    const label = [square, occupant(letter, sides), state].filter(Boolean).join(", ");
    const onclick = () => (onTap(at), draw());
    const badge = { class: `letter ${letter < "a" ? "" : "down"}`, "data-side": letter.toUpperCase() };
    return h(
      "button",
      { class: state, "aria-label": label, "data-square": square, "data-key": square, onclick },
      letter !== "." && h("span", badge, letter.toUpperCase()),
      (square === "a1" || state === "unsure") && h("span", { class: "name" }, square),
    );
  };
  const draw = () => fill(element, picture, SQUARES.map(button));
  draw();
  return element;
}

/** The same, where a tap changes what stands on a square. Gives `{ element, rows() }`. */
export function editable(still, sides, onChange) {
  const letters = [...(still.corrected ?? still.rows).join("")];
  const cycle = (at) => {
    letters[at] = LETTERS[(LETTERS.indexOf(letters[at]) + 1) % LETTERS.length];
    onChange();
  };
  return { element: squares(still, sides, letters, cycle), rows: () => letters.join("").match(/.{6}/g) };
}
