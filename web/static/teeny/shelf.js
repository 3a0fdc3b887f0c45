// @ts-check
// The shelves of warbands and of scenarios: importing a file, and clearing away an item that cannot be opened.

import { post, request, Trouble } from "../js/api.js";
import { byId, show } from "../js/dom.js";
import { ask, attempt } from "../js/overlays.js";

/**
 * @param {string} noun What one item is called in the page's ids and in the API.
 * @param {string} editor The path under which each item's own page is.
 */
function offerShelf(noun, editor) {
  const api = `/api/teeny/${noun}s`;
  const picker = /** @type {HTMLInputElement} */ (byId(`${noun}-file`));

  byId(`import-${noun}`)?.addEventListener("click", () => picker.click());

  picker.addEventListener("change", async () => {
    const [file] = picker.files ?? [];
    if (!file) return;
    show(byId(`${noun}-trouble`));
    try {
      location.assign(`${editor}/${(await post(api, file)).key}`);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      show(byId(`${noun}-trouble`), `${file.name} was not imported. ${error.message}`);
    } finally {
      picker.value = "";
    }
  });

  for (const button of document.querySelectorAll(`[data-delete-${noun}]`)) {
    button.addEventListener("click", async () => {
      const path = `${api}/${button.getAttribute(`data-delete-${noun}`)}`;
      if (!(await ask("Delete it?", "This cannot be undone.", ["Delete", true]))) return;
      if (await attempt(() => request("DELETE", path))) location.reload();
    });
  }
}

offerShelf("warband", "/warbands");
offerShelf("scenario", "/teeny/scenarios");
