// Editing an army list or a battlefield. In the draft, each trait is a card: the trait together with its words.

import { get, post, request, Trouble } from "../js/api.js";
import { byId, fill, h, show } from "../js/dom.js";
import { keepDraft, newId } from "../js/drafts.js";
import { ask, attempt } from "../js/overlays.js";
import { chooseTrait } from "./builder.js";
import { counterList } from "./counters.js";
import { mergeLists } from "./merge.js";
import { paintAreas } from "./painter.js";
import { button, field, numberBox, textArea, textBox, traitList } from "./parts.js";
import { pictureControls } from "./picture.js";

const LISTS = "/api/narrative/lists";
/** A list with a picture is read in a child process, which a Pi is slow to start. */
const SAVING = { patience: 60_000 };
const DEPLOYMENT = "Unless you deploy by hand, the first side starts in the first area, and the second side in the last.";
const form = byId("editor");
const { key } = form.dataset;
let opened = JSON.parse(form.dataset.opened);
let draft = structuredClone(opened.list);
const stored = JSON.stringify(draft);
const dropDraft = keepDraft(location.pathname, () => ({ opened, draft }), (kept) => ({ opened, draft } = kept));
const isArmy = draft.kind === "army";
let members = isArmy ? draft.units : draft.areas;
const nameField = isArmy ? "name" : "id";
const noun = isArmy ? "Unit" : "Area";

const written = (changes) =>
  JSON.parse(JSON.stringify({ ...draft, ...changes }, (name, value) => (name === "traits" && Array.isArray(value) ? value.map((card) => card.trait) : value)));
let leaving = false;

function edit(change) {
  change();
  draw();
  return true;
}

const typed = (object, name) => ({ target }) => (object[name] = target.value.trim() || undefined);
const line = (label, object, name, required) => field(label, textBox({ value: object[name], required, pattern: ".*\\S.*", oninput: typed(object, name) }));
const lines = (label, object, name) => field(label, textArea(object[name], { oninput: typed(object, name) }));

function traitsOf(holder) {
  const name = () => holder[nameField] ?? noun;
  const open = (index) => {
    const rivals = !isArmy ? [] : holder === draft ? [draft, ...members] : [draft, holder];
    const beside = rivals.flatMap(({ traits }) => traits.map((card) => card.trait));
    const options = { holder: { beside }, editing: holder.traits[index]?.trait };
    chooseTrait(name(), options, (card) => edit(() => (holder.traits[index] = card)));
  };
  const controls = (card, index) => [
    button("Edit", () => open(index), { class: "quiet", "aria-label": `Edit ${card.name}` }),
    button("×", () => edit(() => holder.traits.splice(index, 1)), { class: "quiet", "aria-label": `Remove ${card.name}` }),
  ];
  return [traitList(holder.traits, controls), button("Add a trait", () => open(holder.traits.length))];
}

/** What earlier battles have left on a unit. It is folded away while there is nothing. */
function record(unit) {
  const number = (label, value, set) => field(label, numberBox(value ?? 0, { oninput: ({ target }) => set(Number(target.value) || undefined) }));
  const box = (label, checked, set) =>
    h("label", { class: "check" }, h("input", { type: "checkbox", checked: Boolean(checked), onchange: ({ target }) => set(target.checked || undefined) }), label);
  const { forfeited } = unit;
  const held = new Map(Object.entries(unit.counters ?? {}));
  const hold = (name) => (value) => (unit.counters = { ...unit.counters, [name]: value && Number(value) });
  const counter = ({ name, stacks = true }) => (stacks ? number : box)(name, held.get(name), hold(name));
  const controls = [
    number("Injuries", unit.injury, (value) => (unit.injury = value)),
    draft.counters?.map(counter),
    box("Maimed", unit.maimed, (value) => (unit.maimed = value)),
    box("Dead", unit.dead, (value) => (unit.dead = value)),
    forfeited?.length > 0 && box(`Has forfeited ${forfeited.join(", ")}`, true, (value) => (unit.forfeited = value && forfeited)),
  ];
  const open = Boolean(unit.injury || unit.maimed || unit.dead || unit.forfeited || [...held.values()].some(Boolean));
  return h("details", { open }, h("summary", {}, "From earlier battles"), h("div", { class: "record" }, controls));
}

function ownCounters() {
  const others = (name) => (draft.counters ?? []).filter((each) => each.name !== name);
  const limit = (name, most) =>
    members.filter((unit) => unit.counters?.[name] > most).forEach((unit) => (unit.counters[name] = most || undefined));
  const keep = (counter) => edit(() => ((draft.counters = [...others(counter.name), counter]), counter.stacks === false && limit(counter.name, 1)));
  const remove = (name) => edit(() => ((draft.counters = others(name)), limit(name, 0)));
  return counterList(() => draft.counters ?? [], keep, remove);
}

function unusedName(stem) {
  for (let number = members.length + 1; ; number++) {
    const name = `${stem.replace(/ \d+$/, "").slice(0, 90)} ${number}`;
    if (!members.some((each) => each[nameField] === name)) return name;
  }
}

function member(each, index) {
  const twin = () => ({ ...structuredClone(each), [nameField]: unusedName(each[nameField] ?? noun), uid: newId(), squares: undefined, at: undefined });
  const [list, add] = traitsOf(each);
  const move = (by) => edit(() => members.splice(index + by, 0, ...members.splice(index, 1)));
  return h(
    "section",
    { class: "card stack", "aria-label": `${noun} ${index + 1}` },
    line(`${noun} ${index + 1}`, each, nameField, true),
    !isArmy && [lines("What it is like", each, "text"), line("Region, on a large map", each, "region")],
    list,
    isArmy && record(each),
    h(
      "div",
      { class: "choices" },
      add,
      !isArmy && index > 0 && button("Move up", () => move(-1), { "data-key": `up ${each.uid}` }),
      !isArmy && index < members.length - 1 && button("Move down", () => move(1), { "data-key": `down ${each.uid}` }),
      button("Copy", () => edit(() => members.splice(index + 1, 0, twin()))),
      members.length > 1 && button("Remove", () => edit(() => members.splice(index, 1)), { class: "danger" }),
    ),
  );
}

function draw() {
  const paint = () => paintAreas(members, (squares) => edit(() => members.forEach((area, index) => (area.squares = squares[index]))));
  fill(
    byId("parts"),
    line("Name", draft, "name", true),
    isArmy
      ? [lines("Who they are", draft, "text"), h("section", { class: "card stack" }, h("h2", {}, "The whole faction"), traitsOf(draft), ownCounters())]
      : [lines("Terrain", draft, "terrain"), lines("Atmosphere", draft, "atmosphere"), h("p", { class: "muted small" }, DEPLOYMENT)],
    members.map(member),
    button(isArmy ? "Add a unit" : "Add an area", () => edit(() => members.push({ uid: newId(), [nameField]: unusedName(noun), traits: [] }))),
    !isArmy && [pictureControls(draft, edit), button("Paint the areas for the camera", paint)],
  );
}

async function thenGo(task) {
  if (leaving) return;
  leaving = true;
  let path;
  await attempt(async () => (path = await task()));
  if (!(leaving = Boolean(path))) return;
  dropDraft();
  location.assign(path);
}

/** Gives where to go next, or nothing if the other phone has saved first: its changes are then shown beside these. */
async function save() {
  try {
    await request("PUT", `${LISTS}/${key}?revision=${opened.revision}`, written(), SAVING);
    return "/lists";
  } catch (error) {
    if (!(error instanceof Trouble) || error.status !== 409) throw error;
    const theirs = await get(`${LISTS}/${key}`);
    const { list, overruled } = mergeLists(opened.list, draft, structuredClone(theirs.list));
    [opened, draft, members] = [theirs, list, list.units ?? list.areas];
    draw();
    const lost = overruled.map((words) => ` It had “${words}” where you have written something else.`);
    show(byId("merged"), `${error.message} Its changes are now here with yours: look them over, and save again.`, lost);
    byId("merged").scrollIntoView({ block: "center" });
  }
}

async function share(format) {
  const { name, type, text } = await post(`/api/narrative/files/${format}`, written(), SAVING);
  h("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
}

const saveNew = (changes) => thenGo(async () => `/lists/${(await post(LISTS, written(changes), SAVING)).key}`);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (key) thenGo(save);
  else saveNew();
});
for (const each of document.querySelectorAll("[data-share]")) {
  each.addEventListener("click", () => form.reportValidity() && attempt(() => share(each.dataset.share)));
}
byId("copy")?.addEventListener("click", () => form.reportValidity() && saveNew({ id: undefined, name: `${draft.name.slice(0, 90)} (copy)` }));
byId("delete")?.addEventListener("click", async () => {
  const sure = await ask("Delete this list?", "Battles that used it are kept. This cannot be undone.", ["Delete it", true]);
  if (sure) thenGo(() => request("DELETE", `${LISTS}/${key}`).then(() => "/lists"));
});
addEventListener("beforeunload", (event) => !leaving && JSON.stringify(draft) !== stored && event.preventDefault());
addEventListener("pageshow", () => (leaving = false));

draw();
