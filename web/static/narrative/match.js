// The phone as the battle's tracker. It shows the table's state and the prompt's choices, and knows no rule.

import { byId, fill, h, show } from "../js/dom.js";
import { hint, openMatch, playing, redraw, send, sendLater } from "../js/match.js";
import { mark, SIDES } from "../js/sides.js";
import { battle, correct, duel, offers, refreshSheet, sideName, take, unitName, units } from "./battle.js";
import { tokenButtons } from "./corrections.js";
import { dock } from "./dock.js";
import { guidePanel } from "./guide.js";
import { followObjections } from "./late.js";
import { map, pictureMap, showTarget, showWhoIsReady } from "./map.js";
import { canMove, followPicks, nextToEngage, picked, togglePick } from "./orders.js";
import { paintAreas } from "./painter.js";
import { aside, counted, optionSheet } from "./parts.js";
import { openArea, openCounters, openSide, openUnit, saveLists } from "./sheets.js";
import { narrate } from "./wordings.js";
import { followSteps } from "./words.js";

const MAX_NAMED_SURVIVORS = 5;

const tracking = () => battle.state.free && !battle.state.stage && !battle.state.winner && playing;

let shown = {};

function draw(match) {
  take(match);
  followPicks();
  followSteps(match);
  followObjections(match);
  const { state } = battle;
  if (!Object.hasOwn(state.units, battle.selected)) battle.selected = Object.keys(state.units)[0];
  fill(byId("pools"), SIDES.map(pool));
  show(byId("phases"), steps());
  show(byId("guide"), state.stage && guidePanel());
  const mapped = !state.stage || state.stage === "deployment";
  show(byId("picture"), mapped && state.has_picture && pictureMap(openArea));
  show(byId("map"), mapped && map(tapUnit, openArea));
  show(byId("scene"), !state.stage && scene());
  fill(byId("survivors"), survivors());
  fill(byId("choices"), dock());
  if (tracking()) hint("Chits of ", h("b", {}, unitName(battle.selected)), ". Tap a unit to change.");
  if (picked.size) hint(h("b", {}, [...picked].map(unitName).join(", ")), ": where to? Tap more units to send them too.");
  else if (playing && nextToEngage()) hint("Tap units to move them, or tap Engage for ", h("b", {}, unitName(nextToEngage())), ".");
  byId("news").hidden = Boolean(state.stage || state.rolling); // it would only repeat what is shown
  byId("toggle-free").textContent = state.free ? "Call the referee back" : "Free tracker";
  byId("end-battle").hidden = Boolean(state.winner);
  byId("overrule").hidden = Boolean(state.winner || state.free || state.stage);
  byId("keep-lists").hidden = Boolean(state.stage);
  byId("paint-areas").hidden = !state.areas.length;
  refreshSheet();
  const before = shown;
  shown = { stage: state.stage, part: `${match.prompt.phase} ${match.prompt.side}`, duel: JSON.stringify([duel(), state.rolling]) };
  if (before.part && shown.stage !== before.stage) scrollTo(0, 0);
  else if (duel().length && shown.duel !== before.duel) showTarget();
  else if (before.part && shown.part !== before.part) showWhoIsReady();
}

function tapUnit(id) {
  if (canMove(id) && !offers("instead").some(({ piece }) => piece === id)) return togglePick(id);
  if (!tracking() || battle.selected === id) return openUnit(id);
  battle.selected = id;
  redraw();
}

function pool(side) {
  const tokens = battle.state.tokens[side];
  const label = `${sideName(side)}: ${counted(tokens, "token")}`;
  const up = battle.match.prompt.side === side;
  const attributes = { class: up ? "pool up" : "pool", "data-key": `pool ${side}`, "aria-label": label, onclick: () => openSide(side) };
  const total = h("b", {}, h("span", { class: "token" }), tokens);
  return h(
    "div",
    { "data-side": side },
    h("button", attributes, mark(side), h("span", { class: "grow" }, sideName(side)), total),
    tracking() && h("div", { class: "choices" }, tokenButtons(side)),
  );
}

function steps() {
  const { stage, guide, phases, free, winner } = battle.state;
  const { phase } = battle.match.prompt;
  const step = (label, current, hidden) => h("li", { "aria-current": current ? "step" : null }, h("span", { class: hidden && "visually-hidden" }, label));
  if (stage) return guide.map((each) => step(each.title, each.stage === stage, true));
  return !free && !winner && phases.map((each) => step(each, each === phase));
}

function survivors() {
  const standing = units().filter(({ side, dead }) => side === battle.state.winner && !dead);
  return standing.length > MAX_NAMED_SURVIVORS ? `${standing.length} live to tell it` : standing.map(({ name }) => name).join(", ");
}

function objectives() {
  const aim = (side) => {
    const { name, objective, complication } = battle.state.sides[side];
    return (objective || complication) && h("p", {}, mark(side), " ", h("b", {}, `${name}: `), objective, aside(complication));
  };
  return SIDES.map(aim).filter(Boolean);
}

function scene() {
  const { terrain, atmosphere } = battle.state;
  const parts = [(terrain || atmosphere) && h("p", {}, terrain, aside(atmosphere)), ...objectives()].filter(Boolean);
  return parts.length > 0 && [h("h2", {}, "The scene"), parts];
}

const fromMenu = {
  "end-battle"() {
    const tap = sendLater();
    const ending = (label, winner) => [label, "", () => tap([{ do: "finish", winner }])];
    optionSheet("Who has won?", objectives(), [...SIDES.map((side) => ending(`${sideName(side)} wins`, side)), ending("A draw", "draw")]);
  },
  narrate,
  "keep-lists": saveLists,
  "own-counters": openCounters,
  overrule: () =>
    optionSheet("If you both agree", null, [
      ["A Boon", "in place of the awaited die", () => correct({ allow: { do: "boon" } })],
      ["A Flaw", "against the success that was just rolled", () => correct({ allow: { do: "flaw" } })],
    ]),
  "paint-areas"() {
    const areas = battle.state.areas.filter(({ edge }) => !edge);
    paintAreas(areas, (squares) => send([{ do: "paint", squares: Object.fromEntries(areas.map(({ id }, index) => [id, squares[index]])) }]));
  },
  "toggle-free": () => correct({ free: !battle.state.free }),
};

for (const [id, act] of Object.entries(fromMenu)) byId(id).addEventListener("click", () => battle.match && act());
openMatch(draw);
