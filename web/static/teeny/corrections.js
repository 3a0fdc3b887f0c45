// What both players agree on instead of what the record says. The rules still refuse the impossible.

import { h, segments } from "../js/dom.js";
import { keepDraft } from "../js/drafts.js";
import { latestState, send } from "../js/match.js";
import { sheet, toast } from "../js/overlays.js";
import { mark, SIDES } from "../js/sides.js";
import { SQUARES } from "./board.js";
import { LIMITS } from "./limits.js";
import { warbands } from "./warbands.js";

const CONDITIONS = [
  ["standing", "Standing"],
  ["down", "Down"],
  ["slain", "Slain"],
];

/** Gives the edits in the sheet that is open, if one is. */
let readEdits = null;

/** Opens the sheet that a reload closed, with its edits laid over the match as it now stands. */
export function keepCorrection({ id, state }) {
  const reopen = ({ mini, tally, edits }) =>
    mini ? correctMini(state, state.minis[mini], edits) : correctTally(state, tally, edits);
  keepDraft(`correction ${id}`, () => readEdits?.() ?? null, reopen);
}

const editsTo = (recorded, agreed) =>
  Object.fromEntries(Object.entries(agreed).filter(([field, value]) => value !== recorded[field]));

export function chooseMini(state) {
  const choose = ({ id }) => (dialog.close(), correctMini(latestState(), latestState().minis[id]));
  const dialog = sheet("Which mini?", h("div", { class: "warbands" }, warbands(state, choose)));
}

export function correctMini(state, mini, edits = {}) {
  const agreed = { ...mini, ...edits };
  readEdits = () => ({ mini: mini.id, edits: editsTo(mini, agreed) });
  const on = (square) => Object.values(state.minis).find((each) => each.at === square && each !== mini);
  const option = (square) => {
    const swap = on(square) && `: swap with ${on(square).name}`;
    return h("option", { value: square, selected: square === agreed.at, disabled: swap && !mini.at }, square, swap);
  };
  const squares = h(
    "select",
    { onchange: () => (agreed.at = squares.value || null) },
    !mini.at && h("option", { value: "" }, "Off the board"),
    [...SQUARES].sort().map(option),
  );
  const setCondition = (condition) =>
    Object.assign(agreed, { down: condition === "down", slain: condition === "slain" });
  const acted = h("input", { type: "checkbox", checked: agreed.acted, onchange: () => (agreed.acted = acted.checked) });

  function commands() {
    const partner = agreed.at && !agreed.slain && on(agreed.at);
    const fields = ["down", "slain", "acted", "attack", "speed", ...(partner ? [] : ["at"])];
    const changes = fields.filter((field) => agreed[field] !== mini[field]).map((field) => [field, agreed[field]]);
    const corrections = [partner && { swap: partner.id }, changes.length && Object.fromEntries(changes)];
    return corrections.filter(Boolean).map((correction) => ({ do: "correct", mini: mini.id, ...correction }));
  }

  const facts = ({ minis }) => [
    ["at", "slain", ...Object.keys(editsTo(mini, agreed))].map((field) => minis[mini.id][field]),
    Object.values(minis).find(({ at }) => at && at === agreed.at)?.id,
  ];
  const reopen = (now) => correctMini(now, now.minis[mini.id], editsTo(mini, agreed));
  agreement(mini.name, { state, commands, facts, reopen }, [
    h("label", { class: "field" }, "Square", squares),
    segments("Condition", CONDITIONS, agreed.slain ? "slain" : agreed.down ? "down" : "standing", setCondition),
    segments("Attack", LIMITS.attacks, agreed.attack, (attack) => (agreed.attack = attack)),
    segments("Speed", LIMITS.speeds, agreed.speed, (speed) => (agreed.speed = speed)),
    h("label", { class: "check" }, acted, "It has acted this turn"),
  ]);
}

export function correctTally(state, tally = "specials", edits = {}) {
  const agreed = { A: state[tally].A ?? 0, B: state[tally].B ?? 0, ...edits };
  readEdits = () => ({ tally, edits: editsTo(state[tally], agreed) });
  const stepper = (side) => {
    const { name } = state.sides[side];
    const count = h("output", { class: "count" }, agreed[side]);
    const step = (by) => () => (count.value = agreed[side] = Math.max(0, agreed[side] + by));
    return h(
      "div",
      { class: "row" },
      mark(side),
      h("b", { class: "grow" }, name),
      h("button", { "aria-label": `One fewer for ${name}`, onclick: step(-1) }, "−"),
      count,
      h("button", { "aria-label": `One more for ${name}`, onclick: step(1) }, "+"),
    );
  };
  const changed = () => SIDES.filter((side) => agreed[side] !== state[tally][side]);
  const commands = () => changed().map((side) => ({ do: "correct", side, [tally]: agreed[side] }));
  const facts = (each) => changed().map((side) => each[tally][side]);
  const reopen = (now) => correctTally(now, tally, editsTo(state[tally], agreed));
  agreement(tally === "points" ? "Points" : "Specials left", { state, commands, facts, reopen }, SIDES.map(stepper));
}

/**
 * A sheet that stays open until it is taken, while play goes on. If play has changed the very `facts` that it corrects,
 * it is opened again on those, with its edits, to be agreed afresh.
 */
function agreement(title, { state, commands, facts, reopen }, controls) {
  async function onclick() {
    if (String(facts(latestState())) !== String(facts(state))) {
      dialog.addEventListener("close", () => (reopen(latestState()), toast("That has changed since. Check it, and agree again.")));
      dialog.close();
    } else if (!commands().length || (await send(commands()))) dialog.close();
  }
  const dialog = sheet(title, controls, h("button", { class: "primary", "data-tap": true, onclick }, "We both agree"));
  dialog.addEventListener("close", () => (readEdits = null));
}
