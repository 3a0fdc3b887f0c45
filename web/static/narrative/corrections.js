// Corrections: whatever both players agree on. The free tracker is made of the same controls.

import { h } from "../js/dom.js";
import { playing, send, sendInTurn } from "../js/match.js";
import { areaOf, battle, correct, units } from "./battle.js";
import { chooseTrait } from "./builder.js";
import { CHITS, count, heldBy, icon } from "./chits.js";
import { button, field, formSheet, optionSheet, textBox } from "./parts.js";

const ANYTHING = { name: "any action" };

/** A counter's taps add up, so each waits its turn however quickly they come. */
const adjust = (what) => sendInTurn([{ do: "correct", ...what }]);

/** Folded away beneath whatever the rules offer, unless there is no referee. */
export const correcting = (...controls) =>
  playing &&
  h(
    "details",
    { open: battle.state.free },
    h("summary", { "data-key": "correct" }, battle.state.free ? "Change it" : "Correct it, if you both agree"),
    h("div", { class: "stack" }, controls),
  );

/** The top adds one, and the bottom takes one off. */
function column(chit, label, stacks, number, change) {
  const half = (verb, by, disabled, ...face) => {
    const name = `${verb} ${label}`;
    return h("button", { "aria-label": name, "data-key": name, disabled, onclick: () => change(by) }, face);
  };
  return h(
    "div",
    { "data-chit": chit },
    half("Add", 1, !stacks && number > 0, h("span", {}, icon(chit), number || ""), h("small", {}, label)),
    half("Remove", -1, !number, "−"),
  );
}

/** A column for each of the game's chits. */
export function chitCounters(id) {
  const unit = battle.state.units[id];
  const change = (chit) => (by) => (chit === "plus-one" && by > 0 ? addPlusOne(id) : adjust({ unit: id, chit, by }));
  const columns = Object.entries(CHITS).map(([chit, { label, stacks }]) => column(chit, label, stacks, count(unit, chit), change(chit)));
  return h("div", { class: "counters", role: "group", "aria-label": `The chits of ${unit.name}` }, columns);
}

/** A column for each of the players' own. */
export function ownCounters(id) {
  const unit = battle.state.units[id];
  const change = (counter) => (by) => sendInTurn([{ do: "tally", unit: id, counter, by }]);
  const columns = battle.state.counters.map(({ name, stacks }) => column("own", name, stacks, heldBy(unit, name), change(name)));
  return columns.length > 0 && h("div", { class: "counters own", role: "group", "aria-label": `Your own chits on ${unit.name}` }, columns);
}

/** The referee counts a +1 only on the action that it is for, so it has to be told which. */
function addPlusOne(id) {
  const add = ({ name }) => adjust({ unit: id, chit: "plus-one", by: 1, action: name });
  const actions = traitsOf(id, "ability", "special-weakness");
  if (battle.state.free || !actions.length) return add(ANYTHING);
  optionSheet("A +1 for what?", null, actions.map((trait) => [trait.name, trait.sentence, () => add(trait)]));
}

function traitsOf(id, ...kinds) {
  const unit = battle.state.units[id];
  const all = [...unit.traits, ...battle.state.sides[unit.side].traits, ...(areaOf(unit)?.traits ?? [])];
  return all.filter(({ kind }) => kinds.includes(kind));
}

export function tokenButtons(side) {
  const { tokens, sides } = battle.state;
  const change = (sign, by, words) =>
    button(sign, () => adjust({ side, tokens: by }), { "aria-label": `${words} ${sides[side].name}`, disabled: tokens[side] + by < 0 });
  return [change("−", -1, "Take a token from"), change("+", 1, "Give a token to")];
}

/** Buttons to give a trait to, or take one from, `{ unit }`, `{ side }` or `{ area }`. */
export function traitButtons(holder, name, held) {
  const give = () => chooseTrait(name, {}, ({ trait }) => correct({ ...holder, gain: trait }));
  const options = held.map((trait) => [trait.name, trait.sentence, () => correct({ ...holder, lose: trait.name })]);
  return [button("Give a trait", give), held.length > 0 && button("Take a trait", () => optionSheet("Take which?", null, options))];
}

export function renameButton(holder, name, attributes) {
  const open = () => {
    const box = textBox({ value: name, required: true, autofocus: true, onfocus: () => box.select() });
    formSheet("Rename", field("Name", box), "Rename", () => send([{ do: "rename", ...holder, name: box.value.trim() || name }]));
  };
  return button("Rename", open, attributes);
}

export function unitCorrections(id, held, close) {
  const { areas, free, stage } = battle.state;
  const unit = battle.state.units[id];
  const enemies = units().filter(({ side, dead }) => side !== unit.side && !dead);
  const near = units().filter(({ area }) => area === unit.area);
  const allow = (command) => () => (close(), correct({ allow: { unit: id, ...command } }));
  const picker = (label, options) => options.length > 0 && button(label, () => optionSheet(label, null, options));
  const link = (enemy) => {
    const linked = !unit.engaged.includes(enemy.id);
    return [`${linked ? "Engage" : "Break from"} ${enemy.name}`, "", () => correct({ unit: id, target: enemy.id, linked })];
  };
  const attempts = traitsOf(id, "ability").flatMap(({ name }) =>
    near.map((target) => [`${name} on ${target.name}`, "", allow({ do: "special", trait: name, target: target.id })]),
  );
  const elsewhere = areas.filter((area) => area.id !== unit.area);
  return correcting(
    chitCounters(id),
    h(
      "div",
      { class: "choices" },
      picker("Put it in…", elsewhere.map((area) => [area.id, "", () => correct({ unit: id, to: area.id })])),
      picker("Melee…", enemies.filter(({ area }) => area && area === unit.area).map(link)),
      traitButtons({ unit: id }, unit.name, held),
      !free && !stage && picker("Attack anyway…", enemies.map((enemy) => [enemy.name, enemy.area, allow({ do: "attack", target: enemy.id })])),
      !free && !stage && picker("Attempt anyway…", attempts),
      renameButton({ unit: id }, unit.name),
    ),
  );
}
