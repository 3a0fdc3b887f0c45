// @ts-check
// The shelf of scenarios: importing a file, and deleting one that cannot be opened.

import { post, request, Trouble } from "../js/api.js";
import { byId, show } from "../js/dom.js";
import { ask, attempt } from "../js/overlays.js";

const SCENARIOS = "/api/teeny/scenarios";
const picker = /** @type {HTMLInputElement} */ (byId("scenario-file"));

/** @param {File} file */
async function take(file) {
  try {
    const { key } = await post(SCENARIOS, file);
    location.assign(`/teeny/scenarios/${key}`);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    show(byId("scenario-report"), `${file.name} was not imported. ${error.message}`);
  } finally {
    picker.value = "";
  }
}

byId("import-scenario")?.addEventListener("click", () => picker.click());
picker.addEventListener("change", () => picker.files?.[0] && take(picker.files[0]));

for (const button of document.querySelectorAll("[data-delete-scenario]")) {
  button.addEventListener("click", async () => {
    if (!(await ask("Delete it?", "This cannot be undone.", ["Delete", true]))) return;
    const path = `${SCENARIOS}/${button.getAttribute("data-delete-scenario")}`;
    if (await attempt(() => request("DELETE", path))) location.reload();
  });
}
