// @ts-check
// A file that is not Unicode does not say which alphabet it is in, so its owner checks the names before it is saved.

import { Trouble } from "../js/api.js";
import { fill, h } from "../js/dom.js";
import { sheet } from "../js/overlays.js";

/** @typedef {{ names: string[], encoding: string, encodings: Record<string, string> }} Preview */

/**
 * Shows the names as they were read, and lets the player try other encodings.
 * @param {Preview} guess
 * @param {(encoding: string) => Promise<Preview>} readAs
 * @returns {Promise<string | undefined>} The encoding that the player accepted, or nothing if they closed the sheet.
 */
export function confirmEncoding(guess, readAs) {
  const names = h("ul", { "aria-live": "polite", "aria-label": "Names as read" });
  const options = Object.entries(guess.encodings).map(([value, label]) =>
    h("option", { value, selected: value === guess.encoding }, label),
  );
  const chosen = h("select", { onchange: readAgain }, options);
  const save = h("button", { class: "primary" }, "They are right: save it");

  /** @param {string[]} lines */
  const list = (lines) => fill(names, ...lines.map((line) => h("li", { dir: "auto" }, line)));

  async function readAgain() {
    const encoding = chosen.value;
    save.disabled = true;
    try {
      const preview = await readAs(encoding);
      if (encoding !== chosen.value) return; // a later choice has overtaken this one
      list(preview.names);
      save.disabled = false;
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      if (encoding === chosen.value) list([error.message]);
    }
  }

  list(guess.names);
  const dialog = sheet(
    "Are these names right?",
    h("p", {}, "The file does not say which alphabet it uses, so this is a guess. Nothing has been saved yet."),
    names,
    h("label", {}, "If they look wrong, choose your language", chosen),
    save,
  );
  save.addEventListener("click", () => dialog.close(chosen.value));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue || undefined)));
}
