// @ts-check
// Where everybody is: a card for each area, with side A on the left and B on the right, and the battlefield's picture.

import { fill, h, svg } from "../js/dom.js";
import { mark, SIDES } from "../js/sides.js";
import { battle, duel, intentions, unitName, units } from "./battle.js";
import { chitsOf } from "./chits.js";
import { traitIcons } from "./icons.js";
import { aimButton, canMove, moveButton, movesTo, picked, sendTogether } from "./orders.js";

/** @typedef {import("./icons.js").Trait} Trait */
/** @typedef {{ id: string, name: string, side: string, area: string | null, dead: boolean, engaged: string[], traits: Trait[], lent: Trait[], forfeited: string[] }} Unit */
/** @typedef {{ id: string, region: string, edge: boolean, traits: Trait[], at: [number, number] | null }} Area */
/** @typedef {(id: string) => void} OnTap */

/** @type {Record<string, string[]>} The kinds of choice that make a unit ready, in each phase. */
const ACTS = { "set-up": ["deploy"], movement: ["move", "engage"], special: ["special", "attempt", "resist"], battle: ["attack"] };

/** @type {{ match: any, state: any, selected: string | null }} */
const current = battle;
/** @type {(place: string | null) => Unit[]} */
const unitsIn = (place) => units().filter((/** @type {Unit} */ { area }) => area === place);
const pictureAddress = () => `/api/narrative/battles/${current.match.id}/picture`;
/** @param {Area} area */
const titleOf = ({ id, edge }) => (edge ? `Edge of ${id}` : id);
/** @param {[number, number]} at */
const placedAt = ([x, y]) => ({ "--x": `${x}%`, "--y": `${y}%` });

/**
 * The areas that somebody is in come first, so that both sides are in sight on a phone.
 *
 * @param {OnTap} onUnit
 * @param {OnTap} onArea
 */
export function areaCards(onUnit, onArea) {
  const tile = (/** @type {Unit} */ unit) => h("div", { class: "slot" }, unitTile(unit, onUnit), aimButton(unit.id, onUnit));
  const card = (/** @type {Area} */ area) => {
    const here = unitsIn(area.id);
    const holders = SIDES.filter((side) => here.some((unit) => unit.side === side));
    const apart = here.filter(({ engaged }) => !engaged.length);
    const rank = (/** @type {string} */ side) => h("div", { class: "rank" }, apart.filter((unit) => unit.side === side).map(tile));
    return h(
      "section",
      { class: area.edge ? "area edge" : "area", "aria-label": area.id, "data-held": holders.join("") },
      areaHead(area, onArea),
      melees(here).map((fighters) => melee(fighters, tile)),
      apart.length > 0 && h("div", { class: "ranks" }, holders.map(rank)),
    );
  };
  /** @type {Area[]} */
  const areas = current.state.areas;
  const held = areas.filter(({ id }) => unitsIn(id).length);
  const empty = areas.filter((area) => !held.includes(area) && (!area.edge || movesTo(area.id).length));
  const waiting = unitsIn(null).filter(({ side }) => side === current.state.side);
  return [
    waiting.length > 0 &&
      h("section", { class: "area edge waiting" }, h("h2", {}, "To deploy"), h("div", { class: "ranks" }, h("div", { class: "rank" }, waiting.map(tile)))),
    held.map(card),
    empty.length > 0 && h("div", { class: "elsewhere" }, empty.map(card)),
  ];
}

/**
 * Its name and its turf, over its own corner of the picture.
 *
 * @param {Area} area
 * @param {OnTap} onArea
 */
function areaHead(area, onArea) {
  const turf = area.traits.map(({ name, advantage }) => [" ", h("span", { class: `chit ${advantage ? "good" : "bad"}` }, advantage ? "↑ " : "↓ ", name)]);
  const region = area.region !== area.id && h("small", {}, ` ${area.region}`);
  const marks = { class: "area-head", "data-key": `area ${area.id}`, "aria-haspopup": "dialog", onclick: () => onArea(area.id) };
  const scenery = area.at && { class: "slot scenery", style: { ...placedAt(area.at), "--map": `url("${pictureAddress()}")` } };
  return h("div", scenery || { class: "slot" }, h("button", marks, h("b", {}, titleOf(area), region), turf), moveButton(area.id));
}

/**
 * @param {Unit} unit
 * @param {OnTap} onUnit
 */
function unitTile(unit, onUnit) {
  const { state, match, selected } = current;
  /** @type {{ choices: { piece: string, kind: string }[], phase: string, side: string }} */
  const { choices, phase, side } = match.prompt;
  const ready = unit.side === side && choices.some(({ piece, kind }) => piece === unit.id && ACTS[phase]?.includes(kind));
  const role = ["rolling", "aimed-at"][duel().indexOf(unit.id)];
  const shared = state.sides[unit.side].traits.filter((/** @type {Trait} */ { name }) => !unit.forfeited.includes(name));
  return h(
    "button",
    {
      class: ["unit", ready && "ready", unit.dead && "dead", role].filter(Boolean).join(" "),
      "data-side": unit.side,
      "data-unit": unit.id,
      "data-key": `unit ${unit.id}`,
      "aria-pressed": state.free && !state.stage ? unit.id === selected : canMove(unit.id) ? picked.has(unit.id) : null,
      onclick: () => onUnit(unit.id),
    },
    h("span", { class: "name" }, unit.name),
    " ",
    h(
      "span",
      { class: "pieces" },
      !unit.dead && traitIcons([...shared, ...unit.traits, ...unit.lent]),
      chitsOf(unit),
      intentions(unit.id).map((/** @type {string} */ words) => h("small", { class: "intent" }, `→ ${words.replace(/^move to /, "")}`)),
    ),
    h("span", { class: "visually-hidden" }, ready && ", may act", unit.engaged.length > 0 && `, in melee with ${unit.engaged.map(unitName).join(", ")}`),
  );
}

/**
 * The groups of units that melee links join together.
 *
 * @param {Unit[]} here
 */
function melees(here) {
  const left = new Map(here.filter(({ engaged }) => engaged.length).map((unit) => [unit.id, unit]));
  /** @type {(id: string) => Unit[]} */
  const gather = (id) => {
    const unit = left.get(id);
    return unit && left.delete(id) ? [unit, ...unit.engaged.flatMap(gather)] : [];
  };
  return [...left.keys()].map(gather).filter((group) => group.length);
}

/**
 * Both sides' fighters, with a line for each link.
 *
 * @param {Unit[]} fighters
 * @param {(unit: Unit) => HTMLElement} tile
 */
function melee(fighters, tile) {
  const tiles = Object.fromEntries(fighters.map((unit) => [unit.id, tile(unit)]));
  const [a, b] = SIDES.map((side) => fighters.filter((unit) => unit.side === side));
  const rank = (/** @type {Unit[]} */ side) => h("div", { class: "rank" }, side.map(({ id }) => tiles[id]));
  const links = svg("svg", { "aria-hidden": true });
  const group = h("div", { class: "melee", role: "group", "aria-label": "A melee" }, rank(a), h("div", { class: "ties" }, links), rank(b));
  const middle = (/** @type {string} */ id) => tiles[id].offsetTop + tiles[id].offsetHeight / 2;
  const lines = (/** @type {Unit} */ { id, engaged }) => engaged.map((enemy) => svg("line", { x1: 0, y1: middle(id), x2: "100%", y2: middle(enemy) }));
  // Where each tile ends up is known only once it is laid out.
  const layout = new ResizeObserver(() => (group.isConnected ? fill(links, a.map(lines)) : layout.disconnect()));
  layout.observe(group);
  return group;
}

/**
 * The battlefield's picture, with a pin that shows who is in each place. Picked units move to a tapped pin.
 *
 * @param {OnTap} [onArea] Without it, the pins are only to look at.
 */
export function pictureMap(onArea) {
  const pin = (/** @type {Area} */ area) => {
    const { id, at, edge } = area;
    const here = unitsIn(id).filter(({ dead }) => !dead);
    const isGoal = picked.size > 0 && movesTo(id).length > 0;
    if (!at || (edge && !here.length && !isGoal)) return null;
    const marks = { class: "pin", style: placedAt(at), "aria-label": `${titleOf(area)}: ${here.map(({ name }) => name).join(", ") || "nobody"}` };
    const face = [h("b", {}, edge ? h("i", {}, id) : id), h("span", { class: "marks" }, here.map(({ side }) => mark(side)))];
    if (!onArea) return h("span", { ...marks, role: "img" }, face);
    return h("button", { ...marks, "data-key": `pin ${id}`, onclick: () => (isGoal ? sendTogether(movesTo(id)) : onArea(id)) }, face);
  };
  const image = h("img", { src: pictureAddress(), alt: "The battlefield", decoding: "sync" });
  return h("div", { class: "picture" }, image, current.state.areas.map(pin));
}

/** @param {Element} tile */
function inSight(tile) {
  const { x, top, bottom, width } = tile.getBoundingClientRect();
  return [top + 2, bottom - 2].every((y) => tile.contains(document.elementFromPoint(x + width / 2, y)));
}

/** @param {HTMLElement | null} element */
function bringIntoSight(element) {
  const dock = document.querySelector(".dock")?.getBoundingClientRect();
  if (!element || !dock || document.querySelector("dialog[open]")) return;
  const covered = dock.left < element.getBoundingClientRect().right ? dock.height : 0;
  element.style.setProperty("scroll-margin-bottom", `${covered + 4}px`);
  element.scrollIntoView({ block: "nearest" });
}

/** When the other side is up and none of its ready units is in sight, brings the first into view. */
export function showWhoIsReady() {
  const ready = [...document.querySelectorAll(".unit.ready")];
  if (ready.length && !ready.some(inSight)) bringIntoSight(ready[0].closest("section"));
}

/** Keeps the unit that is being rolled against clear of the dock, with the roller too if both fit. */
export function showTarget() {
  /** @type {(HTMLElement | null)[]} */
  const tiles = duel().map((/** @type {string} */ id) => document.querySelector(`[data-unit="${CSS.escape(id)}"]`));
  for (const tile of tiles) if (tile && !inSight(tile)) bringIntoSight(tile);
}
