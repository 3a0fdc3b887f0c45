// The phone as the battle's tracker. It shows the table's state and the prompt's choices, and knows no rule.

import { byId, fill, h, show } from "../js/dom.js";
import { hint, openMatch, playing, redraw, send, sendLater } from "../js/match.js";
import { mark, SIDES } from "../js/sides.js";
import { battle, correct, duel, offers, refreshSheet, sideName, take, unitName, units } from "./battle.js";
import { tokenButtons } from "./corrections.js";
import { dock } from "./dock.js";
import { guidePanel } from "./guide.js";
import { followObjections } from "./late.js";
import { areaCards, pictureMap, showTarget, showWhoIsReady } from "./map.js";
import { canMove, followPicks, nextToEngage, picked, togglePick } from "./orders.js";
import { paintAreas } from "./painter.js";
import { button, counted, optionSheet } from "./parts.js";
import { hasScene, isOpening, objectives, openScene, sceneCard } from "./scene.js";
import { openArea, openCounters, openSide, openUnit, saveLists } from "./sheets.js";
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
  fill(byId("pools"), pool("A"), hasScene() && button("Scene", openScene, { class: "quiet", "aria-haspopup": "dialog" }), pool("B"));
  show(byId("phases"), steps());
  show(byId("guide"), state.stage && guidePanel());
  const mapped = !state.stage || state.stage === "deployment";
  show(byId("picture"), mapped && state.has_picture && !isOpening() && pictureMap(openArea));
  show(byId("map"), mapped && areaCards(tapUnit, openArea));
  show(byId("scene"), isOpening() && sceneCard());
  fill(byId("survivors"), survivors());
  fill(byId("choices"), dock());
  if (isOpening() && playing) {
    byId("die").hidden = true;
    hint(h("b", {}, "Who goes first?"), " Claim it, and the other side gains a token.");
  }
  if (tracking()) hint("Chits of ", h("b", {}, unitName(battle.selected)), ". Tap a unit to change.");
  if (picked.size) hint(h("b", {}, [...picked].map(unitName).join(", ")), ": where to? Tap more units to send them too.");
  else if (playing && nextToEngage()) hint("Tap units to move them, or tap Engage for ", h("b", {}, unitName(nextToEngage())), ".");
  byId("news").hidden = Boolean(state.stage || state.rolling || isOpening()); // it would only repeat what is shown
  byId("toggle-free").textContent = state.free ? "Call the referee back" : "Free tracker";
  byId("overrule").hidden = Boolean(state.winner || state.free || state.stage);
  byId("keep-lists").hidden = Boolean(state.stage);
  byId("paint-areas").hidden = !state.areas.length;
  refreshSheet();
  const before = shown;
  shown = { stage: isOpening() ? "opening" : state.stage, part: `${match.prompt.phase} ${match.prompt.side}`, duel: JSON.stringify([duel(), state.rolling]) };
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
  const step = (label, current) => h("li", { "aria-current": current ? "step" : null }, h("span", { class: "visually-hidden" }, label));
  if (stage) return guide.map((each) => step(each.title, each.stage === stage));
  return !free && !winner && phases.map((each) => step(each, each === phase));
}

function survivors() {
  const standing = units().filter(({ side, dead }) => side === battle.state.winner && !dead);
  return standing.length > MAX_NAMED_SURVIVORS ? `${standing.length} live to tell it` : standing.map(({ name }) => name).join(", ");
}

const fromMenu = {
  "end-battle"() {
    const tap = sendLater();
    const ending = (label, winner, note) => [label, note, () => tap([{ do: "finish", winner }])];
    const endings = [...SIDES.map((side) => ending(`${sideName(side)} wins`, side)), ending("A draw", "draw", objectives() && "if both have done it, or neither")];
    optionSheet("Who has won?", objectives(), endings);
  },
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
