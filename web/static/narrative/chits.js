// The six chits, and the players' own. Each has a shape and a word of its own, so that nobody needs to see its colour.

import { h, svg } from "../js/dom.js";
import { term } from "../js/terms.js";
import { battle } from "./battle.js";

export const CHITS = {
  injury: { label: "Injury", stacks: true, shape: "M6 .5C8 3.6 10.2 5.6 10.2 7.7a4.2 4 0 0 1-8.4 0C1.8 5.6 4 3.6 6 .5z" },
  defense: { label: "Defense", stacks: true, shape: "M1 1.5 6 .3l5 1.2V6c0 3-2.5 4.8-5 5.8C3.5 10.8 1 9 1 6z" },
  "plus-one": { label: "+1", stacks: true, shape: "M6 0l1.6 4.4L12 6 7.6 7.6 6 12 4.4 7.6 0 6l4.4-1.6z" },
  slowed: { label: "Slowed", shape: "M1.5 .5h9v1.5L7 6l3.5 4v1.5h-9V10L5 6 1.5 2z" },
  maimed: { label: "Maimed", shape: "M6 .5 12 11.5H0z" },
  dead: { label: "Dead", shape: "M2.2 .3 6 4.1 9.8 .3l1.9 1.9L7.9 6l3.8 3.8-1.9 1.9L6 7.9l-3.8 3.8L.3 9.8 4.1 6 .3 2.2z" },
};

/** The entry of the rules that explains each. */
const TERMS = { injury: "injury", defense: "defense", "plus-one": "attempt", slowed: "slow", maimed: "maimed" };
const OWN_SHAPE = "M3 .8h6L12 6l-3 5.2H3L0 6z";

export const count = (unit, chit) => (chit === "plus-one" ? unit.plus_one.length : Number(unit[chit]));

/** How many a unit has of one of the players' own. */
export const heldBy = (unit, name) => (Object.hasOwn(unit.counters, name) ? unit.counters[name] : 0);

export const icon = (chit) => svg("svg", { class: "icon", viewBox: "0 0 12 12", "aria-hidden": true }, svg("path", { d: CHITS[chit]?.shape ?? OWN_SHAPE }));

/** A unit's chits at a glance; `inFull` adds what each +1 is for, and lets each explain itself. */
export function chitsOf(unit, inFull = false) {
  const words = (chit) => {
    const [{ label }, number] = [CHITS[chit], count(unit, chit)];
    if (chit === "injury") return `${label} ${number}/${unit.toughness}`;
    if (chit === "plus-one" && inFull) return `${label} for ${unit.plus_one.join(", ")}`;
    return number > 1 ? `${label} ×${number}` : label;
  };
  const held = Object.keys(CHITS).filter((chit) => count(unit, chit));
  const piece = (chit, label) => [h("span", { class: "piece", "data-chit": chit }, icon(chit), inFull && TERMS[chit] ? term(TERMS[chit], label) : label), " "];
  const own = battle.state.counters.filter(({ name }) => heldBy(unit, name));
  return [...held.map((chit) => piece(chit, words(chit))), ...own.map(({ name, stacks }) => piece("own", stacks ? `${name} ${heldBy(unit, name)}` : name))];
}
