// @ts-check
// The battle report on the table's own page: writing its captions, and saving it.

import { get, request, Trouble } from "../js/api.js";
import { byId, h, show } from "../js/dom.js";
import { keepForm } from "../js/drafts.js";
import { attempt, sheet } from "../js/overlays.js";

const share = /** @type {HTMLElement} */ (byId("share"));
const { id } = share.dataset;

/** @param {HTMLElement} button It holds its turn's caption and revision, as this phone last saw them. */
function writeCaption(button) {
  const { dataset } = button;
  const path = `/library/${id}/captions/${dataset.turn}`;
  const field = h("textarea", { name: "caption", rows: 5, maxlength: 2000, placeholder: dataset.summary }, dataset.text);
  const clash = h("p", { class: "notice warn", role: "alert", hidden: true });

  /** @param {{ text: string, revision: string }} caption */
  function take(caption) {
    Object.assign(dataset, caption);
    button.parentElement?.querySelector("figcaption")?.replaceChildren(caption.text || (dataset.summary ?? ""));
  }

  async function save() {
    try {
      take(await request("PUT", path, { text: field.value, seen: dataset.revision }));
      dialog.close();
    } catch (error) {
      if (!(error instanceof Trouble) || error.status !== 409) throw error;
      take(await get(path));
      const theirs = dataset.text ? `written “${dataset.text}”` : "cleared it";
      show(clash, `The other phone has ${theirs}. Add what you want of that, and save again.`);
    }
  }

  const hint = h("small", {}, "Leave it empty for the report's own.");
  const form = h("form", { class: "stack" }, h("label", { class: "field" }, "Caption", field, hint), clash, h("button", { class: "primary" }, "Save"));
  form.addEventListener("submit", (/** @type {Event} */ event) => (event.preventDefault(), attempt(save)));
  const dropDraft = keepForm(`caption ${id} ${dataset.turn}`, form);
  const dialog = sheet(dataset.title, form);
  dialog.addEventListener("close", dropDraft);
}

for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-turn]"))) {
  button.addEventListener("click", () => writeCaption(button));
}
share.addEventListener("click", () => sheet("Save or share", /** @type {HTMLTemplateElement} */ (byId("files")).content.cloneNode(true)));
