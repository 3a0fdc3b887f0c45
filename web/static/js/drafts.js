// @ts-check
// Keeps what is half filled in across a reload. A draft belongs to its tab, and goes when the tab is closed.

import { recall, remember } from "./remember.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/** An id for a mini, a unit or an area that is being made, which the table keeps for good. */
export const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(12)), (n) => (n % 16).toString(16)).join("");

/**
 * Keeps a page's own model. Call it once the model has its starting value: a draft kept before a reload is handed to
 * `restore` at once. Nothing is kept while the model is as it started, so an untouched form never hides newer data.
 *
 * @template T
 * @param {string} key Names what is being edited, with its id if it has one.
 * @param {() => T} read Gives the model as it stands, as JSON can hold it.
 * @param {(draft: T) => void} restore
 * @returns {() => void} To be called once the model is saved, or given up: it is then no longer a draft.
 */
export function keepDraft(key, read, restore) {
  const name = `draft ${key}`;
  let saved = JSON.stringify(read());
  const store = () => remember(name, JSON.stringify(read()) === saved ? null : read(), "sessionStorage");

  const draft = recall(name, null, "sessionStorage");
  if (draft !== null) restore(draft);
  // A phone may drop a hidden tab without a pagehide.
  document.addEventListener("visibilitychange", store);
  addEventListener("pagehide", store);
  return () => {
    saved = JSON.stringify(read());
    store();
  };
}

/**
 * Keeps the fields within `root` that have a name or an id. Only those that were edited are restored, and no event is
 * fired for them, so call it after filling the form and before drawing whatever depends on it.
 *
 * @param {string} key Names what is being edited, with its id if it has one.
 * @param {ParentNode} root
 * @returns {() => void} To be called once the form is saved, or given up.
 */
export function keepForm(key, root) {
  let saved = readFields(root);
  const readEdits = () =>
    Object.fromEntries(Object.entries(readFields(root)).filter(([name, value]) => value !== saved[name]));
  const dropDraft = keepDraft(key, readEdits, (edits) => writeFields(root, edits));
  return () => {
    saved = readFields(root);
    dropDraft();
  };
}

/**
 * @param {ParentNode} root
 * @returns {Record<string, string | boolean>}
 */
function readFields(root) {
  return Object.fromEntries(findFields(root).map((field) => [keyOf(field), isBox(field) ? field.checked : field.value]));
}

/**
 * @param {ParentNode} root
 * @param {Record<string, string | boolean>} values
 */
function writeFields(root, values) {
  for (const field of findFields(root)) {
    const value = values[keyOf(field)];
    if (value === undefined) continue;
    // An option may have gone since, as when its list was deleted on the other phone.
    if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) continue;
    if (isBox(field)) field.checked = Boolean(value);
    else field.value = String(value);
  }
}

/** @param {ParentNode} root */
function findFields(root) {
  const fields = /** @type {Field[]} */ ([...root.querySelectorAll("input, select, textarea")]);
  return fields.filter(({ name, id, type }) => (name || id) && !["file", "hidden", "password"].includes(type));
}

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement & { type: "checkbox" | "radio" }}
 */
function isBox(field) {
  return field.type === "checkbox" || field.type === "radio";
}

/**
 * Boxes may share a name, so each is known by its value too.
 *
 * @param {Field} field
 */
function keyOf(field) {
  const name = field.name || field.id;
  return isBox(field) ? `${name}=${field.value}` : name;
}
