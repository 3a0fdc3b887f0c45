// @ts-check
// Editing a saved warband: its minis' names, stats and photos.

import { post, request, Trouble } from "../js/api.js";
import { byId, fill, h } from "../js/dom.js";
import { keepDraft, newId } from "../js/drafts.js";
import { ask, attempt } from "../js/overlays.js";
import { LIMITS } from "./limits.js";
import { offerLineup } from "./lineup.js";

/** @typedef {{ id?: string, name?: string, attack: number, speed: number, portrait?: string | null, looks?: number[][] }} Mini */
/** @typedef {{ name: string, player: string, minis: Mini[] }} Warband */
/** @typedef {{ warband: Warband, revision: string }} Opened */

const WARBANDS = "/api/teeny/warbands";
const PATIENCE = { patience: 60000 };
const MAX_NAME_LETTERS = 100;

const form = /** @type {HTMLFormElement} */ (byId("roster"));
const control = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
const { key = "", opened = "", records: recordsJson = "" } = form.dataset;
/** @type {Opened} */
const saved = JSON.parse(opened);
/** @type {Record<string, { summary: string, feat: string, match: string }>} */
const records = JSON.parse(recordsJson);

let { warband, revision } = structuredClone(saved);
/** @type {Map<Mini, string>} What is wrong with the photo that was last chosen. */
const troubles = new Map();
/** @type {Set<Mini>} Those whose photos are on their way. */
const uploading = new Set();
/** @type {Map<string, string>} */
const portraitUrls = new Map();
let isSaving = false;

const isEdited = () => JSON.stringify(warband) !== JSON.stringify(saved.warband);

function draw() {
  control("name").value = warband.name;
  control("player").value = warband.player;
  drawMinis();
}

function drawMinis() {
  fill(byId("minis"), warband.minis.map(miniCard));
  control("add").disabled = warband.minis.length >= LIMITS.minis;
  drawStatus();
}

function drawStatus() {
  control("save").disabled = isSaving || uploading.size > 0;
  fill(byId("status"), key && (isEdited() ? "Not saved yet" : "Saved"));
}

/**
 * @param {Mini} mini
 * @param {number} index
 */
function miniCard(mini, index) {
  const whose = `Mini ${index + 1}`;
  const record = records[mini.id ?? ""];
  const named = (/** @type {string} */ part) => ({ "aria-label": `${whose}'s ${part}`, "data-key": whose + part });
  const stat = (/** @type {"attack" | "speed"} */ name, /** @type {string} */ label, /** @type {number[]} */ values) => {
    const options = values.map((value) => h("option", { value, selected: value === mini[name] }, label[0] + value));
    const select = h("select", { ...named(label), oninput: () => (mini[name] = Number(select.value)) }, options);
    return select;
  };
  const nameBox = h("input", {
    ...named("name"),
    value: mini.name,
    maxlength: MAX_NAME_LETTERS,
    placeholder: "Name",
    oninput: () => (mini.name = nameBox.value),
  });
  const picker = h("input", { type: "file", accept: "image/*", hidden: true, onchange: () => upload(mini, picker) });
  const face = mini.portrait
    ? h("img", { src: portraitUrl(mini.portrait), alt: "" })
    : [h("b", {}, index + 1), h("small", {}, uploading.has(mini) ? "Sending…" : "Add a photo")];
  const remove = () => (warband.minis.splice(index, 1), drawMinis());
  return h(
    "li",
    { class: "card" },
    h("button", { type: "button", class: "photo", ...named("photo"), onclick: () => choosePhoto(mini, picker) }, face),
    h(
      "div",
      { class: "stack" },
      nameBox,
      h(
        "div",
        { class: "row" },
        stat("attack", "Attack", LIMITS.attacks),
        stat("speed", "Speed", LIMITS.speeds),
        warband.minis.length > 1 &&
          h("button", { type: "button", class: "quiet", "aria-label": `Remove ${whose}`, onclick: remove }, "✕"),
      ),
      picker,
    ),
    troubles.has(mini) && h("p", { class: "notice bad small", role: "alert" }, troubles.get(mini)),
    record &&
      h(
        "p",
        { class: "small" },
        `${record.summary}. `,
        record.feat && h("a", { href: `/library/${record.match}` }, record.feat),
      ),
  );
}

/**
 * The content security policy allows no `data:` image.
 * @param {string} base64
 */
function portraitUrl(base64) {
  if (!portraitUrls.has(base64)) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    portraitUrls.set(base64, URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" })));
  }
  return portraitUrls.get(base64);
}

/**
 * @param {Mini} mini
 * @param {HTMLInputElement} picker
 */
async function choosePhoto(mini, picker) {
  const wish = mini.portrait ? await ask("Its photo", "", ["Take another", "take"], ["Remove it", "remove"]) : "take";
  if (wish === "take") picker.click();
  if (wish !== "remove") return;
  mini.portrait = null;
  drawMinis();
}

/**
 * @param {Mini} mini
 * @param {HTMLInputElement} picker
 */
async function upload(mini, picker) {
  const [file] = picker.files ?? [];
  if (!file) return;
  troubles.delete(mini);
  uploading.add(mini);
  redrawCard(mini);
  try {
    mini.portrait = (await post("/api/teeny/portraits", file)).portrait;
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    troubles.set(mini, error.message);
  } finally {
    uploading.delete(mini);
    redrawCard(mini);
  }
}

/**
 * Leaves the fields alone, since the player may be typing a name while a photo is on its way.
 * @param {Mini} mini
 */
function redrawCard(mini) {
  const index = warband.minis.indexOf(mini);
  const card = byId("minis")?.children[index];
  if (card) {
    const fresh = miniCard(mini, index);
    for (const part of card.querySelectorAll(".photo, [type=file], p")) part.remove();
    card.prepend(fresh.querySelector(".photo"));
    card.append(...fresh.querySelectorAll("[type=file], p"));
  }
  drawStatus();
}

/** Without the portraits that have not changed, so that the other phone's new photo is not overwritten. */
function changes() {
  const before = new Map(saved.warband.minis.map((mini) => [mini.id, mini.portrait]));
  const trimmed = (/** @type {Mini} */ mini) =>
    mini.portrait === before.get(mini.id) ? { ...mini, portrait: undefined } : mini;
  return { ...warband, minis: warband.minis.map(trimmed) };
}

/** @returns {Promise<string | undefined>} the key of the warband to show next, unless the player stays */
async function save() {
  if (!key) return add(warband);
  try {
    return (await request("PUT", `${WARBANDS}/${key}?revision=${revision}`, changes(), PATIENCE)).key;
  } catch (error) {
    if (!(error instanceof Trouble && [404, 409].includes(error.status))) throw error;
    if (error.status === 404) return (await ask("It is gone", error.message, ["Save it anew", true])) && add(warband);
    const answers = [["Keep both", "both"], ["Keep mine", "mine"], ["Keep theirs", "theirs"]];
    const kept = await ask("Two versions", error.message, ...answers);
    if (kept === "mine") await request("PUT", `${WARBANDS}/${key}`, warband, PATIENCE);
    return kept === "both" ? copy() : kept && key;
  }
}

const add = async (/** @type {Warband} */ added) => (await post(WARBANDS, added, PATIENCE)).key;
const copy = () => add({ ...warband, name: `${[...warband.name].slice(0, MAX_NAME_LETTERS - 7).join("")} (copy)` });

/**
 * Runs a task that stores the warband, and then opens the page that it names, if any.
 * @param {() => Promise<string | undefined>} task
 */
async function storeAndGo(task, path = (/** @type {string} */ next) => `/warbands/${next}`) {
  isSaving = true;
  drawStatus();
  await attempt(async () => {
    const next = await task();
    if (!next) return;
    dropDraft();
    location.replace(path(next));
  });
  isSaving = false;
  drawStatus();
}

form.addEventListener("input", () => {
  Object.assign(warband, { name: control("name").value, player: control("player").value });
  drawStatus();
});
form.addEventListener("submit", (event) => (event.preventDefault(), storeAndGo(save)));
control("add").addEventListener("click", () => {
  const { attack, speed } = warband.minis[warband.minis.length - 1];
  warband.minis.push({ id: newId(), attack, speed });
  drawMinis();
});
byId("copy")?.addEventListener("click", () => form.reportValidity() && storeAndGo(copy));
byId("delete")?.addEventListener("click", async () => {
  if (!(await ask("Delete this warband?", "Its matches stay, with its minis’ faces in them.", ["Delete it", true]))) return;
  const gone = (/** @type {Trouble} */ error) => (error.status === 404 ? null : Promise.reject(error));
  storeAndGo(() => request("DELETE", `${WARBANDS}/${key}`).catch(gone).then(() => "/lists"), String);
});
// Playing, sharing and printing use the saved warband, which should be the one on the screen.
for (const link of form.querySelectorAll("#when-saved a")) {
  link.addEventListener("click", async (event) => {
    if (!isEdited()) return;
    event.preventDefault();
    if (await ask("Save it first", "It has changes that are not saved yet.", ["Save", true])) form.requestSubmit();
  });
}

offerLineup(() => warband.minis, portraitUrl, drawMinis);

if (!key) for (const mini of warband.minis) mini.id = newId();
const dropDraft = keepDraft(
  `warband ${key}`,
  () => ({ warband, revision }),
  (draft) => ({ warband, revision } = draft),
);
draw();
