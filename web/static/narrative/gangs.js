// @ts-check
// The screen after a battle: each gang's form is settled by itself, so each player can do their own.

import { request, Trouble } from "../js/api.js";
import { attempt, toast } from "../js/overlays.js";
import { swap } from "../library/swap.js";

const valueOf = (/** @type {Element} */ within, /** @type {string} */ name) => /** @type {HTMLInputElement} */ (within.querySelector(`[name="${name}"]`)).value;

/** @param {HTMLFieldSetElement} unit */
function readFate(unit) {
  const counters = [...unit.querySelectorAll("input")].filter(({ dataset }) => dataset.counter);
  return {
    name: unit.dataset.unit,
    condition: valueOf(unit, "condition"),
    injury: Number(valueOf(unit, "injury")),
    counters: Object.fromEntries(counters.map((box) => [box.dataset.counter, Number(box.value)])),
  };
}

/**
 * @param {HTMLFormElement} form
 * @param {boolean} asList
 */
async function settle(form, asList) {
  const recruit = valueOf(form, "recruit").trim();
  const fates = [...[...form.querySelectorAll("fieldset")].map(readFate), ...(recruit ? [{ name: recruit }] : [])];
  let news = asList ? "Saved. It is now among your army lists." : "Settled.";
  try {
    await request("PUT", `${form.dataset.path}?seen=${form.dataset.seen}${asList ? "&list" : ""}`, fates);
  } catch (error) {
    if (!(error instanceof Trouble && error.status === 409)) throw error;
    news = `${error.message} This is how it stands now.`;
  }
  await swap(location.pathname, [form.id]);
  toast(news);
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  event.preventDefault();
  attempt(() => settle(form, event.submitter?.getAttribute("name") === "list"));
});
