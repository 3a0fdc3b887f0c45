// What every game's match page does: follows the table, shows the prompt, the die and the log, and sends taps.

import { get, post, Trouble } from "./api.js";
import { Caller, canSpeak, keepAwake } from "./caller.js";
import { ANY_DIE, diePad, pips } from "./die.js";
import { byId, fill, h, show } from "./dom.js";
import { follow } from "./live.js";
import { latestNews, showLog } from "./log.js";
import { ask, attempt, toast, withdrawOffer } from "./overlays.js";
import { recall, remember } from "./remember.js";
import { mark, paintSides, SIDES } from "./sides.js";
import { takeTable } from "./start.js";
import { openRules, term } from "./terms.js";

/** A finger that lands this soon after the match has moved on was aimed at what was there before. */
const SETTLE_MS = 300;

export const playing = document.body.dataset.role === "player";

const caller = new Caller();
const bigScreen = document.querySelector(".match.big");

let match, drawGame, labelGo, catchUp;
let sending = null;
let queue = Promise.resolve();
let settling = null;

/**
 * Starts the page. `draw(match)` is called at each change, after the shared parts are drawn.
 * `label(choice)` draws an answer to "Whose go is it?".
 */
export function openMatch(draw, label = (choice) => choice.label) {
  [drawGame, labelGo] = [draw, label];
  catchUp = follow(take);
}

/** Draws the page again from the same match, after something that only this phone knows has changed. */
export function redraw() {
  drawShared();
  drawGame(match);
}

/**
 * Sends one tap's commands, and gives whether they were taken; by then the page shows the result.
 * A refusal is shown as it is, unless `onRefused(message)` has something better to do with it.
 */
export const send = (commands, onRefused) => act("taps", { commands }, onRefused);

/** A `send` that no finger asked for. The other phone may send it first, so nothing is said if it fails. */
export const sendUnasked = (commands) => act("taps", { commands }, undefined, () => {});

/** A `send` for taps that add up, as on a counter: each waits for those before it, and none is dropped. */
export function sendInTurn(commands) {
  const turn = async () => {
    while (sending) await sending;
    return act("taps", { commands, revision: undefined }); // the other phone's taps do not make these stale
  };
  return (queue = queue.then(turn, turn));
}

/** A `send` for something that takes a while to decide, as in a sheet: it is stale if the match moves on meanwhile. */
export function sendLater() {
  const { revision } = match;
  return (commands, onRefused) => act("taps", { commands, revision }, onRefused);
}

/** A button for one of the prompt's choices. */
export function choiceButton(choice, attributes = {}) {
  const usual = { "data-tap": true, "data-key": choice.label, onclick: () => send(choice.commands) };
  return h("button", { ...usual, ...attributes }, choice.label, choice.note && h("small", {}, choice.note));
}

/** Replaces the prompt's detail until the next drawing, to say what this phone's own selection calls for. */
export const hint = (...words) => fill(byId("detail"), words);

/** The state as this phone last heard of it. */
export const latestState = () => match.state;

export const showingOdds = () => byId("show-odds").checked;

function take(update) {
  const movedOn = match && (update.match.revision !== match.revision || update.match.height !== match.height);
  const die = update.match.last_die;
  const isTablesNewDie = die?.by_table && die.revision > match?.revision;
  match = update.match;
  if (movedOn) {
    withdrawOffer();
    clearTimeout(settling);
    settling = setTimeout(() => ((settling = null), holdTaps()), SETTLE_MS);
  }
  if (isTablesNewDie) toast(h("div", { class: "last-die" }, lastDie(die, `The table rolled ${die.value}.`)));
  show(byId("trouble"), update.trouble);
  showLog(match);
  fill(byId("news"), latestNews() && h("bdi", { dir: "ltr" }, latestNews()));
  redraw();
  if (byId("call-aloud").checked) caller.call(match);
  const spoken = `${latestNews()} ${match.prompt.headline}. ${detailAlone()}`;
  if (byId("spoken").textContent !== spoken) fill(byId("spoken"), spoken);
}

const detailAlone = () =>
  [...byId("detail").childNodes].map((node) => (node.className === "about" ? "" : node.textContent)).join("");

function drawShared() {
  const { prompt, outline, screen } = match;
  const { die } = prompt;
  paintSides(outline.colours);
  const side = SIDES.includes(outline.winner) ? outline.winner : prompt.side;
  fill(byId("headline"), side && mark(side), prompt.headline);
  fill(byId("turn"), outline.turn > 0 && !prompt.names_turn && `Turn ${outline.turn}`);
  hint(
    prompt.detail,
    die?.needs && [" ", h("b", {}, `Needs ${die.needs}`)],
    die?.sum && [" ", h("small", {}, `(${die.sum})`)],
    playing && h("small", { class: "about" }, prompt.terms.map((word) => [" ", term(word, `${word}?`)])),
  );
  byId("victory").hidden = !SIDES.includes(outline.winner);
  byId("victory").dataset.side = outline.winner;
  fill(byId("victor"), outline.winner && prompt.headline);
  show(byId("last-die"), bigScreen && match.last_die && lastDie(match.last_die));
  drawDie(die, playing && prompt.watched && outline.turn > 0 && !outline.winner);
  show(byId("question"), screen.answers ? question(screen) : match.lost && offerCatchUp());
  show(byId("chores"), !match.lost && screen.chores?.join(" · "));
  byId("undo").disabled = !match.can_undo;
  byId("afterwards").hidden = !outline.winner;
  byId("endings").hidden = Boolean(outline.winner);
}

/** While the camera follows, any die may be tapped at any time, and the table works out what it was for. */
function drawDie(die, isWatched) {
  const press = ({ value }) => attempt(() => post("/camera/dice/taps", { match: match.id, value }));
  const roll = (face) => (!face ? act("roll") : isWatched ? press(face) : send(face.commands));
  show(byId("die"), (die || isWatched) && diePad(die ?? ANY_DIE, die && showingOdds() && match.odds, playing && roll));
  if (!isWatched) return;
  for (const face of byId("die").querySelectorAll("[data-face]")) delete face.dataset.tap; // a die follows a move at once
  if (!die) for (const part of byId("die").querySelectorAll("#roll-for-me, span")) part.remove();
}

function lastDie({ side, value, purpose, outcome }, about = `${match.outline.names[side]}, ${purpose}`) {
  return [
    h("span", { "data-side": side, role: "img", "aria-label": `A ${value}` }, pips(value)),
    h("p", { class: "grow" }, h("b", {}, outcome), h("small", {}, about)),
  ];
}

/** What the table's own screen is asking, with the buttons that answer it. */
function question({ lines, answers }) {
  const answer = (button) => {
    const onclick = () => act("answers", { button, lines });
    return h("button", { "data-tap": true, "data-key": button, onclick }, button);
  };
  const [first, ...rest] = lines;
  return [h("p", { class: "grow" }, first, h("br"), rest.join(" ")), playing && answers.map(answer)];
}

const offerCatchUp = () => [
  h("p", { class: "grow" }, "The table has lost track."),
  playing && h("button", { class: "primary", "data-key": "catch up", onclick: fromMenu.whoseGo }, "Catch up"),
];

async function act(route, body, onRefused, say = toast) {
  if (sending) return false;
  let done, refusal;
  sending = new Promise((resolve) => (done = resolve));
  holdTaps();
  try {
    await post(`/api/matches/${match.id}/${route}`, { revision: match.revision, ...body });
    return true;
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    if (error.status === 422) refusal = error.message;
    else if (error.status === 409) say("The match had just moved on, so that tap was not counted.");
    else if (error.status === 0) say("The table did not answer. Look at the log before you tap again.");
    else say(error.message);
    return false;
  } finally {
    await catchUp();
    sending = null;
    done();
    holdTaps();
    if (refusal) (onRefused ?? say)(refusal); // only now, since it may offer a tap of its own
  }
}

/** Whatever is marked `data-tap` ignores a finger while a tap is on its way, and for a moment after any change. */
function holdTaps() {
  const held = sending !== null || settling !== null;
  for (const control of document.querySelectorAll("[data-tap]")) control.setAttribute("aria-disabled", held);
}
new MutationObserver(holdTaps).observe(document.body, { childList: true, subtree: true });

const fromMenu = {
  async rematch() {
    const text = "This match is kept as it stands, and a new one starts with the same set-up.";
    const { id, outline } = match; // the other phone may start another while this one is asking
    if (!outline.winner && !(await ask("Start again?", text, ["Start a rematch", true]))) return;
    await attempt(() => takeTable(`/api/matches/${id}/rematch`, {}, id).then(catchUp));
  },
  async whoseGo() {
    await attempt(async () => {
      const { revision, choices } = await get(`/api/matches/${match.id}/catch-up`);
      if (!choices.length) return toast("There is nothing to catch up with.");
      const answers = choices.map((choice) => [labelGo(choice), choice.commands]);
      const commands = await ask("Whose go is it?", "The board is taken as it stands.", ...answers);
      if (commands) await act("taps", { commands, revision });
    });
  },
  async draw() {
    if (await ask("Call it a draw?", "Undo takes this back.", ["We both agree", true])) await send([{ do: "draw" }]);
  },
  async concede() {
    const answers = SIDES.map((side) => [`${match.outline.names[side]} concedes`, side]);
    const side = await ask("Who concedes?", "Undo takes this back.", ...answers);
    if (side) await send([{ do: "concede", side }]);
  },
};

document.addEventListener(
  "click",
  (event) => event.target.closest("[data-tap][aria-disabled=true]") && event.stopPropagation(),
  { capture: true },
);

document.addEventListener("keydown", ({ key, target, repeat, ctrlKey, metaKey, altKey }) => {
  if (repeat || ctrlKey || metaKey || altKey || target.closest("input, textarea, select, dialog")) return;
  if (/^[1-6]$/.test(key)) document.querySelector(`#die [data-face="${key}"]`)?.click();
  if (key === "r") byId("roll-for-me")?.click();
  if (key === "u" && playing) byId("undo").click();
});

for (const button of document.querySelectorAll("[data-act]")) {
  button.addEventListener("click", () => match && fromMenu[button.dataset.act]());
}
byId("undo").addEventListener("click", () => act("undo", { height: match.height }));
byId("open-menu").addEventListener("click", () => byId("menu").showModal());
byId("menu").addEventListener("click", ({ target }) => target.closest("button") && byId("menu").close(), true);
byId("show-odds").checked = recall("odds", false);
byId("show-odds").addEventListener("change", () => (remember("odds", showingOdds()), match && redraw()));
byId("open-rules").addEventListener("click", openRules);

const stayAwake = () => keepAwake(!document.hidden && (byId("call-aloud").checked || Boolean(bigScreen && matchMedia("(min-width: 56rem)").matches)));
function callAfresh() {
  caller.hush();
  if (match && byId("call-aloud").checked) caller.call(match);
}
byId("call-aloud").closest("label").hidden = !canSpeak;
byId("call-aloud").checked = canSpeak && recall("caller", false);
byId("call-aloud").addEventListener("change", ({ target }) => (remember("caller", target.checked), callAfresh(), stayAwake()));
// A page that has just loaded may neither speak nor play until it is tapped.
if (byId("call-aloud").checked) {
  // An iPhone makes no click of a tap unless an element inside the body is listening for one.
  document.querySelector("main").addEventListener("click", callAfresh, { once: true });
  if (!navigator.userActivation?.hasBeenActive) toast("Tap anywhere, and this phone will call the game.");
}
document.querySelector("main").addEventListener("click", stayAwake);
document.addEventListener("visibilitychange", stayAwake);
