// @ts-check
// The battle report on the table's own page: writing its introduction and captions, its photos, and sharing it.

import { get, request, Trouble } from "../js/api.js";
import { byId, h, show } from "../js/dom.js";
import { keepForm } from "../js/drafts.js";
import { ask, attempt, sheet, toast } from "../js/overlays.js";
import { copyForBlog } from "./blog.js";
import { pickPhotos } from "./photos.js";

const share = /** @type {HTMLElement} */ (byId("share"));
const article = /** @type {HTMLElement} */ (document.querySelector(".battle-report"));
const address = `/library/${share.dataset.id}`;

/** @param {HTMLElement} button It holds the players' words and their revision, as this phone last saw them. */
function write({ dataset }) {
  const path = `${address}/${dataset.write}`;
  const isCaption = dataset.write !== "introduction";
  // A caption is quicker to write afresh, and an introduction to add to.
  const start = dataset.text || (isCaption ? "" : dataset.usual);
  const field = h("textarea", { name: "words", rows: isCaption ? 4 : 6, maxlength: 2000, placeholder: dataset.usual }, start);
  const clash = h("p", { class: "notice warn", role: "alert", hidden: true });

  /** @param {{ text: string, revision: string }} words */
  function take(words) {
    Object.assign(dataset, words);
    article.querySelector(`[data-words="${dataset.write}"]`)?.replaceChildren(words.text || (dataset.usual ?? ""));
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
  const label = h("label", { class: "field" }, isCaption ? "Caption" : "Your words", field, hint);
  const form = h("form", { class: "stack" }, label, clash, h("button", { class: "primary" }, "Save"));
  form.addEventListener("submit", (/** @type {Event} */ event) => (event.preventDefault(), attempt(save)));
  const dropDraft = keepForm(path, form);
  const dialog = sheet(dataset.title, form);
  dialog.addEventListener("close", dropDraft);
}

/** @param {HTMLElement} button */
async function removePhoto(button) {
  if (!(await ask("Remove this photo?", "The table keeps no other copy.", ["Remove it", true]))) return;
  if (await attempt(() => request("DELETE", `${address}/photos/${button.dataset.removePhoto}`))) button.closest("figure")?.remove();
}

/** @type {Record<string, (button: HTMLElement) => unknown>} */
const EDITS = {
  "[data-write]": write,
  "[data-add-photo]": ({ dataset }) => pickPhotos(`${address}/photos?turn=${dataset.addPhoto}`, { multiple: true }, () => location.reload()),
  "[data-remove-photo]": removePhoto,
};
for (const [selector, edit] of Object.entries(EDITS)) {
  for (const button of article.querySelectorAll(selector)) button.addEventListener("click", () => edit(/** @type {HTMLElement} */ (button)));
}
share.addEventListener("click", () => sheet("Save as a file", /** @type {HTMLTemplateElement} */ (byId("files")).content.cloneNode(true)));
byId("copy")?.addEventListener("click", () =>
  toast(copyForBlog(article) ? "Copied, with its pictures. Paste it into a new post." : "This browser would not copy it. Save it as a web page instead."),
);
