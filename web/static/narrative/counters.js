// @ts-check
// Making the players' own chits and counters, in a battle or in an army list.

import { fill, h, segments } from "../js/dom.js";
import { ask } from "../js/overlays.js";
import { loadMenus } from "./builder.js";
import { button, field, formSheet, menu, numberBox, optionSheet, textBox } from "./parts.js";

/** @typedef {{ name: string, by?: number, on?: string, every?: number, stacks?: boolean, sentence?: string }} Counter */
/** @typedef {(counter: Counter) => boolean | Promise<boolean>} Keep Says whether the counter was taken. */

/** @type {[Counter, string][]} */
const EXAMPLES = [
  [{ name: "Pinned", by: -1, stacks: false }, "a chit: −1 to all its rolls"],
  [{ name: "Out of ammo", stacks: false }, "a chit that changes no roll"],
  [{ name: "Experience" }, "a counter that changes no roll"],
];
const MODIFIERS = [-3, -2, -1, 0, 1, 2, 3];

/**
 * Lists the counters, each with a way to edit and remove it, and then a way to add one.
 *
 * @param {() => Counter[]} current Gives those that there are now, since the other phone may add one.
 * @param {Keep} keep
 * @param {(name: string) => void} remove
 */
export function counterList(current, keep, remove) {
  const counters = current();
  const item = (/** @type {Counter} */ counter) =>
    h(
      "li",
      {},
      h("div", { class: "grow" }, h("b", {}, counter.name), h("small", {}, counter.sentence)),
      button("Edit", () => editCounter(counter, keep), { class: "quiet", "aria-label": `Edit ${counter.name}` }),
      button("×", () => remove(counter.name), { class: "quiet", "aria-label": `Remove ${counter.name}` }),
    );
  return [counters.length > 0 && h("ul", { class: "traits" }, counters.map(item)), button("New chit or counter", () => addCounter(current, keep))];
}

/**
 * @param {() => Counter[]} current
 * @param {Keep} keep
 */
function addCounter(current, keep) {
  const namesake = (/** @type {Counter} */ counter) => current().find(({ name }) => name.toLowerCase() === counter.name.toLowerCase());
  const add = async (/** @type {Counter} */ counter) => {
    const { name } = namesake(counter) ?? {};
    if (!name) return keep(counter);
    const sure = await ask(`Replace ${name}?`, "There is one of that name already. Give yours another name to keep both.", ["Replace it", true]);
    return Boolean(sure) && keep({ ...counter, name });
  };
  const ready = EXAMPLES.filter(([example]) => !namesake(example)).map(([example, words]) => [example.name, words, () => add(example)]);
  optionSheet("A chit or counter", null, [...ready, ["Make your own", "", () => editCounter(null, add)]]);
}

/**
 * @param {Counter | null} counter
 * @param {Keep} keep
 */
async function editCounter(counter, keep) {
  const menus = await loadMenus();
  if (!menus) return;
  let [by, stacks] = [counter?.by ?? 0, counter?.stacks ?? true];
  const name = textBox({ required: true, pattern: ".*\\S.*", value: counter?.name, readonly: Boolean(counter) });
  const on = menu(menus.rolls, counter?.on, {});
  const every = numberBox(counter?.every ?? 1, { min: 1 });
  const details = h("div", { class: "stack" });
  const draw = () => fill(details, by !== 0 && [field("It applies to", on), stacks && field("Once for every", every)]);
  const amounts = [...new Set([...MODIFIERS, by])].map((each) => [each, each > 0 ? `+${each}` : each ? `−${-each}` : "0"]);
  const controls = [
    field("Name", name),
    segments("A unit has", [[false, "One or none"], [true, "Any number"]], stacks, (/** @type {boolean} */ value) => ((stacks = value), draw())),
    segments("It adds to a roll", amounts, by, (/** @type {number} */ value) => ((by = value), draw())),
    details,
  ];
  draw();
  const submit = () => keep({ name: name.value.trim(), by, on: on.value, every: (by && stacks && Number(every.value)) || 1, stacks });
  formSheet(counter?.name ?? "Your own", controls, "Keep", submit);
}
