// @ts-check
// The guided set-up's text boxes. What is typed in one is shown on every phone, and is kept when its step ends.

import { post, Trouble } from "../js/api.js";
import { h } from "../js/dom.js";
import { playing } from "../js/match.js";
import { textArea } from "./parts.js";

const EXCHANGE_MS = 400;
/** Words typed after their step has ended go into the log, so they are sent only at a pause. */
const PAUSE_MS = 1500;

/** @typedef {{ topic: string, side: string | null, text: string }} Draft */
/**
 * @typedef {object} Box
 * @property {HTMLElement} element
 * @property {Text} caption
 * @property {HTMLTextAreaElement} input
 * @property {string} label
 * @property {string} topic
 * @property {string | null} side
 * @property {string} stage The step that it belongs to.
 * @property {string} stored What the match has for it.
 * @property {string} shared What this phone last sent or received for it.
 * @property {number} typedAt
 */

/** @type {Map<string, Box>} */
const boxes = new Map();
let [matchId, stage] = ["", /** @type {string | null | undefined} */ (undefined)];
let exchanging = Promise.resolve();
let busy = false;

/**
 * Tells the boxes which step the set-up is at. Call it before drawing them.
 *
 * @param {{ id: string, state: { stage: string | null, guide: unknown[] } }} match
 */
export function followSteps({ id, state }) {
  if (state.stage === stage) return;
  [matchId, stage] = [id, state.stage];
  if (playing && state.guide.length) exchange(true);
}

/**
 * Gives the current step's box for a topic. It is the same element at each drawing, so that it keeps the focus.
 *
 * @param {{ topic: string, side?: string | null, label: string, stored: string, placeholder: string }} about
 */
export function wordsBox({ topic, side = null, label, stored, placeholder }) {
  const key = `${topic} ${side}`;
  let box = boxes.get(key);
  if (!box) {
    const input = textArea(stored, { rows: 3, placeholder, "data-key": key });
    const caption = new Text();
    const element = h("div", { class: "for-players" }, h("label", { class: "field" }, caption, input));
    const made = { element, caption, input, label, topic, side, stored, stage: stage ?? "", shared: stored, typedAt: 0 };
    input.addEventListener("input", () => (made.typedAt = Date.now()));
    boxes.set(key, (box = made));
  }
  if (box.input.value === box.stored) box.input.value = box.shared = stored;
  box.stored = stored;
  box.caption.data = box.label = label;
  return box.element;
}

/** Gives the box that this phone was typing in when the other ended its step, so that the sentence can be finished. */
export function unfinishedBox() {
  const box = [...boxes.values()].find((each) => each.stage !== stage && each.input === document.activeElement);
  if (!box?.typedAt) return null;
  box.caption.data = `${box.label}, from the last step`;
  return box.element;
}

/** Gives the words of the current step, from either phone, as commands to go before its `done`. */
export async function typedCommands() {
  const changed = () => [...boxes.values()].filter((box) => box.stage === stage && box.input.value.trim() !== box.stored);
  if ([...boxes.values()].some((box) => box.stage === stage)) await exchange(true);
  return changed().map(({ input, side }) => ({ do: "describe", text: input.value.trim(), side }));
}

/**
 * Sends what has been typed here and takes what has been typed elsewhere, after any exchange that is on its way.
 *
 * @param {boolean} everything Whether to send late words without waiting for a pause.
 */
function exchange(everything) {
  return (exchanging = exchanging.then(async () => {
    const sending = unsent(everything).map((box) => ({ box, text: box.input.value }));
    const typed = sending.map(({ box: { topic, side }, text }) => ({ topic, side, text }));
    busy = true;
    try {
      const drafts = await post(`/api/narrative/battles/${matchId}/drafts`, typed);
      for (const { box, text } of sending) box.shared = text;
      for (const box of boxes.values()) receive(box, drafts);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error; // the words stay in their box, and go with the next exchange
    } finally {
      busy = false;
    }
  }));
}

/** @param {boolean} everything */
function unsent(everything) {
  const due = (/** @type {Box} */ box) => everything || box.stage === stage || Date.now() - box.typedAt > PAUSE_MS;
  return [...boxes.values()].filter((box) => box.input.value !== box.shared && due(box));
}

/**
 * @param {Box} box
 * @param {Draft[]} drafts
 */
function receive(box, drafts) {
  const draft = drafts.find(({ topic, side }) => topic === box.topic && side === box.side);
  if (!draft) box.shared = box.stored; // if the table has restarted, what is in the box is then sent again
  else if (box.input.value === box.shared && draft.text !== box.shared) box.input.value = box.shared = draft.text;
}

setInterval(() => {
  const open = !document.hidden && [...boxes.values()].some((box) => box.stage === stage);
  if (playing && !busy && (open || unsent(false).length)) exchange(false);
}, EXCHANGE_MS);

// The page may be going, so this cannot wait its turn.
addEventListener("pagehide", () => {
  const typed = unsent(true).map(({ topic, side, input }) => ({ topic, side, text: input.value }));
  if (typed.length) fetch(`/api/narrative/battles/${matchId}/drafts`, { method: "POST", body: JSON.stringify(typed), keepalive: true }).catch(() => {});
});
