// Teeny's match page: the board, and whichever way of using it the prompt calls for.

import { byId, fill } from "../js/dom.js";
import { choiceButton, openMatch, playing, redraw, send } from "../js/match.js";
import { recall, remember } from "../js/remember.js";
import { Acting } from "./acting.js";
import { Board } from "./board.js";
import { chooseMini, correctMini, correctTally, keepCorrection } from "./corrections.js";
import { flash } from "./flashes.js";
import { portrait } from "./minis.js";
import { Placing } from "./placing.js";
import { portraitsOf } from "./portraits.js";
import { scene } from "./scene.js";
import { headline, points, standings } from "./scoreboard.js";
import { SoloMover } from "./solo.js";
import { track } from "./track.js";
import { warbands } from "./warbands.js";

const board = new Board(playing ? tap : undefined);
const solo = new SoloMover();
let match;
/** This phone's selection, and what a tap on the board would do with it. It lapses when the choices change. */
let hand;

function draw(shown) {
  const before = match;
  match = shown;
  if (!before && playing) keepCorrection(match);
  const faces = portraitsOf(match.id, match.state, redraw);
  for (const mini of Object.values(match.state.minis)) mini.portrait = Object.hasOwn(faces, mini.id) && faces[mini.id];
  const { prompt } = match;
  const { state, lit, arrows } = scene(match);
  if (match.revision !== before?.revision || String(pendingSquares(match)) !== String(pendingSquares(before))) {
    hand = state.waiting === "place" ? new Placing(hand) : new Acting(state, prompt);
  }
  const offer = playing ? hand.offer(state, prompt) : { lit: whoIsUp(state, lit) };
  board.draw(state, { lit: { ...lit, ...offer.lit }, arrows, turned: byId("turned").checked });
  if (before && before.revision !== match.revision) flash(board, before, match);

  const movesItself = playing && solo.follow(match, Boolean(hand.selected));
  const standing = prompt.choices.filter(({ piece, kind }) => !piece && kind !== "target" && !(movesItself && kind === "solo"));
  fill(
    byId("choices"),
    offer.controls,
    standing.map((choice) => choiceButton({ ...choice, note: "" }, { class: "primary" })),
  );
  fill(byId("headline"), headline(match, state, hand.selected));
  fill(byId("sides"), standings(state));
  fill(byId("track"), track(state, prompt.up));
  if (state.points) fill(byId("points"), points(state));
  if (state.scenario?.turns && state.turn && !prompt.names_turn) byId("turn").append(`/${state.scenario.turns}`);
  fill(byId("victors"), Object.values(state.minis).filter(({ side, at }) => at && side === state.winner).map(portrait));
  fill(byId("warbands"), warbands(state, playing && (({ id }) => correctMini(match.state, match.state.minis[id]))));
}

/** What a watcher's board lights, beside what the scene has lit. */
function whoIsUp({ minis }, lit) {
  const known = match.prompt.up.map((id) => minis[id]).filter(({ unsure }) => !unsure);
  return Object.fromEntries(known.map(({ at }) => [at, lit[at] ?? { kind: "selected" }]));
}

/** An answer to "Whose go is it?" is a mini by its face and name. */
function goLabel({ target, label }) {
  const mini = target && match.state.minis[target];
  return mini ? [portrait(mini), mini.name] : label;
}

/** Tapping where the opponent's plan points carries it out, as its button does, unless the player means to Dash. */
function tap(square) {
  const plan = match.prompt.choices.find((choice) => choice.kind === "solo");
  if (plan && ["ghost", "target"].includes(scene(match).lit[square]?.kind) && !hand.claims?.(square)) send(plan.commands);
  else hand.tap(square);
}

const pendingSquares = ({ prompt }) => prompt.pending.map((command) => command.to);

byId("scoreboard").append(byId("turn")); // the headline needs the whole of its row
byId("board").append(board.element, board.flashes);
byId("correct-mini").addEventListener("click", () => chooseMini(match.state));
byId("correct-specials").addEventListener("click", () => correctTally(match.state, "specials"));
byId("correct-points")?.addEventListener("click", () => correctTally(match.state, "points"));
byId("turned").checked = recall("turned", false);
byId("turned").addEventListener("change", ({ target }) => (remember("turned", target.checked), redraw()));
openMatch(draw, goLabel);
