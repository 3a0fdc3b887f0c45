// The shelf of army lists and battlefields: importing a file.

import { post, request, Trouble } from "../js/api.js";
import { byId, show } from "../js/dom.js";
import { ask, attempt } from "../js/overlays.js";

const LISTS = "/api/narrative/lists";
const picker = byId("file");

async function take(file, repeats) {
  show(byId("report"));
  try {
    const query = new URLSearchParams({ file: file.name, ...(repeats && { repeats }) });
    const { key, passed_over: passedOver, read_as: readAs, warnings } = await post(`${LISTS}?${query}`, file);
    const remarks = [
      readAs && `The file is not Unicode, so it was read as ${readAs}. If any name looks wrong, save it as “CSV UTF-8” and import it again.`,
      passedOver.length > 0 && `These columns were passed over: ${passedOver.join(", ")}.`,
      ...warnings,
    ].filter(Boolean);
    if (remarks.length) await ask("Imported", remarks.join(" "), ["Open it", true]);
    location.assign(`/lists/${key}`);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    const meant = error.answer?.repeats && (await ask("Which is meant?", error.message, ["Separate units", "units"], ["One unit", "traits"]));
    if (meant) return await take(file, meant);
    // It stays on the page, since the player will want it beside the spreadsheet.
    show(byId("report"), `${file.name} was not imported. ${error.message}`);
  } finally {
    picker.value = "";
  }
}

byId("import").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => picker.files[0] && take(picker.files[0]));

for (const button of document.querySelectorAll("[data-delete]")) {
  button.addEventListener("click", async () => {
    if (!(await ask("Delete it?", "This cannot be undone.", ["Delete", true]))) return;
    if (await attempt(() => request("DELETE", `${LISTS}/${button.dataset.delete}`))) location.reload();
  });
}
