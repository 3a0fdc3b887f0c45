// @ts-check
// The guided set-up's text boxes. What is typed in one is shown on every phone, and is kept when its step ends.
// One phone holds a box while it writes. Words that the other began at the same moment are added after the holder's.

import { post, Trouble } from "../js/api.js";
import { h, show } from "../js/dom.js";
import { keepDraft, newId } from "../js/drafts.js";
import { playing } from "../js/match.js";
import { textArea } from "./parts.js";

const EXCHANGE_MS = 400;
/** Words typed after their step has ended go into the log, so they are sent only at a pause. */
const PAUSE_MS = 1500;
const PHONE = newId();

/** @typedef {{ topic: string, side: string | null, text: string, held: boolean }} Draft */
/**
 * @typedef {object} Box
 * @property {HTMLElement} element
 * @property {Text} caption
 * @property {HTMLTextAreaElement} input
 * @property {HTMLElement} note Says that the other phone is writing.
 * @property {string} label
 * @property {string} topic
 * @property {string | null} side
 * @property {string} stage The step that it belongs to.
 * @property {string} stored What the match has for it.
 * @property {string} shared What this phone last sent or received for it.
 * @property {string | null} theirs The holder's words, while this phone's are waiting to follow them.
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
    const note = h("p", { class: "notice small", role: "status", hidden: true });
    const element = h("div", { class: "for-players stack" }, h("label", { class: "field" }, caption, input), note);
    const made = { element, caption, input, note, label, topic, side, stored, stage: stage ?? "", shared: stored, theirs: null, typedAt: 0 };
    const unshared = () => (input.value === made.shared ? null : [made.shared, input.value]);
    keepDraft(`words ${matchId} ${key}`, unshared, (kept) => kept && ([made.shared, input.value] = kept));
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
  const changed = () => [...boxes.values()].filter((box) => box.stage === stage && wordsOf(box) !== box.stored);
  if ([...boxes.values()].some((box) => box.stage === stage)) await exchange(true);
  return changed().map((box) => ({ do: "describe", text: wordsOf(box), side: box.side }));
}

const wordsOf = (/** @type {Box} */ box) => (box.theirs ?? box.input.value).trim();
const draftOf = (/** @type {Box} */ { topic, side, input, shared }) => ({ topic, side, text: input.value, base: shared });
const draftsPath = () => `/api/narrative/battles/${matchId}/drafts?phone=${PHONE}`;

/**
 * Sends what has been typed here and takes what has been typed elsewhere, after any exchange that is on its way.
 *
 * @param {boolean} everything Whether to send late words without waiting for a pause.
 */
function exchange(everything) {
  return (exchanging = exchanging.then(async () => {
    const sending = new Map(unsent(everything).map((box) => [box, draftOf(box)]));
    busy = true;
    try {
      const drafts = await post(draftsPath(), [...sending.values()]);
      for (const box of boxes.values()) receive(box, drafts, sending.get(box)?.text);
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
 * @param {string} [sent] What this exchange sent for the box.
 */
function receive(box, drafts, sent) {
  const { input } = box;
  const { text = box.stored, held = false } = drafts.find(({ topic, side }) => topic === box.topic && side === box.side) ?? {};
  if (text === sent || text === input.value) box.shared = text;
  const hasOwnWords = input.value !== box.shared;
  box.theirs = held && hasOwnWords ? text : null;
  if (box.theirs === null && text !== box.shared) {
    input.value = hasOwnWords ? joinWords(text, input.value, box.shared).slice(0, input.maxLength) : text;
    box.shared = text;
  }
  input.readOnly = held && !hasOwnWords;
  const words = held ? `The other player is writing${hasOwnWords ? `: “${text}”. Your words will follow theirs.` : " here."}` : "";
  if (box.note.textContent !== words) show(box.note, words);
}

/**
 * The other phone's words, and on a line of their own whatever this phone has written since `base`.
 *
 * @param {string} theirs
 * @param {string} own
 * @param {string} base
 */
function joinWords(theirs, own, base) {
  if (own.startsWith(theirs)) return own;
  const [words, earlier] = [own, base].map((text) => text.split(/(\s+)/));
  const firstNew = words.findIndex((word, index) => word !== earlier[index]);
  const added = firstNew < 0 ? "" : words.slice(firstNew).join("").trim();
  return theirs.includes(added) ? theirs : `${theirs}\n${added}`;
}

setInterval(() => {
  const open = !document.hidden && [...boxes.values()].some((box) => box.stage === stage);
  if (playing && !busy && (open || unsent(false).length)) exchange(false);
}, EXCHANGE_MS);

// The page may be going, so this cannot wait its turn.
addEventListener("pagehide", () => {
  const typed = unsent(true).map(draftOf);
  if (typed.length) fetch(draftsPath(), { method: "POST", body: JSON.stringify(typed), keepalive: true }).catch(() => {});
});
