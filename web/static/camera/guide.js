// @ts-check
// "Follow my board": ticks off the camera, the board, the minis and a test throw, each as the table sees it.

import { get, post, Trouble } from "../js/api.js";
import { fill, h, show } from "../js/dom.js";
import { attempt } from "../js/overlays.js";
import { pause, refreshPicture, repeat } from "../js/polling.js";
import { askForCorners, askWhereTheySit } from "./adjusting.js";
import { lend, lending, stopLending } from "./lending.js";

/** @typedef {{ on: boolean, throw: { path: string, values: (number | null)[] } | null }} Dice */

/** Nobody is looking at the phone that films a match, and each preview holds up its frames. */
const PLAYING_PAUSE_MS = 2000;
const PAUSE_MS = 500;
const LOOK_PATIENCE_MS = 20000;
const DEVICE = matchMedia("(pointer: fine)").matches ? "computer" : "phone";

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const start = /** @type {HTMLAnchorElement} */ (document.getElementById("start"));

/** @type {import("./adjusting.js").Status} */
let status;
let wantsAnother = false;
/** @type {string[]} The colours of the sides' bases, or one if they are alike. They stay as the minis are lifted. */
let colours = [];
/** The most that have been on the board since it was last empty. */
let mostMinis = 0;
let lookedAt = "";
/** @type {string | null | undefined} The path of the last throw that was judged; undefined until the first status. */
let judged;
let readsDice = false;

/**
 * Sets words only when they change, or a screen reader would say them again and again.
 * @type {(element: Element | null, words: string) => void}
 */
function say(element, words) {
  if (element && element.textContent !== words) element.textContent = words;
}

function describeCamera() {
  if (status.sight === "none") return "";
  if (lending.id) return `This ${DEVICE} is the camera. Keep one of the table's pages in front on it.`;
  return status.camera?.startsWith("phone:") ? "Another device is the camera." : "The table has a camera of its own.";
}

function describeBases() {
  if (status.playing) return "It is following the match.";
  if (!colours.length) return "";
  return colours.length === 1 ? "It sees minis on bases that look alike." : `It sees ${colours.join(" and ")} bases.`;
}

/** @param {import("./adjusting.js").Status} news */
function draw(news) {
  status = news;
  const { sight, rows, advice, playing } = status;
  const found = {
    camera: describeCamera(),
    board: rows ? "It sees the board." : "",
    minis: describeBases(),
    dice: readsDice ? "It will read the dice that you throw." : "",
  };
  const current = Object.entries(found).find(([, words]) => !words)?.[0];
  for (const [name, words] of Object.entries(found)) {
    const step = part(`${name}-step`);
    step.dataset.state = words ? "done" : name === current ? "current" : "later";
    step.querySelector(".tick")?.setAttribute("aria-label", words ? "Done:" : "To do:");
    say(step.querySelector(".found"), words);
  }
  say(part("lending-trouble"), lending.trouble);
  part("lending-trouble").hidden = !lending.trouble;
  part("stop").hidden = !lending.id;
  // A laptop's own webcam is a camera too, but it looks at a face.
  const isAimed = Boolean(rows) || (sight !== "none" && Boolean(status.camera?.startsWith("phone:")));
  part("offer").hidden = Boolean(lending.id) || (isAimed && !wantsAnother);
  part("change").hidden = Boolean(lending.id) || !part("offer").hidden;
  part("view").hidden = part("adjustments").hidden = sight === "none";
  part("seat").hidden = !rows;
  part("ready").hidden = !rows || playing;
  part("playing").hidden = !playing;
  part("print").hidden = Boolean(rows);
  const warnings = advice.map((words) => h("p", { class: "notice warn" }, words));
  if (part("advice").textContent !== advice.join("")) fill(part("advice"), warnings);
}

async function lookAtBases() {
  if (status.playing || status.sight !== "clear") return void (lookedAt = "");
  const position = `${status.revision} ${status.rows}`;
  if (position === lookedAt) return;
  const seen = await post("/camera/guide/bases", {}, { patience: LOOK_PATIENCE_MS });
  // As the minis are lifted again, the last two may be of one side.
  if (seen.colours.length && seen.minis >= mostMinis) colours = seen.colours;
  [lookedAt, mostMinis] = [position, seen.minis && Math.max(seen.minis, mostMinis)];
  if (colours.length) start.search = `?colours=${colours}`;
}

/** Only a throw that is made for this page counts, so that one in a match never changes how the match is played. */
async function judgeThrow() {
  /** @type {Dice} */
  const { on, throw: thrown } = await get("/camera/dice");
  const isNew = judged !== undefined && thrown && thrown.path !== judged;
  [readsDice, judged] = [on, thrown?.path ?? null];
  if (!isNew) return;
  /** @type {{ advice: string[] }} */
  const { advice } = status.playing ? { advice: [] } : await post("/camera/dice/look", {}, { patience: LOOK_PATIENCE_MS });
  const isRead = !thrown.values.includes(null);
  /** @param {boolean} reads */
  const setReading = async (reads) => {
    readsDice = (await post("/camera/dice", { on: reads })).on;
    offer.textContent = readsDice ? "That is wrong" : "Read our dice";
  };
  const offer = h("button", { hidden: !isRead, onclick: () => attempt(() => setReading(!readsDice)) });
  offer.textContent = on ? "That is wrong" : "Read our dice";
  if (isRead && !advice.length && !status.playing) await setReading(true);
  const words = isRead ? `It read a ${thrown.values.join(" and a ")}.` : "It could not read that one. Throw again.";
  const picture = h("img", { class: "thrown", src: `${thrown.path}.jpg`, alt: "" });
  show(
    part("thrown"),
    h("div", { class: "row" }, picture, h("b", { class: "grow" }, words), offer),
    advice.map((line) => h("p", { class: "notice warn" }, line)),
  );
}

async function follow() {
  if (document.querySelector("dialog[open]")) return;
  try {
    draw(await get("/camera/status"));
    if (status.sight === "none") return;
    await refreshPicture(/** @type {HTMLImageElement} */ (part("preview")), "/camera/preview.jpg");
    await lookAtBases();
    await judgeThrow();
    if (status.playing && lending.id) await pause(PLAYING_PAUSE_MS);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    if (status && !error.status) draw({ ...status, advice: [error.message] });
  }
}

/** @type {(id: string, task: () => unknown) => void} */
const onTap = (id, task) => part(id).addEventListener("click", () => attempt(task));

onTap("stop", () => stopLending());
onTap("change", () => (wantsAnother = true));
onTap("seat", () => askWhereTheySit(status, draw));
onTap("corners", () => askForCorners(status, draw));
part("lend").textContent = `Use this ${DEVICE} as the camera`;
if (isSecureContext) {
  part("lend").addEventListener("click", (event) => (event.preventDefault(), attempt(lend)));
  if (location.hash === "#lend") {
    history.replaceState(null, "", location.pathname); // or an old tab would take the camera back when it is reloaded
    attempt(lend);
  }
}
repeat(follow, PAUSE_MS);
