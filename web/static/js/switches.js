// @ts-check
// The house rules that are ticked on a page.

const boxes = () => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#house-rules input")]);

/** The switches of a set-up. Those that are left out keep the usual rule. */
export const readSwitches = () => Object.fromEntries(boxes().flatMap((box) => (box.checked ? [[box.name, JSON.parse(box.value)]] : [])));

/** Ticks a set-up's switches, and unfolds the list if there are any. */
export function showSwitches(/** @type {Record<string, unknown>} */ switches) {
  for (const box of boxes()) box.checked = switches[box.name] === JSON.parse(box.value);
  document.getElementById("house-rules")?.toggleAttribute("open", boxes().some((box) => box.checked));
}
