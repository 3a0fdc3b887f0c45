// Setting up a match of Teeny. The phone remembers the last set-up, since the same two people usually play again.

import { post, Trouble } from "../js/api.js";
import { byId, fill, h } from "../js/dom.js";
import { keepDraft } from "../js/drafts.js";
import { attempt } from "../js/overlays.js";
import { recall, remember } from "../js/remember.js";
import { COLOURS, mark, paintSides, SIDES } from "../js/sides.js";
import { startMatch } from "../js/start.js";
import { readSwitches } from "../js/switches.js";
import { LIMITS } from "./limits.js";
import { Playtest } from "./playtest.js";

const form = byId("setup");
const { warbands: source, scenario, strength, tie, dash, six_saves: sixSaves, alike } = form.elements;
const PRESETS = JSON.parse(form.dataset.presets);
const SCENARIOS = JSON.parse(form.dataset.scenarios);
const SAVED = JSON.parse(form.dataset.saved);
const PICTURED = new Set(JSON.parse(form.dataset.pictured));
const BLURBS = {
  own: "Any Attack and Speed: there are no points.",
  later: "Give each mini its Attack and Speed as it goes on the board.",
};
const KEPT_AS = "teeny set-up 1";

const sides = { A: { name: "", colour: "red" }, B: { name: "", colour: "blue" } };
const playtest = new Playtest(setup);
let latestEstimate = 0;

function filledIn() {
  const rules = [tie, dash, sixSaves].filter((box) => box.checked).map((box) => box.name);
  return { sides, rules, alike: alike.checked, source: source.value, scenario: scenario.value, strength: strength.value };
}

function restore(kept) {
  Object.assign(sides, kept.sides);
  source.value = kept.source;
  if (!source.value) source.selectedIndex = 0;
  chooseScenario(kept.scenario);
  strength.value = kept.strength ?? "";
  alike.checked = kept.alike;
  for (const box of [tie, dash, sixSaves]) box.checked = kept.rules?.includes(box.name);
  byId("house-rules").open = kept.rules?.length > 0;
  takePreset();
  for (const side of SIDES) takeSaved(side, sides[side].saved);
}

function chooseScenario(key) {
  scenario.value = Object.hasOwn(SCENARIOS, key) ? key : "";
}

/** As "Follow my board" saw them: two, or one if the bases are alike. */
function takeColours(names) {
  if (!names.every((name) => Object.hasOwn(COLOURS, name))) return;
  alike.checked = new Set(names).size === 1;
  if (!alike.checked) [sides.A.colour, sides.B.colour] = names;
}

function takePreset() {
  const preset = PRESETS.find(({ name }) => name === source.value);
  if (!preset) return;
  for (const side of SIDES) sides[side].minis = structuredClone(preset.setup.sides[side].minis);
}

/** Fields a saved warband as it is now: it may have been edited, or deleted, since this phone last chose it. */
function takeSaved(side, key) {
  const { fielded } = SAVED.find((each) => each.key === key) ?? {};
  sides[side].saved = fielded ? key : "";
  if (!fielded) return;
  sides[side].minis = structuredClone(fielded.minis);
  source.value = "own";
}

function chooseSaved(side, key) {
  const playerOf = (wanted) => SAVED.find((each) => each.key === wanted)?.fielded.name ?? "";
  const { name, saved, minis } = sides[side];
  if (!name.trim() || name === playerOf(saved)) sides[side].name = playerOf(key);
  sides[side].minis = minis.map(({ attack, speed }) => ({ attack, speed }));
  takeSaved(side, key);
}

function setup() {
  const warband = (side) => {
    const { name, colour, minis } = sides[side];
    const recruits = minis.map((mini, index) => ({ ...mini, id: `${side}${index + 1}` }));
    const strengths = source.value === "later" ? { size: minis.length } : { minis: recruits };
    return { name: name.trim() || usualName(side), colour: alike.checked ? null : colour, ...strengths };
  };
  return {
    sides: { A: warband("A"), B: warband("B") },
    switches: readSwitches(),
    solo: strength.value ? { side: "B", strength: strength.value } : null,
    scenario: SCENARIOS[scenario.value]?.scenario,
  };
}

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const usualName = (side) =>
  sides[side].colour in COLOURS && !alike.checked ? capitalised(sides[side].colour) : `Side ${side}`;

function draw() {
  paintSides(alike.checked ? { A: "red", B: "blue" } : { A: sides.A.colour, B: sides.B.colour });
  fill(byId("blurb"), BLURBS[source.value] ?? PRESETS[source.selectedIndex].blurb);
  fill(byId("warbands"), SIDES.map(warbandCard));
  const chosen = SCENARIOS[scenario.value];
  fill(byId("scenario-rules"), chosen && [chosen.scenario.about, ...chosen.rules].join(" "));
  byId("solo").hidden = !strength.value;
  playtest.refresh();
  estimate();
}

function warbandCard(side) {
  const { name, minis } = sides[side];
  const title = side === "A" ? "First side" : "Second side";
  const oninput = ({ target }) => (sides[side].name = target.value);
  const nameBox = h("input", {
    value: name,
    placeholder: usualName(side),
    maxlength: 100,
    "data-key": `${side} name`,
    oninput,
    onchange: estimate,
  });
  const resize = (label, sign, disabled, change) =>
    h(
      "button",
      { type: "button", "aria-label": label, "data-key": side + sign, disabled, onclick: () => edit(side, change) },
      sign,
    );
  return h(
    "section",
    { class: "card stack", "data-side": side, "aria-label": title },
    h(
      "div",
      { class: "row" },
      h("label", { class: "field grow" }, h("span", {}, mark(side), " ", h("b", {}, side === "A" ? "First player" : "Second player")), nameBox),
      !alike.checked && colourPicker(side),
    ),
    SAVED.length > 0 && savedPicker(side),
    source.value !== "later" &&
      h(
        "div",
        { class: "recruits" },
        minis.map((mini, index) => recruit(side, mini, index + 1)),
      ),
    h(
      "div",
      { class: "row" },
      h("span", { class: "grow muted" }, `${minis.length} ${minis.length === 1 ? "mini" : "minis"}`),
      resize("One mini fewer", "−", minis.length === 1, () => minis.pop()),
      resize("One mini more", "+", minis.length === LIMITS.minis, () =>
        minis.push({ attack: minis.at(-1).attack, speed: minis.at(-1).speed }),
      ),
    ),
  );
}

function savedPicker(side) {
  const onchange = ({ target }) => (chooseSaved(side, target.value), draw());
  const option = ({ key, name }) => h("option", { value: key, selected: key === sides[side].saved }, name);
  const options = [{ key: "", name: "None" }, ...SAVED].map(option);
  return h("label", { class: "field" }, "Saved warband", h("select", { "data-key": `${side} saved`, onchange }, options));
}

function colourPicker(side) {
  const { colour } = sides[side];
  const named = colour in COLOURS;
  const onchange = ({ target }) => {
    // The camera tells the sides apart by colour, so taking the other's is a swap.
    for (const each of Object.values(sides)) if (each.colour === target.value) each.colour = colour;
    sides[side].colour = target.value;
    draw();
  };
  const options = Object.keys(COLOURS).map((name) =>
    h("option", { value: name, selected: name === colour }, capitalised(name)),
  );
  const another = h("option", { value: named ? COLOURS[colour] : colour, selected: !named }, "Other");
  return [
    h("label", { class: "field" }, "Bases", h("select", { "data-key": `${side} colour`, onchange }, options, another)),
    !named &&
      h("input", {
        type: "color",
        value: colour,
        "aria-label": "The bases' colour",
        "data-key": `${side} hex`,
        onchange,
      }),
  ];
}

function recruit(side, mini, number) {
  const picker = (stat, values) => {
    const onchange = ({ target }) => edit(side, () => (mini[stat] = Number(target.value)));
    const label = `Mini ${number}'s ${capitalised(stat)}`;
    const option = (value) =>
      h("option", { value, selected: value === mini[stat] }, `${stat[0].toUpperCase()}${value}`);
    return h("select", { "aria-label": label, "data-key": `${side} ${label}`, onchange }, values.map(option));
  };
  return h(
    "div",
    { class: "enlisted" },
    PICTURED.has(mini.veteran) && h("img", { class: "face", src: `/api/teeny/portraits/${mini.veteran}.jpg`, alt: "" }),
    h("small", { title: mini.name, dir: "auto" }, mini.name || number),
    h("div", { class: "recruit" }, picker("attack", LIMITS.attacks), picker("speed", LIMITS.speeds)),
  );
}

/** A saved warband that is changed here is changed for this match only. Its minis are still themselves. */
function edit(side, change) {
  change();
  sides[side].saved = "";
  if (source.value !== "later") source.value = "own";
  draw();
}

async function estimate() {
  const mine = ++latestEstimate;
  // The estimate is only advice: without it, the match can still be started.
  const balance = await post("/api/teeny/balance", setup()).catch((error) =>
    error instanceof Trouble ? (error.status === 400 ? error : null) : Promise.reject(error),
  );
  if (mine !== latestEstimate) return;
  if (balance instanceof Trouble) return fill(byId("balance"), h("p", { class: "notice bad small" }, balance.message));
  const share = (side, chance) => h("span", { "data-side": side, style: { "flex-grow": chance } });
  fill(
    byId("balance"),
    balance &&
      h("div", { class: "shares" }, mark("A"), share("A", balance.chance), share("B", 1 - balance.chance), mark("B")),
    balance && h("p", { class: "small" }, balance.words),
  );
}

source.addEventListener("change", () => {
  for (const side of SIDES) sides[side].saved = "";
  takePreset();
  draw();
});
for (const control of [...strength, scenario, tie, dash, sixSaves, alike]) control.addEventListener("change", draw);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const start = form.querySelector(".primary");
  remember(KEPT_AS, filledIn());
  start.disabled = true;
  let started = false;
  const record = { format: Number(form.dataset.format), game: "teeny", setup: setup() };
  await attempt(async () => (started = await startMatch("/api/matches", record)));
  if (started) dropDraft();
  start.disabled = started;
});
addEventListener("pageshow", () => (form.querySelector(".primary").disabled = false));

byId("playtest").append(playtest.element);
restore(recall(KEPT_AS, {}));
const dropDraft = keepDraft(KEPT_AS, filledIn, restore);
const asked = new URLSearchParams(location.search);
if (asked.has("warband")) chooseSaved("A", asked.get("warband"));
if (asked.has("colours")) takeColours(asked.get("colours").split(","));
if (asked.has("scenario")) chooseScenario(asked.get("scenario"));
history.replaceState(null, "", location.pathname); // or a reload would undo what is chosen next
draw();
