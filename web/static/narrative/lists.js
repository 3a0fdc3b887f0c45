// The shelf of army lists and battlefields: importing a file.

import { post, request, Trouble } from "../js/api.js";
import { byId, show } from "../js/dom.js";
import { ask, attempt } from "../js/overlays.js";
import { confirmEncoding } from "./encoding.js";

const LISTS = "/api/narrative/lists";
const picker = byId("file");

async function take(file, repeats) {
  const send = (more) => post(`${LISTS}?${new URLSearchParams({ file: file.name, ...(repeats && { repeats }), ...more })}`, file);
  show(byId("report"));
  try {
    let answer = await send({ preview: "" });
    if (!answer.key) {
      const encoding = await confirmEncoding(answer, (other) => send({ preview: "", encoding: other }));
      if (!encoding) return;
      answer = await send({ encoding });
    }
    const { key, passed_over: passedOver, warnings } = answer;
    const remarks = [passedOver.length > 0 && `These columns were passed over: ${passedOver.join(", ")}.`, ...warnings].filter(Boolean);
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
