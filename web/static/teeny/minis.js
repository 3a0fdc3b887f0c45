// @ts-check
// How a mini is drawn and described, on the board and anywhere else.

/** @import { Mini, State } from "./types.js" */
import { svg } from "../js/dom.js";

/** A sword and a lightning bolt, each 12 across about the origin. */
const ICONS = {
  attack: "M6-6l-.5 3.4L0 2.3-2.3 0 2.6-5.5zM-4.3-1.2L1.2 4.3 0 5.5l-2-2L-4.5 6-6 4.5-3.5 2l-2-2z",
  speed: "M2.2-6.5L-4.6 1.2H-.9L-2.2 6.5 4.6-1.4H.9z",
};
const STATS = /** @type {const} */ (["attack", "speed"]);
const MAX_TAG_WIDTH = 54;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = "700 11px system-ui, sans-serif";

/** @param {keyof ICONS} stat A stat's picture, the size of the words beside it. */
export const icon = (stat) =>
  svg("svg", { class: "stat-icon", viewBox: "-7 -7 14 14", "aria-hidden": true }, svg("path", { d: ICONS[stat] }));

/** @param {Mini} mini A mini by itself, for a list or a button. */
export const portrait = (mini) => svg("svg", { class: "portrait", viewBox: "-25 -25 50 50", "aria-hidden": true }, figure(mini));

/** @param {Mini} mini A mini on a square 60 across about the origin. Its stats and name stand clear of its face. */
export function piece(mini) {
  const hasFace = mini.portrait && !mini.unsure;
  const transform = `translate(0 ${hasFace ? 0 : -5.5}) scale(${(hasFace ? 0.9 : 1) * (mini.down ? 0.86 : 1)}) rotate(${mini.down ? -24 : 0})`;
  const tick = svg("g", { class: "acted" }, svg("circle", { cx: 22, cy: 9, r: 6.5 }), svg("path", { d: "M18.5 9l2.5 2.5 4.5-5" }));
  return svg(
    "g",
    { "data-mini": mini.id },
    svg("g", { transform }, figure(mini)),
    mini.down ? tag("down", "DOWN", -23) : hasFace && statStrip(mini),
    mini.name && !mini.unsure && tag("name", mini.name, 23),
    mini.acted && tick,
  );
}

/**
 * Words on a strip no wider than a square, cut short if need be.
 * @param {string} kind
 * @param {string} words
 * @param {number} y
 */
export function tag(kind, words, y) {
  const letters = [...words].slice(0, 16);
  const text = () => letters.join("") + (letters.join("") === words ? "" : "…");
  while (ruler.measureText(text()).width > MAX_TAG_WIDTH) letters.pop();
  const width = ruler.measureText(text()).width + 5;
  const strip = svg("rect", { x: -width / 2, y: y - 6.5, width, height: 13, rx: 4 });
  return svg("g", { class: `tag ${kind}` }, strip, svg("text", { y: y + 4 }, text()));
}

/** @param {Mini} mini Its name; or its square, if the name is only a guess. */
export const called = (mini) => (mini.unsure && mini.at ? `the mini on ${mini.at}` : mini.name);

/**
 * @param {Mini} mini
 * @param {Pick<State, "sides">} state
 */
export function described(mini, state) {
  const stats = mini.attack && !mini.unsure ? `Attack ${mini.attack} Speed ${mini.speed}` : "mini";
  const conditions = [mini.down && "down", mini.slain ? "slain" : mini.acted && "has acted"];
  const name = mini.unsure ? `perhaps ${mini.name}` : mini.name;
  return [`${state.sides[mini.side].name}'s ${stats}`, name, ...conditions].filter(Boolean).join(", ");
}

/** @param {Mini} mini A mini about the origin, 44 across: round for side A and square for B. */
export function figure(mini) {
  const square = { x: -21, y: -21, width: 42, height: 42, rx: 7 };
  const base = mini.side === "A" ? svg("circle", { class: "base", r: 22.5 }) : svg("rect", { class: "base", ...square });
  return svg("g", { class: mini.unsure ? "mini unsure" : "mini", "data-side": mini.side }, base, face(mini));
}

/** @param {Mini} mini What is on its base: its picture, or else its stats. */
function face(mini) {
  if (mini.unsure) return svg("text", { class: "unknown", y: 9 }, "?");
  if (mini.portrait) return svg("image", { href: mini.portrait, x: -17.5, y: -17.5, width: 35, height: 35 });
  return STATS.map((stat, index) =>
    svg(
      "g",
      { class: "stat", transform: `translate(0 ${index ? 8.5 : -8.5})` },
      svg("path", { d: ICONS[stat], transform: "translate(-7 0)" }),
      svg("text", { x: 6.5, y: 6 }, mini[stat] || "?"),
    ),
  );
}

/** @param {Mini} mini Its stats in a row, to stand above its face. */
function statStrip(mini) {
  const stats = STATS.map((stat, index) =>
    svg(
      "g",
      { transform: `translate(${index ? 11 : -10.5} 0)` },
      svg("path", { d: ICONS[stat], transform: "translate(-4.5 0) scale(0.8)" }),
      svg("text", { x: 5, y: 4.4 }, mini[stat]),
    ),
  );
  const strip = svg("rect", { x: -23, y: -6.5, width: 46, height: 13, rx: 4 });
  return svg("g", { class: "strip", "data-side": mini.side, transform: "translate(0 -23)" }, strip, stats);
}
