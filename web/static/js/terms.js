// @ts-check
// Words that explain themselves. Each links to its entry in the game's rules, and a tap shows that entry alone.

import { h } from "./dom.js";
import { sheet } from "./overlays.js";

/** @param {string} word */
const termId = (word) => `term-${word.toLowerCase().replaceAll(" ", "-")}`;

/**
 * @param {string} word
 * @param {unknown} [label] What to show, if not the word itself.
 */
export const term = (word, label = word) => h("a", { class: "term", href: `#${termId(word)}` }, label);

export const openRules = () => /** @type {HTMLDialogElement} */ (document.getElementById("rules")).showModal();

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a.term");
  if (!link) return;
  event.preventDefault();
  const entry = document.getElementById(link.getAttribute("href")?.slice(1) ?? "");
  if (!entry) return openRules();
  const [word, meaning] = ["dt", "dd"].map((part) => entry.querySelector(part)?.textContent);
  const all = h("button", { onclick: () => (dialog.close(), openRules()) }, "All the rules");
  const dialog = sheet(word, h("p", {}, meaning), all);
});
