// @ts-check
// The dice card: the table's switch, the dice in view, and the last throw, which can be saved as a wrong reading.

import { get, post } from "../js/api.js";
import { fill, h } from "../js/dom.js";
import { attempt, sheet, toast } from "../js/overlays.js";

/** @typedef {{ path: string, values: (number | null)[] }} Throw A value is null where the die was unclear. */

const LOOK_PATIENCE_MS = 20000;
const FACES = [1, 2, 3, 4, 5, 6];

const toggle = /** @type {HTMLInputElement} */ (document.getElementById("reads-dice"));
const inView = /** @type {HTMLElement} */ (document.getElementById("dice-in-view"));
const lastThrow = /** @type {HTMLElement} */ (document.getElementById("last-throw"));

/** @type {string | null | undefined} The path of the throw that is drawn: null for none, and undefined at first. */
let drawn;
/** Counts the starts and ends of this phone's switching, so that an older status cannot put the control back. */
let switchings = 0;

/** @param {(number | null)[]} values */
const listed = (values) => values.map((value) => value ?? "unclear").join(", ");

/** Searching a whole frame is slow on a Pi, so it is done only at first, after a throw, and on request. */
async function look() {
  /** @type {{ values: (number | null)[], advice: string[] }} */
  const { values, advice } = await post("/camera/dice/look", {}, { patience: LOOK_PATIENCE_MS });
  const words = values.length ? `In view: ${listed(values)}.` : "No die is in view. Put one where you will roll.";
  fill(
    inView,
    advice.map((line) => h("p", { class: "notice warn" }, line)),
    h("img", { class: "dice-in-view", src: `/camera/dice/look.jpg?at=${Date.now()}`, alt: "The camera's whole view" }),
    h("p", { class: "muted" }, words),
  );
}

/** @param {Throw} thrown */
const picture = ({ path }) => h("img", { class: "thrown", src: `${path}.jpg`, alt: "The dice as they fell" });

/** @param {Throw} thrown */
function correct(thrown) {
  const values = [...thrown.values];
  /** @type {(read: number | null, index: number) => HTMLElement} */
  const field = (read, index) => {
    const options = [null, ...FACES].map((face) =>
      h("option", { value: face ?? "", selected: face === read }, face ?? "Cocked, or no die"),
    );
    /** @param {{ target: HTMLSelectElement }} event */
    const onchange = ({ target }) => (values[index] = Number(target.value) || null);
    return h("label", {}, values.length > 1 ? `Die ${index + 1}` : "The die", h("select", { onchange }, options));
  };
  const keep = async () => {
    await post(`${thrown.path}/case`, { values });
    dialog.close();
    toast("Saved with your correction.");
  };
  const dialog = sheet(
    "What did it really show?",
    picture(thrown),
    thrown.values.map(field),
    h("p", { class: "small muted" }, "This does not change the match. For that, undo the die and press it."),
    h("button", { class: "primary", onclick: () => attempt(keep) }, "Save as a wrong reading"),
  );
}

/** @param {Throw | null} thrown */
function drawThrow(thrown) {
  if (!thrown) return fill(lastThrow, h("p", { class: "muted" }, "Throw a die to try it."));
  const words = h("b", { class: "grow" }, `Last throw: ${listed(thrown.values)}`);
  const wrong = h("button", { onclick: () => correct(thrown) }, "That die was wrong");
  return fill(lastThrow, h("div", { class: "row" }, picture(thrown), words), wrong);
}

/** Brings the card up to date. */
export async function followDice() {
  const before = switchings;
  /** @type {{ on: boolean, throw: Throw | null }} */
  const { on, throw: thrown } = await get("/camera/dice");
  if (before === switchings && before % 2 === 0) toggle.checked = on;
  if (drawn === (thrown?.path ?? null)) return;
  drawn = thrown?.path ?? null;
  drawThrow(thrown);
  await look();
}

toggle.addEventListener("change", async () => {
  switchings += 1;
  await attempt(() => post("/camera/dice", { on: toggle.checked }));
  switchings += 1;
});
document.getElementById("find-dice")?.addEventListener("click", () => attempt(look));
