// @ts-check
// The speed-step track: who has had their go this turn, who is up, and who is to come.

import { h } from "../js/dom.js";
import { portrait } from "./board.js";
import { LIMITS } from "./limits.js";

/**
 * @typedef {{ id: string, name: string, side: string, speed: number, at: string | null, acted: boolean }} Mini
 * @typedef {{ minis: Record<string, Mini>, active: { mini: string } | null, impetus: string | null }} State
 */

const WORDS = { gone: "has gone", up: "is up", "to-come": "is to come" };

/**
 * @param {State} state
 * @param {string[]} up The minis whose go the prompt says it is.
 */
export function track({ minis, active, impetus }, up) {
  /** @param {Mini} mini */
  const standing = ({ id, acted }) => (up.includes(id) ? "up" : acted || id === active?.mini ? "gone" : "to-come");
  /** @param {Mini} mini */
  const marker = (mini) => {
    const says = { role: "img", "aria-label": `${mini.name} ${WORDS[standing(mini)]}`, title: mini.name };
    return h("span", { ...says, class: standing(mini), "data-side": mini.side }, portrait(mini));
  };
  const onBoard = Object.values(minis)
    .filter((mini) => mini.at)
    .sort((one, another) => Number(another.side === impetus) - Number(one.side === impetus));
  /** @param {number} speed */
  const step = (speed) => {
    const own = onBoard.filter((mini) => mini.speed === speed);
    const current = own.some(({ id }) => up.includes(id));
    const attributes = { "aria-current": current ? "step" : null, style: { "flex-grow": own.length + 1 } };
    return h("li", attributes, h("b", {}, h("span", { class: "visually-hidden" }, "Speed "), speed), own.map(marker));
  };
  return [...LIMITS.speeds].reverse().map(step);
}
