// The map: each area with its turf and its units, and the melees among them.

import { fill, h, svg } from "../js/dom.js";
import { mark, SIDES } from "../js/sides.js";
import { battle, duel, intentions, unitName, units } from "./battle.js";
import { chitsOf } from "./chits.js";
import { aimButton, canMove, moveButton, movesTo, picked, sendTogether } from "./orders.js";
import { mapImage, pin } from "./picture.js";

/** With more units than this, the tiles are narrower so that more of the battle fits on a phone. */
const ROOMY_UP_TO = 12;
/** The kinds of choice that make a unit ready, in each phase that the prompt may speak of. */
const ACTS = { "set-up": ["deploy"], movement: ["move", "engage"], special: ["special", "attempt", "resist"], battle: ["attack"] };

export function map(onUnit, onArea) {
  const { areas } = battle.state;
  const all = units();
  const tile = (unit) => h("div", { class: "slot" }, unitTile(unit, onUnit), aimButton(unit.id, onUnit));
  const within = (id) => all.filter(({ area }) => area === id);
  const crowd = all.length > ROOMY_UP_TO ? "units crowded" : "units";
  const place = (area) => {
    const apart = within(area.id).filter(({ engaged }) => !engaged.length);
    return h(
      "section",
      { class: area.edge ? "area edge" : "area", "aria-label": area.id },
      h("div", { class: "slot" }, areaHead(area, onArea), moveButton(area.id)),
      melees(within(area.id)).map((fighters) => melee(fighters, tile)),
      apart.length > 0 && h("div", { class: crowd }, apart.map(tile)),
    );
  };
  const region = (name) => {
    const places = areas.filter((area) => area.region === name && (!area.edge || within(area.id).length));
    if (places.length === 1 && places[0].id === name) return place(places[0]);
    return h("div", { class: "region" }, h("div", { class: "slot" }, h("h2", {}, name), !places.some(({ id }) => id === name) && moveButton(name)), places.map(place));
  };
  const waiting = within(null).filter(({ side }) => side === battle.state.side);
  return [
    waiting.length > 0 && h("section", { class: "area edge" }, h("h2", {}, "To deploy"), h("div", { class: crowd }, waiting.map(tile))),
    [...new Set(areas.map((area) => area.region))].map(region),
  ];
}

function areaHead(area, onArea) {
  const turf = area.traits.map(({ name, advantage }) => [" ", h("span", { class: `chit ${advantage ? "good" : "bad"}` }, advantage ? "↑ " : "↓ ", name)]);
  const attributes = { class: "area-head", "data-key": `area ${area.id}`, "aria-haspopup": "dialog", onclick: () => onArea(area.id) };
  return h("button", attributes, h("b", {}, area.edge ? `Edge of ${area.id}` : area.id), turf);
}

function unitTile(unit, onUnit) {
  const { state, match, selected } = battle;
  const { choices, phase, side } = match.prompt;
  const ready = unit.side === side && choices.some(({ piece, kind }) => piece === unit.id && ACTS[phase]?.includes(kind));
  const role = ["rolling", "aimed-at"][duel().indexOf(unit.id)];
  const classes = ["unit", ready && "ready", unit.dead && "dead", role].filter(Boolean).join(" ");
  const chits = chitsOf(unit);
  return h(
    "button",
    {
      class: classes,
      "data-side": unit.side,
      "data-unit": unit.id,
      "data-key": `unit ${unit.id}`,
      "aria-pressed": state.free && !state.stage ? unit.id === selected : canMove(unit.id) ? picked.has(unit.id) : null,
      onclick: () => onUnit(unit.id),
    },
    h("span", { class: "name" }, mark(unit.side), h("span", {}, unit.name)),
    " ",
    chits.length > 0 && h("span", { class: "pieces" }, chits),
    intentions(unit.id).map((words) => h("small", { class: "intent" }, `→ ${words.replace(/^move to /, "")}`)),
    h("span", { class: "visually-hidden" }, ready && ", may act", unit.engaged.length > 0 && `, in melee with ${unit.engaged.map(unitName).join(", ")}`),
  );
}

/** The groups of units that melee links join together. */
function melees(here) {
  const left = new Map(here.filter(({ engaged }) => engaged.length).map((unit) => [unit.id, unit]));
  const gather = (id) => {
    const unit = left.get(id);
    return left.delete(id) ? [unit, ...unit.engaged.flatMap(gather)] : [];
  };
  return [...left.keys()].map(gather).filter((group) => group.length);
}

/** Side A on the left and B on the right, with a line for each link. */
function melee(fighters, tile) {
  const tiles = new Map(fighters.map((unit) => [unit.id, tile(unit)]));
  const [a, b] = SIDES.map((side) => fighters.filter((unit) => unit.side === side));
  const column = (side) => h("div", { class: "rank" }, side.map(({ id }) => tiles.get(id)));
  const links = svg("svg", { "aria-hidden": true });
  const group = h("div", { class: "melee", role: "group", "aria-label": "A melee" }, column(a), h("div", { class: "ties" }, links), column(b));
  const middle = (id) => tiles.get(id).offsetTop + tiles.get(id).offsetHeight / 2;
  const line = (unit, enemy) => svg("line", { x1: 0, y1: middle(unit.id), x2: "100%", y2: middle(enemy) });
  // Where each tile ends up is known only once it is laid out.
  const layout = new ResizeObserver(() =>
    group.isConnected ? fill(links, a.map((unit) => unit.engaged.map((enemy) => line(unit, enemy)))) : layout.disconnect(),
  );
  layout.observe(group);
  return group;
}

let image;

/** The battlefield's picture, with a pin on each area that shows who is there. Picked units move to a tapped pin. */
export function pictureMap(onArea) {
  image ??= mapImage(`/api/narrative/battles/${battle.match.id}/picture`);
  const areaPin = ({ id, at }) => {
    const here = units().filter(({ area, dead }) => area === id && !dead);
    const onclick = () => (picked.size && movesTo(id).length ? sendTogether(movesTo(id)) : onArea(id));
    const marks = { "data-key": `pin ${id}`, "aria-label": `${id}: ${here.map(({ name }) => name).join(", ") || "nobody"}`, onclick };
    return pin(at, marks, h("span", {}, id), here.length > 0 && h("span", { class: "marks" }, here.map(({ side }) => mark(side))));
  };
  return [image, battle.state.areas.filter(({ at }) => at).map(areaPin)];
}

function inSight(tile) {
  const { x, top, bottom, width } = tile.getBoundingClientRect();
  return [top + 2, bottom - 2].every((y) => tile.contains(document.elementFromPoint(x + width / 2, y)));
}

function bringIntoSight(element) {
  if (document.querySelector("dialog[open]")) return;
  const dock = document.querySelector(".dock").getBoundingClientRect();
  const covered = dock.left < element.getBoundingClientRect().right ? dock.height : 0;
  element.style.setProperty("scroll-margin-bottom", `${covered + 4}px`);
  element.scrollIntoView({ block: "nearest" });
}

/** When the other side is up and none of its ready units is in sight, brings the first into view. */
export function showWhoIsReady() {
  const ready = [...document.querySelectorAll(".unit.ready")];
  if (ready.length && !ready.some(inSight)) bringIntoSight(ready[0].closest(".area"));
}

/** Keeps the unit that is being rolled against clear of the dock, with the roller too if both fit. */
export function showTarget() {
  const tiles = duel().map((id) => document.querySelector(`[data-unit="${CSS.escape(id)}"]`));
  for (const tile of tiles) if (tile && !inSight(tile)) bringIntoSight(tile);
}
