// The guided set-up: a panel for each step. Deployment is done on the map.

import { h } from "../js/dom.js";
import { send } from "../js/match.js";
import { mark, SIDES } from "../js/sides.js";
import { battle, correct, offers, otherSide, sideName, units } from "./battle.js";
import { ADVANTAGE, chooseTrait, DISADVANTAGE } from "./builder.js";
import { renameButton } from "./corrections.js";
import { button, counted, field, formSheet, optionSheet, textArea, textBox, traitList } from "./parts.js";
import { unfinishedBox, wordsBox } from "./words.js";

const PANELS = {
  count: () => countPanel(),
  strengths: () => SIDES.map(strengthsCard),
  advantages: () => SIDES.map(advantagesCard),
  terrain: () => words("terrain", "The terrain", battle.state.terrain, "A ruined mill, a weir, and a field of barley"),
  atmosphere: () => [quoted(battle.state.terrain), words("atmosphere", "The atmosphere", battle.state.atmosphere, "Thunder, and the light going")],
  areas: () => [quoted(battle.state.terrain), quoted(battle.state.atmosphere), battle.state.areas.filter(({ edge }) => !edge).map(areaCard)],
  objectives: () => SIDES.map((side) => words("objective", `Objective of ${sideName(side)}`, battle.state.sides[side].objective, "Be the last side standing", side)),
  complications: () =>
    SIDES.map((side) => {
      const { name, objective, complication } = battle.state.sides[side];
      return [quoted(objective), words("complication", `The catch for ${name}`, complication, "But not before nightfall", side)];
    }),
};

export const guidePanel = () => [unfinishedBox(), PANELS[battle.state.stage]?.()];

/** The step's own buttons for the dock. */
export function guideButtons() {
  const { stage, areas } = battle.state;
  const turf = () => optionSheet("Which area?", null, areas.filter(({ edge }) => !edge).map(({ id }) => [id, "", () => addTurf(id)]));
  return [
    stage === "areas" && button("Add an area", addArea, { class: !areas.length && "primary" }),
    ["objectives", "complications"].includes(stage) && button("Add Turf Crunch", turf),
    stage === "deployment" && deployTheRest(),
  ];
}

const quoted = (text) => text && h("blockquote", {}, text);

const words = (topic, label, stored, placeholder, side) => wordsBox({ topic, label, stored, placeholder, side });

/** The traits, each with a button that takes it back, and its debt with it. */
const chosenTraits = (holder, traits) =>
  traitList(traits, ({ name }) =>
    button("×", () => correct({ ...holder, lose: name }), { class: "quiet for-players", "aria-label": `Take back ${name}`, "data-tap": true }),
  );

function countPanel() {
  const now = units().length / SIDES.length;
  const offered = offers("muster").map(({ commands }) => commands[0].count);
  const muster = (count) => send([{ do: "muster", count }]);
  const number = (count) => button(count, () => count !== now && muster(count), { "data-tap": true, "aria-pressed": count === now });
  const more = () => {
    const box = h("input", { type: "number", min: 1, required: true, autofocus: true });
    formSheet("Unit count", field("Units a side", box), "Muster them", () => muster(Number(box.value)));
  };
  const numbers = [...offered, now].filter(Boolean).sort((a, b) => a - b);
  return [h("div", { class: "numbers for-players" }, numbers.map(number)), button("More than that", more, { class: "quiet for-players" })];
}

/** A `send` for a sheet that opens now. If the other phone ends the step meanwhile, what was written is still taken. */
function sendForStep() {
  const { stage } = battle.state;
  const isLate = () => battle.state.stage !== stage;
  return async (command, late = { allow: command }) => (!isLate() && (await send([command]))) || (isLate() && correct(late));
}

function addTrait(label, command, holder, title, offered) {
  const open = () => {
    const keep = sendForStep();
    chooseTrait(title, { offered, holder }, ({ trait }) => keep({ do: command, ...holder, trait }));
  };
  return button(label, open, { "data-key": `${label} ${title}` });
}

function factionCard(side, answer, ...contents) {
  const { name, owes } = battle.state.sides[side];
  const claim = offers("claim").find(({ target }) => target === otherSide(side));
  const debt = h(
    "div",
    { class: "notice warn stack" },
    h("b", {}, `${name} owes ${sideName(otherSide(side))} ${counted(owes, "choice")}`),
    h("div", { class: "choices for-players" }, claim && button(claim.label, () => send(claim.commands), { "data-tap": true }), answer),
  );
  return h("section", { class: "card stack", "aria-label": name }, h("h2", {}, mark(side), " ", name), owes > 0 && debt, contents);
}

function strengthsCard(side) {
  const { name, traits } = battle.state.sides[side];
  const strength = addTrait("Add a Strength", "take", { side }, `A Strength for ${name}`, ({ kind }) => kind === "strength");
  const weakness = addTrait("Or gives a disadvantage", "impose", { side }, `A disadvantage for ${name}`, DISADVANTAGE);
  return factionCard(side, weakness, chosenTraits({ side }, traits), h("div", { class: "choices for-players" }, strength, renameButton({ side }, name)));
}

function advantagesCard(side) {
  const row = ({ id, name, traits }) =>
    h(
      "div",
      { class: "recruit", role: "group", "aria-label": name },
      h("div", { class: "row" }, h("h3", { class: "grow" }, name), renameButton({ unit: id }, name, { class: "quiet for-players" })),
      chosenTraits({ unit: id }, traits),
      h(
        "div",
        { class: "choices for-players" },
        addTrait("+ Advantage", "take", { unit: id }, `An advantage for ${name}`, ADVANTAGE),
        battle.state.sides[side].owes > 0 && addTrait("+ Disadvantage", "impose", { unit: id }, `A disadvantage for ${name}`, DISADVANTAGE),
      ),
    );
  const otherwise = h("p", { class: "small" }, "Or gives any unit below a disadvantage.");
  return factionCard(side, otherwise, units().filter((unit) => unit.side === side).map(row));
}

function addTurf(area) {
  const keep = sendForStep();
  chooseTrait(`Turf Crunch on ${area}`, {}, ({ trait }) => keep({ do: "turf", area, trait }, { area, gain: trait }));
}

const areaCard = ({ id, region, text, traits }) =>
  h(
    "section",
    { class: "card stack", "aria-label": id },
    h("h2", {}, id, region !== id && h("small", {}, ` in ${region}`)),
    text && h("p", {}, h("i", {}, text)),
    traitList(traits),
    button("Add Turf Crunch", () => addTurf(id), { class: "for-players", "data-key": `turf ${id}` }),
  );

function addArea() {
  const { areas, switches } = battle.state;
  const [name, text, region] = [textBox({ required: true, autofocus: true }), textArea(), textBox({ list: "regions" })];
  const regions = h("datalist", { id: "regions" }, areas.filter(({ edge }) => edge).map(({ id }) => h("option", { value: id })));
  const controls = [field("Name", name), field("What it is like, if you like", text), switches.map === "large" && [field("Region", region), regions]];
  const area = () => ({ id: name.value.trim(), text: text.value.trim(), region: region.value.trim() || null });
  const keep = sendForStep();
  formSheet("A new area", controls, "Add it", () => keep({ do: "survey", area: area() }));
}

function deployTheRest() {
  const choices = offers("deploy").filter(({ piece }) => !battle.state.units[piece].area);
  const everyone = (place) => () => send(choices.filter(({ target }) => target === place).flatMap(({ commands }) => commands));
  const places = new Map(choices.map(({ target, note }) => [target, [target, note, everyone(target)]]));
  return places.size > 0 && button("Deploy the rest…", () => optionSheet("Deploy the rest in", null, [...places.values()]));
}
