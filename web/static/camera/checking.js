// Checking a reading by eye: to save it as a wrong one, or to set the match by it.

import { post } from "../js/api.js";
import { h } from "../js/dom.js";
import { attempt, sheet, toast } from "../js/overlays.js";
import { paintSides } from "../js/sides.js";
import { compare } from "./comparing.js";
import { placeCorners } from "./corners.js";
import { editable } from "./squares.js";

const howTo = ({ A, B }) =>
  h("p", { class: "small muted" }, `Tap a wrong square to go through ${A.name} (A), ${B.name} (B), each lying, and empty.`);

export function correctReading(still) {
  const { board, save } = corrections(still, () => dialog.close());
  save.classList.add("primary");
  const dialog = sheet("What is really there?", howTo(still.sides), board.element, save, still.match && comparison(still, board));
}

export function checkPhoto(still) {
  const moveCorners = (then, rows) =>
    placeCorners(still, still.corners, async (corners) => then(await post(`${still.path}/corners`, { corners, rows })));
  if (!still.rows) return moveCorners(checkPhoto);

  const replace = (next) => dialog.open && (dialog.close(), checkPhoto(next));
  const { board, save } = corrections(still, () => (save.disabled = true));
  const next = still.match ? comparison(still, board) : h("p", { class: "notice" }, "Start a match of Teeny to set it by a photo.");
  next.classList.toggle("primary", still.match);
  const unsure = still.unsure.length ? [`Please check ${still.unsure.join(", ")}.`] : [];
  const dialog = sheet(
    "Is this right?",
    [...still.advice, ...unsure].map((words) => h("p", { class: "notice warn" }, words)),
    board.element,
    howTo(still.sides),
    h(
      "div",
      { class: "choices" },
      h("button", { onclick: () => attempt(async () => replace(await post(`${still.path}/turn`, { rows: board.rows() }))) }, "Turn"),
      h("button", { onclick: () => moveCorners(replace, board.rows()) }, "Place corners"),
    ),
    next,
    save,
  );
  paintSides({ A: still.sides.A.colour, B: still.sides.B.colour }, dialog);
}

/** A board to correct, and a button that saves it as a case once there is something to learn from it. */
function corrections(still, onSaved) {
  const instructive = () => still.unsure.length > 0 || `${board.rows()}` !== `${still.rows}`;
  const board = editable(still, still.sides, () => (save.disabled = !instructive()));
  const keep = async () => {
    await post(`${still.path}/case`, { rows: board.rows() });
    onSaved();
    toast("Saved with your correction.");
  };
  const save = h("button", { disabled: !instructive(), onclick: () => attempt(keep) }, "Save as a wrong reading");
  return { board, save };
}

const comparison = (still, board) =>
  h("button", { onclick: () => attempt(() => compare(board.rows(), still.sides)) }, "Compare with the match");
