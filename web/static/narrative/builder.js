// Choosing a trait: from the catalogue, or built from menus. The table words it, so no rule is known here.

import { get, post } from "../js/api.js";
import { fill, h, segments, show } from "../js/dom.js";
import { keepDraft } from "../js/drafts.js";
import { ask, attempt, sheet } from "../js/overlays.js";
import { field, menu, textArea, textBox, traitWords } from "./parts.js";

const TRAITS = "/api/narrative/traits";
let menus;

/** The menus, or undefined if the table did not answer. */
export async function loadMenus() {
  await attempt(async () => (menus ??= await get(TRAITS)));
  return menus;
}

const ANY = () => true;
export const ADVANTAGE = (kind) => kind.advantage;
export const DISADVANTAGE = (kind) => !kind.advantage;

/**
 * Opens the builder. `keep(card)` is given the trait with its words, and says whether the sheet may close.
 * `offered` picks the kinds, `holder` says whom it is for (so that a clash is warned of), and `editing` is a trait to start from.
 */
export async function chooseTrait(title, { offered = ANY, holder = {}, editing }, keep) {
  if (!(await loadMenus())) return;
  const kinds = menus.kinds.filter(offered);
  const choose = (trait) =>
    attempt(async () => {
      const card = await post(TRAITS, { trait, ...holder });
      if (card.warning && !(await ask("Mind this", card.warning, ["Give it all the same", true]))) return;
      if (await keep(card)) dialog.close();
    });
  let read = () => null;
  const dropDraft = keepDraft(`trait ${title}`, () => read(), (kept) => (editing = kept));
  const own = ownTrait(kinds, holder, editing, choose);
  const pages = { ready: catalogue(kinds, choose), own: own.form };
  read = own.read;
  const first = editing ? "own" : "ready";
  const body = h("div", {}, pages[first]);
  const tabs = segments("Trait", [["ready", "Ready"], ["own", "Build your own"]], first, (page) => fill(body, pages[page]));
  tabs.firstChild.className = "visually-hidden";
  const dialog = sheet(title, tabs, body);
  dialog.classList.add("tall");
  dialog.addEventListener("close", dropDraft);
}

function catalogue(kinds, choose) {
  const cards = menus.catalogue.filter((card) => kinds.some(({ kind }) => kind === card.kind));
  const list = h("div", { class: "options" });
  const draw = (words) => {
    const found = cards.filter((card) => `${card.name} ${card.label} ${card.sentence}`.toLowerCase().includes(words));
    const pick = (card) => h("button", { class: "option", onclick: () => choose(card.trait) }, traitWords(card));
    fill(list, found.length ? found.map(pick) : h("p", { class: "muted" }, "No ready trait has those words."));
  };
  draw("");
  const oninput = ({ target }) => draw(target.value.trim().toLowerCase());
  return h("div", { class: "stack" }, textBox({ type: "search", "aria-label": "Search", placeholder: "Search", oninput }), list);
}

function ownTrait(kinds, holder, editing, choose) {
  const draft = structuredClone(editing) ?? { kind: kinds[0].kind };
  const name = textBox({ required: true, value: draft.name });
  const text = textArea(draft.text);
  const controls = h("div", { class: "stack" });
  const sentence = h("p", { class: "notice", role: "status" });
  const warning = h("p", { class: "notice warn", hidden: true });
  const trait = () => ({ ...draft, name: name.value.trim() || "It", text: text.value.trim() });
  let latest = 0;

  function draw() {
    const kind = kinds.find((each) => each.kind === draft.kind);
    const setKind = ({ target }) => change({ kind: target.value, effect: undefined, resist: false });
    const resist = h("input", { type: "checkbox", checked: draft.resist, onchange: () => change({ resist: resist.checked }) });
    fill(
      controls,
      kinds.length > 1 && field("Kind", menu(kinds.map((each) => [each.kind, each.label]), draft.kind, { "data-key": "kind", onchange: setKind })),
      effectControls(kind, draft.effect, (effect) => change({ effect })),
      kind.resist && h("label", { class: "check" }, resist, "A special roll can resist it"),
    );
    const mine = ++latest;
    attempt(async () => {
      const card = await post(TRAITS, { trait: trait(), ...holder });
      if (mine === latest) fill(sentence, card.sentence), show(warning, card.warning);
    });
  }
  const change = (changes) => (Object.assign(draft, changes), draw());
  draw();
  const onsubmit = (event) => (event.preventDefault(), choose(trait()));
  const done = h("button", { class: "primary" }, "Use this trait");
  const form = h("form", { class: "stack", onsubmit }, field("Name", name), controls, sentence, warning, field("Its words, if you like", text), done);
  const untouched = !editing && JSON.stringify(trait());
  return { form, read: () => (JSON.stringify(trait()) === untouched ? null : { ...trait(), name: name.value }) };
}

/** The menus for one effect of a kind of trait. `onchange` is given the whole new effect, or undefined for none. */
export function effectControls(kind, effect, onchange) {
  if (!kind.effects.length) return [];
  const labelled = (names) => names.map((on) => [on, menus.effects[on].label]);
  const fresh = (on) => {
    const { helps, amounts, lends } = menus.effects[on];
    const by = amounts.length === 1 ? amounts[0] : helps * (kind.advantage ? 1 : -1);
    return { on, by, crunch: lends[0] };
  };
  const setOn = ({ target }) => onchange(target.value ? fresh(target.value) : undefined);
  const choices = [["", "Nothing: we judge it ourselves"], ...labelled([...new Set([...kind.effects, effect?.on ?? []].flat())])];
  const on = field("It changes", menu(choices, effect?.on ?? "", { "data-key": "on", onchange: setOn }));
  if (!effect) return on;
  const set = (name) => (value) => onchange({ ...effect, [name]: value || undefined });
  const { amounts, lends } = menus.effects[effect.on];
  const { only, face } = menus.effects[effect.crunch ?? effect.on];
  const setCrunch = ({ target }) => onchange({ on: effect.on, by: effect.by, crunch: target.value });
  const faces = [[0, "Any"], 1, 2, 3, 4, 5, 6];
  return [
    on,
    lends.length > 0 && field("Crunch lent", menu(labelled(lends), effect.crunch, { "data-key": "crunch", onchange: setCrunch })),
    amounts.length > 1 && segments("By", amounts.map((by) => [by, by > 0 ? `+${by}` : `−${-by}`]), effect.by ?? 1, set("by")),
    only && segments("For", [["", "Any attack"], ["melee", "Melee"], ["ranged", "Ranged"]], effect.only ?? "", set("only")),
    face && segments("On a modified roll of", faces, effect.face ?? 0, set("face")),
  ];
}
