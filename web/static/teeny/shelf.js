// @ts-check
// The shelf of warbands: importing a file, and clearing away one that cannot be opened.

import { post, request, Trouble } from "../js/api.js";
import { byId, show } from "../js/dom.js";
import { ask, attempt } from "../js/overlays.js";

const WARBANDS = "/api/teeny/warbands";
const picker = /** @type {HTMLInputElement} */ (byId("warband-file"));

byId("import-warband")?.addEventListener("click", () => picker.click());

picker.addEventListener("change", async () => {
  const [file] = picker.files ?? [];
  if (!file) return;
  show(byId("warband-trouble"));
  try {
    location.assign(`/warbands/${(await post(WARBANDS, file)).key}`);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    show(byId("warband-trouble"), `${file.name} was not imported. ${error.message}`);
  } finally {
    picker.value = "";
  }
});

for (const button of document.querySelectorAll("[data-delete-warband]")) {
  button.addEventListener("click", async () => {
    const path = `${WARBANDS}/${button.getAttribute("data-delete-warband")}`;
    if (!(await ask("Delete it?", "This cannot be undone.", ["Delete", true]))) return;
    if (await attempt(() => request("DELETE", path))) location.reload();
  });
}
