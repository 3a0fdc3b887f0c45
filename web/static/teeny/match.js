// Teeny's match page: the board, and whichever way of using it the prompt calls for.

import { byId, fill, show } from "../js/dom.js";
import { choiceButton, openMatch, playing, redraw, send } from "../js/match.js";
import { recall, remember } from "../js/remember.js";
import { Acting } from "./acting.js";
import { Board, portrait } from "./board.js";
import { chooseMini, correctMini, correctTally, keepCorrection } from "./corrections.js";
import { Placing } from "./placing.js";
import { portraitsOf } from "./portraits.js";
import { scene } from "./scene.js";
import { track } from "./track.js";
import { points, sideSummaries, warbands } from "./warbands.js";

const board = new Board(playing ? tap : undefined);
let match;
/** This phone's selection, and what a tap on the board would do with it. It lapses when the choices change. */
let hand;

function draw(shown) {
  if (!match && playing) keepCorrection(shown);
  if (!hand || shown.revision !== match.revision || String(pendingSquares(shown)) !== String(pendingSquares(match))) {
    hand = shown.state.waiting === "place" ? new Placing(hand) : new Acting();
  }
  match = shown;
  const faces = portraitsOf(match.id, match.state, redraw);
  for (const mini of Object.values(match.state.minis)) mini.portrait = Object.hasOwn(faces, mini.id) && faces[mini.id];
  const { state, lit, arrows } = scene(match);
  const offer = playing ? hand.offer(state, match.prompt) : { lit: Object.fromEntries(match.prompt.up.map((id) => [state.minis[id].at, lit[state.minis[id].at] ?? { kind: "selected" }])) };
  board.draw(state, { lit: { ...lit, ...offer.lit }, arrows, turned: byId("turned").checked });
  const standing = match.prompt.choices.filter((choice) => !choice.piece && choice.kind !== "target");
  fill(
    byId("choices"),
    offer.controls,
    standing.map((choice) => choiceButton({ ...choice, note: "" }, { class: "primary" })),
  );
  fill(byId("sides"), sideSummaries(match.state));
  show(byId("track"), !state.winner && track(state, match.prompt.up));
  if (state.points) fill(byId("points"), points(state));
  if (state.scenario?.turns && state.turn && !match.prompt.names_turn) byId("turn").append(`/${state.scenario.turns}`);
  fill(byId("victors"), Object.values(state.minis).filter(({ side, at }) => at && side === state.winner).map(portrait));
  fill(byId("warbands"), warbands(match.state, playing && ((mini) => correctMini(match.state, mini))));
}

/** Tapping where the opponent's plan points carries it out, as its button does, unless the player means to Dash. */
function tap(square) {
  const plan = match.prompt.choices.find((choice) => choice.kind === "solo");
  if (plan && ["ghost", "target"].includes(scene(match).lit[square]?.kind) && !hand.claims?.(square)) send(plan.commands);
  else hand.tap(square);
}

const pendingSquares = ({ prompt }) => prompt.pending.map((command) => command.to);

byId("board").append(board.element);
byId("correct-mini").addEventListener("click", () => chooseMini(match.state));
byId("correct-specials").addEventListener("click", () => correctTally(match.state, "specials"));
byId("correct-points")?.addEventListener("click", () => correctTally(match.state, "points"));
byId("turned").checked = recall("turned", false);
byId("turned").addEventListener("change", ({ target }) => (remember("turned", target.checked), redraw()));
openMatch(draw);
