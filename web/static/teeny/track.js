// @ts-check
// The speed-step track: who has had their go this turn, who is up, and who is to come.

/** @import { Mini, State } from "./types.js" */
import { h } from "../js/dom.js";
import { LIMITS } from "./limits.js";
import { icon, portrait } from "./minis.js";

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
    return h("span", { ...says, class: standing(mini), "data-side": mini.side }, portrait({ ...mini, unsure: false }));
  };
  const onBoard = Object.values(minis)
    .filter((mini) => mini.at)
    .sort((one, another) => Number(another.side === impetus) - Number(one.side === impetus));
  /** @param {number} speed */
  const step = (speed) => {
    const own = onBoard.filter((mini) => mini.speed === speed);
    const current = own.some(({ id }) => up.includes(id));
    const attributes = { "aria-current": current ? "step" : null, style: { "flex-grow": own.length + 1 } };
    return h("li", attributes, h("b", {}, current && icon("speed"), h("span", { class: "visually-hidden" }, "Speed "), speed), own.map(marker));
  };
  return [...LIMITS.speeds].reverse().map(step);
}
