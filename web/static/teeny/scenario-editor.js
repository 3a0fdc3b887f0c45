// @ts-check
// The scenario editor: paints squares and builds specials. The table words them, and says what is wrong.

import { post, request, Trouble } from "../js/api.js";
import { byId, fill, h, segments, show } from "../js/dom.js";
import { ask, attempt, toast } from "../js/overlays.js";
import { recall, remember } from "../js/remember.js";
import { Board } from "./board.js";
import { Playtest } from "./playtest.js";

/** @typedef {Record<string, string | number>} Special */

const SCENARIOS = "/api/teeny/scenarios";
const BRUSHES = [
  ["blocked", "Blocked"],
  ["cover", "Cover"],
  ["objectives", "Objective"],
  ["A", "Zone A"],
  ["B", "Zone B"],
];
const PAUSE_MS = 150;

const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
const { opened, menus, presets } = JSON.parse(field("editor").dataset.given ?? "");
const draftKey = () => `scenario ${opened.key}`;

// Unsaved changes outlive a reload, with the revision that they began from.
const kept = recall(draftKey(), null, "sessionStorage");
const draft = kept?.draft ?? draftOf(opened.scenario);
let revision = kept?.revision ?? opened.revision;
let savedAs = JSON.stringify(scenarioOf(draftOf(opened.scenario)));
let brush = BRUSHES[0][0];
let wordings = 0;

const board = new Board((/** @type {string} */ square) => paint([square], !draft.squares[brush].includes(square)));
const playtest = new Playtest(() => ({ ...presets[preset()].setup, scenario: scenarioOf(draft) }));
const preset = () => /** @type {HTMLSelectElement} */ (byId("warbands")).selectedIndex;
const isChanged = () => savedAs !== JSON.stringify(scenarioOf(draft));

/** @param {any} scenario */
function draftOf({ name = "", about = "", turns = "", specials = [], zones = {}, ...terrain }) {
  const squares = Object.fromEntries(BRUSHES.map(([key]) => [key, zones[key] ?? terrain[key] ?? []]));
  return structuredClone({ name, about, turns: String(turns), specials, squares });
}

/** @param {any} edited */
function scenarioOf({ name, about, turns, specials, squares: { A, B, ...terrain } }) {
  return {
    name: name.trim() || undefined,
    about,
    ...terrain,
    zones: A.length + B.length > 0 ? { A: A.length ? A : undefined, B: B.length ? B : undefined } : undefined,
    turns: turns === "" ? undefined : Number(turns),
    specials: specials.map((/** @type {Special} */ special, /** @type {number} */ index) => ({
      ...special,
      name: String(special.name).trim() || `Special ${index + 1}`,
    })),
  };
}

/**
 * @param {string[]} squares
 * @param {boolean} on
 */
function paint(squares, on) {
  const others = draft.squares[brush].filter((/** @type {string} */ square) => !squares.includes(square));
  draft.squares[brush] = [...others, ...(on ? squares : [])].sort();
  drawBoard();
  onChange();
}

const drawBoard = () => board.draw({ minis: {}, sides: {}, turn: 0, scenario: scenarioOf(draft) });

/** A drag does to every square that it crosses what a tap would have done to its first. */
function paintByDragging() {
  /** @type {{ crossed: string[], on: boolean } | null} */
  let stroke = null;
  const under = (/** @type {PointerEvent} */ { clientX, clientY }) =>
    document.elementFromPoint(clientX, clientY)?.closest("[data-square]")?.getAttribute("data-square");
  board.element.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
    const square = under(event);
    stroke = square ? { crossed: [square], on: !draft.squares[brush].includes(square) } : null;
  });
  board.element.addEventListener("pointermove", (/** @type {PointerEvent} */ event) => {
    const square = event.buttons > 0 && under(event);
    if (!stroke || !square || stroke.crossed.includes(square)) return;
    board.element.setPointerCapture(event.pointerId); // so that letting go is no tap on a square
    stroke.crossed.push(square);
    paint(stroke.crossed, stroke.on);
  });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (stroke = null));
}

function drawSpecials() {
  fill(byId("specials"), draft.specials.map(specialCard));
  field("add-special").hidden = draft.specials.length >= menus.most;
}

/**
 * @param {Special} special
 * @param {number} index
 */
function specialCard(special, index) {
  const set = (/** @type {string} */ part) => (/** @type {string | number} */ value) => {
    special[part] = value;
    onChange();
  };
  const typed = (/** @type {string} */ part) => (/** @type {{ target: HTMLInputElement }} */ event) =>
    set(part)(event.target.value);
  const menu = (/** @type {string} */ legend, /** @type {string} */ part) =>
    segments(legend, menus[part], special[part], set(part));
  const option = (/** @type {string[]} */ [value, label]) =>
    h("option", { value, selected: value === special.effect }, label);
  const remove = () => (draft.specials.splice(index, 1), drawSpecials(), onChange());
  const usualName = `Special ${index + 1}`;
  const name = { value: special.name, maxlength: 100, placeholder: usualName, oninput: typed("name") };
  return h(
    "div",
    { class: "card stack", role: "group", "aria-label": usualName },
    h(
      "div",
      { class: "row" },
      h("input", { class: "grow", "aria-label": "Its name", ...name }),
      h("button", { type: "button", class: "quiet", onclick: remove }, "Remove"),
    ),
    menu("Target", "target"),
    h("label", { class: "field" }, "Effect", h("select", { onchange: typed("effect") }, menus.effect.map(option))),
    menu("Range", "range"),
    menu("Needs", "needs"),
    h("p", { class: "notice", role: "status" }),
  );
}

function onChange() {
  remember(draftKey(), isChanged() ? { draft, revision } : null, "sessionStorage");
  field("save").textContent = opened.key && !revision ? "Save as mine" : revision && !isChanged() ? "Saved" : "Save";
  field("copy").hidden = field("delete").hidden = !revision;
  playtest.refresh();
  const mine = ++wordings;
  setTimeout(() => mine === wordings && attempt(() => readBack(mine)), PAUSE_MS);
}

/** @param {number} mine which change this is the wording of */
async function readBack(mine) {
  const { specials, rules, fault } = await post(`${SCENARIOS}/words`, scenarioOf(draft));
  if (mine !== wordings) return;
  document.querySelectorAll("#specials [role=status]").forEach((line, index) => fill(line, specials[index]));
  fill(
    byId("rules"),
    rules.map((/** @type {string} */ rule) => h("li", {}, rule)),
  );
  show(byId("fault"), fault);
}

/** Shelves the scenario if it needs it. One that came with the companion has no revision, and is copied. */
async function save(asCopy = false) {
  if (opened.key && !isChanged() && !asCopy) return true;
  const scenario = scenarioOf(draft);
  const path = `${SCENARIOS}/${opened.key}?${new URLSearchParams({ revision })}`;
  try {
    const stored = await (revision && !asCopy ? request("PUT", path, scenario) : post(SCENARIOS, scenario));
    remember(draftKey(), null, "sessionStorage");
    [opened.key, revision, savedAs] = [stored.key, stored.revision, JSON.stringify(scenario)];
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    if (error.status === 404 || error.status === 409) return resolve(error.message);
    toast(error.message);
    return false;
  }
  history.replaceState(null, "", `/teeny/scenarios/${opened.key}`);
  onChange();
  return true;
}

/**
 * The other phone has changed or deleted it.
 * @param {string} message
 * @returns {Promise<boolean>} whether it was saved after all
 */
async function resolve(message) {
  const answer = await ask("Not saved", message, ["Save mine as a copy", "copy"], ["Drop my changes", "drop"]);
  if (answer === "drop") leave(location.pathname);
  return answer === "copy" && save(true);
}

/** @param {string} path where to go, forgetting any unsaved change */
function leave(path) {
  remember(draftKey(), null, "sessionStorage");
  location.assign(path);
}

const ACTIONS = {
  "add-special": () => (draft.specials.push({ ...menus.usual, name: "" }), drawSpecials(), onChange()),
  play: async () => (await save()) && location.assign(`/new/teeny?scenario=${opened.key}`),
  share: async () => (await save()) && h("a", { href: `${SCENARIOS}/${opened.key}.json`, download: true }).click(),
  copy: async () => {
    draft.name = field("name").value = isChanged() ? draft.name : `${draft.name.slice(0, 90)} (copy)`;
    if (await save(true)) toast("Saved as a copy.");
  },
  delete: async () => {
    if (!(await ask("Delete it?", "Matches that were played with it keep their own copy.", ["Delete", true]))) return;
    if (await attempt(() => request("DELETE", `${SCENARIOS}/${opened.key}`))) leave("/teeny/scenarios");
  },
};

for (const [id, action] of Object.entries(ACTIONS)) field(id).addEventListener("click", action);
for (const id of ["name", "about", "turns"]) {
  field(id).value = draft[id];
  field(id).addEventListener("input", () => ((draft[id] = field(id).value), onChange()));
}
field("warbands").addEventListener("change", () => playtest.refresh());
field("editor").addEventListener("submit", (event) => (event.preventDefault(), save(!revision)));

fill(
  byId("brushes"),
  segments("Paint", BRUSHES, brush, (/** @type {string} */ chosen) => (brush = chosen)),
);
fill(byId("board"), board.element);
fill(byId("playtest"), playtest.element);
paintByDragging();
drawBoard();
drawSpecials();
onChange();
