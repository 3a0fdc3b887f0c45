// The phone as the battle's tracker. It shows the table's state and the prompt's choices, and knows no rule.

import { post } from "../js/api.js";
import { byId, fill, h, show } from "../js/dom.js";
import { hint, openMatch, playing, redraw, send, sendLater } from "../js/match.js";
import { attempt, toast } from "../js/overlays.js";
import { mark, SIDES } from "../js/sides.js";
import { battle, correct, refreshSheet, sideName, take, unitName } from "./battle.js";
import { tokenButtons } from "./corrections.js";
import { dock } from "./dock.js";
import { guidePanel } from "./guide.js";
import { followObjections } from "./late.js";
import { map, showWhoIsReady } from "./map.js";
import { paintAreas } from "./painter.js";
import { aside, counted, optionSheet } from "./parts.js";
import { openArea, openSide, openUnit } from "./sheets.js";
import { narrate } from "./wordings.js";
import { followSteps } from "./words.js";

const tracking = () => battle.state.free && !battle.state.stage && !battle.state.winner && playing;

function draw(match) {
  const before = battle.state ?? match.state;
  take(match);
  followSteps(match);
  followObjections(match);
  const { state } = battle;
  if (!Object.hasOwn(state.units, battle.selected)) battle.selected = Object.keys(state.units)[0];
  fill(byId("pools"), SIDES.map(pool));
  show(byId("phases"), steps());
  show(byId("guide"), state.stage && guidePanel());
  show(byId("map"), (!state.stage || state.stage === "deployment") && map(tapUnit, openArea));
  show(byId("scene"), !state.stage && scene());
  fill(byId("choices"), dock());
  if (tracking()) hint("Chits of ", h("b", {}, unitName(battle.selected)), ". Tap a unit to change.");
  byId("news").hidden = Boolean(state.stage || state.rolling); // it would only repeat what is shown
  byId("toggle-free").textContent = state.free ? "Call the referee back" : "Free tracker";
  byId("end-battle").hidden = Boolean(state.winner);
  byId("overrule").hidden = Boolean(state.winner || state.free || state.stage);
  byId("keep-lists").hidden = Boolean(state.stage);
  byId("paint-areas").hidden = !state.areas.length;
  refreshSheet();
  if (state.stage !== before.stage) scrollTo(0, 0);
  else if (state.side !== before.side) showWhoIsReady();
}

function tapUnit(id) {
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
  const { stage, guide, phase, phases, free, winner } = battle.state;
  const step = (label, current, hidden) => h("li", { "aria-current": current ? "step" : null }, h("span", { class: hidden && "visually-hidden" }, label));
  if (stage) return guide.map((each) => step(each.title, each.stage === stage, true));
  return !free && !winner && phases.map((each) => step(each, each === phase));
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
  "keep-lists"() {
    const keep = (part) => async () => {
      const saved = await attempt(() => post(`/api/narrative/battles/${battle.match.id}/lists/${part}`));
      if (saved) toast("Saved. It is under More, in Army lists.");
    };
    const parts = [...SIDES.map((side) => [sideName(side), "an army list", keep(side)]), ["The battlefield", "", keep("battlefield")]];
    optionSheet("Save which?", h("p", {}, "Each is saved as it was when the battle began."), parts);
  },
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
