// What opens when a unit, an area or a side is tapped: what it may do, what it is, and corrections.

import { get, post } from "../js/api.js";
import { fill, h } from "../js/dom.js";
import { playing, send } from "../js/match.js";
import { attempt, toast } from "../js/overlays.js";
import { mark, SIDES } from "../js/sides.js";
import { areaOf, battle, followingSheet, intentions, offers, sideName, unitName } from "./battle.js";
import { chitsOf } from "./chits.js";
import { correcting, ownCounters, renameButton, tokenButtons, traitButtons, unitCorrections } from "./corrections.js";
import { counterList } from "./counters.js";
import { aside, counted, option, optionSheet, traitList } from "./parts.js";
import { freeAttempt, layTurf, slow } from "./wordings.js";

const HEADINGS = { deploy: "Deploy in", oblige: "Asked to move, for a token" };
const NEED_WORDS = { slow: (choice) => slow([choice]), attempt: freeAttempt };

const section = (title, contents) => contents && h("section", { class: "part" }, h("h3", {}, title), contents);

export function openUnit(id) {
  followingSheet(unitName(id), (close) => {
    const unit = battle.state.units[id];
    if (!unit) return null;
    const shared = battle.state.sides[unit.side].traits.filter(({ name }) => !unit.forfeited.includes(name));
    const where = [sideName(unit.side), unit.area, unit.engaged.length > 0 && `in melee with ${unit.engaged.map(unitName).join(", ")}`];
    return [
      h("p", { class: "small" }, mark(unit.side), " ", [...where, ...intentions(id).map((words) => `will ${words}`)].filter(Boolean).join(" · "), " ", chitsOf(unit, true)),
      playing && [acts(id, close), ownCounters(id)],
      section("Its traits", traitList([...unit.traits, ...shared])),
      section("Until the turn ends", traitList(unit.lent)),
      section(`While in ${unit.area}`, traitList(areaOf(unit)?.traits ?? [])),
      unitCorrections(id, [...unit.traits, ...shared], close),
    ];
  });
}

/** The unit's choices. An ability's are gathered under its name, with a button for each target. */
function acts(id, close) {
  const choices = battle.match.prompt.choices.filter(({ piece }) => piece === id);
  if (!choices.length) return !battle.state.free && h("p", { class: "muted" }, "It can do nothing just now.");
  const groups = new Map();
  for (const choice of choices) {
    const heading = choice.kind === "special" ? choice.label : (HEADINGS[choice.kind] ?? "");
    groups.set(heading, [...(groups.get(heading) ?? []), choice]);
  }
  const act = (choice) => {
    const onclick = () => (close(), NEED_WORDS[choice.kind] ? NEED_WORDS[choice.kind](choice) : send(choice.commands));
    const target = ["attack", "engage", "special"].includes(choice.kind) && battle.state.units[choice.target];
    const onWhom = choice.kind === "special" && [mark(target.side), " ", choice.target === id ? "Itself" : target.name];
    const note = [!onWhom && choice.note, " ", target && chitsOf(target)];
    const marks = { "data-tap": true, "data-key": `${choice.label} ${choice.target}`, "data-kind": choice.kind, "data-target": choice.target };
    return option(onWhom || choice.label, note, onclick, marks);
  };
  return [...groups].map(([heading, group]) => {
    const buttons = h("div", { class: "options paired" }, group.map(act));
    const about = group[0].kind === "special" && h("small", {}, ` ${group[0].note}`);
    return heading ? section([heading, about], buttons) : buttons;
  });
}

export function openCounters() {
  const define = (counter) => send([{ do: "define", counter }]);
  const retire = (counter) => send([{ do: "retire", counter }]);
  followingSheet("Your own chits", () => [h("p", {}, "Tap a unit to give it one, or to take one off."), counterList(() => battle.state.counters, define, retire)]);
}

/** The attempts that are still open, though the prompt may have gone on to a later phase. */
export function chooseAttempt() {
  const begin = (choice) => (offers("special").some(({ piece }) => piece === choice.piece) ? openUnit(choice.piece) : freeAttempt(choice));
  const entry = (choice) => [unitName(choice.piece), sideName(battle.state.units[choice.piece].side), () => begin(choice)];
  optionSheet("Who tries something?", null, offers("attempt").map(entry));
}

export function saveLists() {
  const keep = (part) => async () => {
    const saved = await attempt(() => post(`/api/narrative/battles/${battle.match.id}/lists/${part}`));
    if (saved) toast("Saved. Choose it when you start the next battle.");
  };
  const army = (side) => [sideName(side), "as it began", keep(side)];
  optionSheet("Save which?", null, [...SIDES.map(army), ["The battlefield", "as it began", keep("battlefield")]]);
}

export function openArea(id) {
  followingSheet(id, (close) => {
    const area = battle.state.areas.find((each) => each.id === id);
    if (!area) return null;
    if (area.edge) return [h("p", {}, "Units here have entered the region. Their next move can take them into any of its areas.")];
    const turf = offers("turf").filter(({ target }) => target === id);
    return [
      area.text && h("p", {}, h("i", {}, area.text)),
      playing && turf.length > 0 && option("Lay Turf Crunch here", turf[0].note, () => (close(), layTurf(turf))),
      traitList(area.traits) || h("p", { class: "muted" }, "It has no Turf Crunch."),
      correcting(h("div", { class: "choices" }, traitButtons({ area: id }, id, area.traits))),
    ];
  });
}

export function openSide(side) {
  const ledger = h("div", {});
  let fetchedAt = null;
  followingSheet(sideName(side), () => {
    const { name, traits, objective, complication } = battle.state.sides[side];
    if (fetchedAt !== battle.match.revision) {
      const revision = (fetchedAt = battle.match.revision);
      attempt(async () => {
        const payments = await get(`/api/narrative/battles/${battle.match.id}/ledger`);
        if (revision === fetchedAt) fill(ledger, ledgerTable(payments.filter((payment) => payment.side === side)));
      });
    }
    const tokens = h("p", { class: "grow" }, h("span", { class: "token" }), " ", h("b", {}, counted(battle.state.tokens[side], "token")));
    return [
      h("div", { class: "row" }, tokens, playing && tokenButtons(side)),
      ledger,
      section("Objective", (objective || complication) && h("p", {}, objective, aside(complication))),
      section("The whole faction", traitList(traits)),
      correcting(h("div", { class: "choices" }, traitButtons({ side }, name, traits), renameButton({ side }, name))),
    ];
  });
}

function ledgerTable(payments) {
  if (!payments.length) return h("p", { class: "muted" }, "No token has changed hands yet.");
  const number = (tag, text) => h(tag, { class: "number" }, text);
  const row = ({ turn, why, by, balance }) =>
    h("tr", {}, h("td", {}, why, turn > 0 && aside(`Turn ${turn}`)), number("td", by > 0 ? `+${by}` : `−${-by}`), number("td", balance));
  const head = h("tr", {}, h("th", {}, "Why"), number("th", "By"), number("th", "Left"));
  return h("table", { class: "ledger" }, h("thead", {}, head), h("tbody", {}, payments.reverse().map(row)));
}
