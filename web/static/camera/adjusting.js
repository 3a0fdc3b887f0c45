// @ts-check
// The two things that the players may have to tell the camera: where they sit, and where the board's corners are.

import { post } from "../js/api.js";
import { h } from "../js/dom.js";
import { attempt, sheet } from "../js/overlays.js";
import { placeCorners } from "./corners.js";

/**
 * @typedef {object} Status What `/camera/status` gives.
 * @property {"none" | "searching" | "hidden" | "clear"} sight
 * @property {string[]} advice
 * @property {string[] | null} rows
 * @property {[number, number][] | null} corners Clockwise from a6's, as shares of the picture's width and height.
 * @property {Record<"A" | "B", { name: string, colour: string }>} sides
 * @property {string | null} camera
 * @property {number} revision
 * @property {boolean} playing Whether a match is under way on the board.
 */

/** By the corner that each edge of the board starts from: its name, and the quarter turns that make it rank 1. */
const EDGES = /** @type {const} */ ([["rank 6", 2], ["file f", 1], ["rank 1", 0], ["file a", 3]]);

/**
 * Shows the picture with a button on each edge of the board. The one that is tapped becomes the bottom of every map.
 * @param {Status} status
 * @param {(status: Status) => void} onStatus
 */
export function askWhereTheySit({ corners, revision, sides }, onStatus) {
  if (!corners) return;
  const buttons = EDGES.map(([name, quarters], index) => {
    const [[x, y], [nextX, nextY]] = [corners[index], corners[(index + 1) % 4]];
    const style = { "--x": `${50 * (x + nextX)}%`, "--y": `${50 * (y + nextY)}%` };
    const choose = async () => {
      dialog.close();
      if (quarters) onStatus(await post("/camera/turn", { revision, quarters }));
    };
    const says = { "aria-label": `Here, by ${name}`, "aria-pressed": !quarters };
    return h("button", { ...says, style, onclick: () => attempt(choose) }, "Here");
  });
  const picture = h("img", { src: `/camera/preview.jpg?whole&at=${Date.now()}`, alt: "The whole picture" });
  const dialog = sheet(
    `Where does ${sides.A.name} sit?`,
    h("p", { class: "muted" }, "That edge will be at the bottom of the board on your phones."),
    h("div", { class: "corners-room" }, h("div", { class: "seats" }, picture, buttons)),
  );
}

/**
 * @param {Status} status
 * @param {(status: Status) => void} onStatus
 */
export async function askForCorners(status, onStatus) {
  /** @param {number[][]} corners */
  const use = async (corners) => onStatus(await post("/camera/corners", { corners }));
  placeCorners(await post("/camera/stills"), status.corners, use);
}
