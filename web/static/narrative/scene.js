// @ts-check
// The scene: where the battle is fought, and what for. It opens the battle, and is a tap away after that.

import { byId, h } from "../js/dom.js";
import { choiceButton, redraw } from "../js/match.js";
import { mark, SIDES } from "../js/sides.js";
import { battle, followingSheet, offers, sideName } from "./battle.js";
import { pictureMap } from "./map.js";
import { aside, button } from "./parts.js";

/** @type {{ state: any }} */
const current = battle;
const { battlefield, ...armies } = byId("scene")?.dataset ?? {};
const title = battlefield || "The scene";
let isPutAway = false;

export function hasScene() {
  const { terrain, atmosphere, has_picture: mapped, stage } = current.state;
  return !stage && Boolean(terrain || atmosphere || mapped || objectives());
}

/** Whether the battle is set up, and nobody has yet played in it. */
export function isOpening() {
  const { turn, phase, waiting, free } = current.state;
  return hasScene() && !isPutAway && turn === 1 && phase === "gambit" && waiting === "choice" && !free;
}

/** The gambit in one row, which leaves a phone room for the whole card. */
export function openingButtons() {
  const claim = (/** @type {{ label: string, target: string }} */ choice) =>
    choiceButton({ ...choice, label: h("span", {}, sideName(choice.target)), note: "" }, { "aria-label": choice.label, "data-key": choice.label, "data-side": choice.target });
  return h("div", { class: "choices first-gambit" }, offers("gambit").map(claim), button("Roll for it…", () => ((isPutAway = true), redraw())));
}

/** What each side is fighting for and the catch, side by side; null if neither has been given any. */
export function objectives() {
  const { sides } = current.state;
  const aim = (/** @type {string} */ side) => {
    const { name, objective, complication } = sides[side];
    const army = armies[`army${side}`];
    return h(
      "div",
      { "data-side": side },
      h("h3", {}, mark(side), " ", name, army && army !== name && h("small", {}, ` ${army}`)),
      h("p", {}, objective || "Be the last side standing."),
      complication && h("p", { class: "muted" }, h("b", {}, "The catch: "), complication),
    );
  };
  return SIDES.some((side) => sides[side].objective || sides[side].complication) ? h("div", { class: "objectives" }, SIDES.map(aim)) : null;
}

function scene() {
  const { terrain, atmosphere, has_picture: mapped } = current.state;
  const words = (terrain || atmosphere) && h("p", { class: "setting" }, terrain, aside(atmosphere));
  return h("div", { class: "scene" }, mapped && pictureMap(), words, objectives());
}

export const sceneCard = () => [h("h2", {}, title), scene()];

export const openScene = () => followingSheet(title, () => [scene()]);
