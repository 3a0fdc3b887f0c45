// @ts-check
// A line-up: the warband stands in a row, and the camera or a photo gives each mini its look and a face.

import { get, post, Trouble } from "../js/api.js";
import { byId, fill, h } from "../js/dom.js";

/** @typedef {{ look: number[], portrait: string }} Seen */
/** @typedef {{ name?: string, portrait?: string | null, looks?: number[][] }} Mini */

const PATIENCE = { patience: 60000 };

/**
 * Nothing is stored until the warband is saved. A mini keeps a photo that its player took.
 *
 * @param {() => Mini[]} minisNow
 * @param {(base64: string) => string | undefined} portraitUrl
 * @param {() => void} onChange
 */
export function offerLineup(minisNow, portraitUrl, onChange) {
  const picker = /** @type {HTMLInputElement} */ (byId("lineup-file"));
  /** @type {Set<string>} The faces that a line-up gave, which the next may replace. */
  const given = new Set();
  const say = (/** @type {string} */ text) => fill(byId("lineup-result"), h("p", { class: "notice bad small" }, text));

  /** @param {Seen[]} row */
  function take(row) {
    const minis = minisNow();
    if (row.length !== minis.length)
      return say(`Minis in the picture: ${row.length}. In the warband: ${minis.length}. Show it this warband alone.`);
    const faces = minis.map((mini, n) => {
      const { look, portrait } = row[n];
      mini.looks = [look];
      if (!mini.portrait || given.has(mini.portrait)) mini.portrait = portrait;
      given.add(portrait);
      const name = h("small", { class: "excerpt" }, mini.name || `Mini ${n + 1}`);
      return h("li", {}, h("img", { src: portraitUrl(portrait), alt: "" }), name);
    });
    const reverse = h("button", { type: "button", onclick: () => take([...row].reverse()) }, "They are the other way round");
    fill(byId("lineup-result"), h("ol", { class: "lined-up" }, faces), reverse);
    onChange();
  }

  /** @param {Promise<{ path: string }>} still */
  async function read(still) {
    fill(byId("lineup-result"), h("p", { class: "muted small" }, "Looking…"));
    try {
      take(await get(`${(await still).path}/lineup`));
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      say(error.message);
    }
  }

  byId("lineup-camera")?.addEventListener("click", () => read(post("/camera/stills")));
  byId("lineup-photo")?.addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    if (file) read(post("/camera/photos", file, PATIENCE));
    picker.value = "";
  });
}
