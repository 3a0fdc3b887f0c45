// @ts-check
// Hits, saves, kills and the win, shown for a moment over the board. They take no taps, and the log says the same.

/** @import { Board } from "./board.js" */
/** @import { Match, Mini } from "./types.js" */
import { pips } from "../js/die.js";
import { h, svg } from "../js/dom.js";
import { figure } from "./minis.js";

const BLOW_MS = 1500;
const WIN_MS = 3200;
/** Each is 56 across about the origin. */
const SHAPES = {
  Hit: "M0-28l6 14 14-6-6 14 14 6-14 6 6 14-14-6-6 14-6-14-14 6 6-14-14-6 14-6-6-14 14 6z",
  Saved: "M0-27l23 7v19c0 14-10 23-23 29-13-6-23-15-23-29v-19z",
  Slain: "M-24-25L3-4l22 28L-3 4zM24-25L4 3l-29 21L-4-3z",
};

/**
 * Shows what has happened between two updates. An undo shows nothing, and takes away what is on show.
 * @param {Board} board
 * @param {Match} before
 * @param {Match} now
 */
export function flash(board, before, now) {
  const { minis, winner, sides } = now.state;
  const was = before.state.minis;
  if (depth(now) < depth(before)) return board.flashes.replaceChildren();

  const die = now.last_die && now.last_die.revision > before.revision ? now.last_die : null;
  /** @param {Mini} mini */
  function outcome({ id, slain, down }) {
    if (slain && !was[id].slain) return "Slain";
    return die?.piece === id ? die.outcome : down && !was[id].down && "Down";
  }
  const blows = Object.values(minis).flatMap((mini) => {
    const [word, square] = [outcome(mini), mini.at ?? was[mini.id].at];
    return word && square ? [blow(word, was[mini.id], die?.piece === mini.id && die, board.place(square))] : [];
  });
  if (blows.length) board.flashes.replaceChildren(...blows.map((each) => briefly(each, BLOW_MS)));
  if (winner && winner !== "draw" && !before.state.winner) {
    const banner = h("div", { class: "banner", "data-side": winner }, h("span", { class: "excerpt" }, sides[winner].name), "wins!");
    board.flashes.append(briefly(banner, WIN_MS));
  }
}

/** @param {Match} match How many commands stand. */
export const depth = ({ log }) => log[0]?.depth ?? 0;

/**
 * @param {string} word
 * @param {Mini} mini As it stood before.
 * @param {Match["last_die"] | false} die
 * @param {number[]} place How far across and down the board its square is, from 0 to 1.
 */
function blow(word, mini, die, [x, y]) {
  const shape = Object.entries(SHAPES).find(([name]) => name === word)?.[1];
  const picture = svg("svg", { viewBox: "-30 -30 60 60" }, word === "Slain" && figure(mini), shape && svg("path", { class: "shape", d: shape }));
  const caption = h("b", { class: y < 0.2 && "below" }, die && pips(die.value), word);
  return h("div", { class: "blow", "data-outcome": word, style: { "--x": x, "--y": y } }, picture, caption);
}

/**
 * A timer removes it, and not the end of its animation, since a phone that asks for less motion runs none.
 * @param {HTMLElement} element
 * @param {number} milliseconds
 */
function briefly(element, milliseconds) {
  element.style.setProperty("--lasts", `${milliseconds}ms`);
  setTimeout(() => element.remove(), milliseconds);
  return element;
}
